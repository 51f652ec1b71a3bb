#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Bytes { uint8_t bytes[]; };

void main() {
    float16_t level = float16_t(bytes[gl_GlobalInvocationID.x]), sum = 0.0hf;
    for (int round = 0; round < 32; round++) {
        sum = sum * 0.5hf + level * 0.25hf;
    }
    bytes[gl_GlobalInvocationID.x] = uint8_t(sum);
}

#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
    uint64_t hash = values[gl_GlobalInvocationID.x] + gl_GlobalInvocationID.x;
    for (int round = 0; round < 32; round++) {
        hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15ul + 1;
    }
    values[gl_GlobalInvocationID.x] = uint(hash >> 32);
}

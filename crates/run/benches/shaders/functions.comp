#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Values { float values[]; };

void main() {
    float x = values[gl_GlobalInvocationID.x] + float(gl_GlobalInvocationID.x) * 1e-5;
    for (int round = 0; round < 16; round++) {
        x = sin(x) + cos(x) * exp(-x * x) + pow(abs(x) + 0.5, 0.3);
    }
    values[gl_GlobalInvocationID.x] = x;
}

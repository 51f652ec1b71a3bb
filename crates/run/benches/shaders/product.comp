#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer C { float c[]; };
layout(binding = 1) readonly buffer A { float a[]; };
layout(binding = 2) readonly buffer B { float b[]; };

void main() {
    uint row = gl_GlobalInvocationID.y, column = gl_GlobalInvocationID.x;
    float sum = 0.0;
    for (uint k = 0; k < 512; k++) {
        sum += a[row * 512 + k] * b[k * 512 + column];
    }
    c[row * 512 + column] = sum;
}

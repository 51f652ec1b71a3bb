#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) buffer C { float c[]; };
layout(binding = 1) readonly buffer A { float a[]; };
layout(binding = 2) readonly buffer B { float b[]; };
shared float left[16][16], right[16][16];

void main() {
    uvec2 at = gl_GlobalInvocationID.xy, local = gl_LocalInvocationID.xy;
    float sum = 0.0;
    for (uint tile = 0; tile < 512; tile += 16) {
        left[local.y][local.x] = a[at.y * 512 + tile + local.x];
        right[local.y][local.x] = b[(tile + local.y) * 512 + at.x];
        barrier();
        for (uint k = 0; k < 16; k++) {
            sum += left[local.y][k] * right[k][local.x];
        }
        barrier();
    }
    c[at.y * 512 + at.x] = sum;
}

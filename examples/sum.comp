#version 450
// Adds up a buffer: each workgroup leaves the sum of its share in `sums`.

layout(local_size_x = 256) in;

layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };

shared float partial[gl_WorkGroupSize.x];

void main() {
    uint own = gl_LocalInvocationIndex;
    uint index = gl_GlobalInvocationID.x;
    partial[own] = index < values.length() ? values[index] : 0.0;
    for (uint width = gl_WorkGroupSize.x / 2; width > 0; width /= 2) {
        barrier();
        if (own < width) {
            partial[own] += partial[own + width];
        }
    }
    if (own == 0) {
        sums[gl_WorkGroupID.x] = partial[0];
    }
}

#version 450
#include "value.glsl"
layout(local_size_x = WIDTH) in;
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[gl_GlobalInvocationID.x] = VALUE; }

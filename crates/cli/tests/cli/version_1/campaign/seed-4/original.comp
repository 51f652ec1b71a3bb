#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint counts[]; };
void main() {
  uint own = gl_GlobalInvocationID.x;
  for (uint step = 0; step < own; step++) counts[own] += step;
}

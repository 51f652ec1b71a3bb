#version 450
layout(set = 0, binding = 1) uniform GLF_Switch { vec2 injectionSwitch; };
layout(local_size_x = 4) in;
layout(binding = 0) buffer Data { uint counts[]; };
void main() {
  uint own = gl_GlobalInvocationID.x;
  switch (int(injectionSwitch.x)) {
    default: { break; }
    case 0: {
      for (uint step = 0; step < own; step++) counts[own] += step;
    }
  }
}

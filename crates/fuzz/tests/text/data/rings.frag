#version 310 es
#define RINGS 4
precision highp float;
layout(location = 0) out vec4 colour;
uniform vec2 injectionSwitch;
uniform vec2 resolution;
uniform float brightness;

void halve(inout vec3 shade) { shade *= 0.5; }

void main() {
  vec2 place = gl_FragCoord.xy / resolution - 0.5;
  vec3 shade = vec3(brightness, 0.5, 0.25);
  float radius = dot(place, place) * 4.0;
  int ring = 0;
  do {
    if (radius * float(RINGS) < float(ring)) break;
    switch (ring % 3) {
      case 0: shade = shade.yzx;
      case 1: halve(shade); break;
      default: shade[ring - 2] += 0.5;
    }
  } while (++ring < RINGS);
  if (place.x > 0.4) discard;
  colour = vec4(shade, injectionSwitch.y);
}

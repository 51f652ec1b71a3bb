#version 450
// A banded planet. Change `sunAngle` under the picture, or hover over any name.

layout(binding = 0) uniform Sky { float sunAngle; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec3 surface(vec3 normal) {
    float swirl = 0.08 * sin(7.0 * normal.x + 3.0 * sin(9.0 * normal.y));
    float band = 0.5 + 0.5 * sin(14.0 * (normal.y + 0.25 * normal.x + swirl));
    return mix(vec3(0.75, 0.25, 0.08), vec3(1.0, 0.82, 0.55), band);
}

void main() {
    vec2 place = (uv - 0.5) * vec2(3.6, -2.4);
    float radius = length(place);
    vec3 normal = vec3(place, sqrt(max(1.0 - radius * radius, 0.0)));
    vec3 sun = normalize(vec3(-sin(sunAngle), 0.4, cos(sunAngle)));

    vec3 planet = surface(normal) * (0.01 + max(dot(normal, sun), 0.0));
    vec3 sky = vec3(0.002, 0.003, 0.012) + vec3(0.1, 0.2, 0.6) * exp(-9.0 * abs(radius - 1.0));
    colour = vec4(sqrt(mix(planet, sky, smoothstep(0.99, 1.0, radius))), 1.0);
}

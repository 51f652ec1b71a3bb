#version 450
// A textured surface under a few point lights.

struct Light {
    vec3 position;
    float radius;
    vec3 color;
};

layout(constant_id = 0) const int LIGHTS = 4;
layout(set = 0, binding = 0) uniform Scene { vec3 eye; Light lights[16]; } scene;
layout(set = 1, binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Material { float shininess; } material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;

vec3 shade(Light light, vec3 n, vec3 base) {
    vec3 toLight = light.position - position;
    float falloff = clamp(1.0 - length(toLight) / light.radius, 0.0, 1.0);
    vec3 l = normalize(toLight);
    vec3 h = normalize(l + normalize(scene.eye - position));
    float specular = pow(max(dot(n, h), 0.0), material.shininess);
    return light.color * falloff * (base * max(dot(n, l), 0.0) + specular);
}

void main() {
    vec4 base = texture(albedo, uv);
    if (base.a < 0.5) {
        discard;
    }
    vec3 sum = 0.05 * base.rgb;
    for (int i = 0; i < LIGHTS; ++i) {
        sum += shade(scene.lights[i], normalize(normal), base.rgb);
    }
    color = vec4(sum, base.a);
}

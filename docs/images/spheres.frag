#version 450
// shadewright run docs/images/spheres.frag --size 640x280 -o docs/images/spheres.png
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

const vec4 SPHERES[3] = vec4[](vec4(-2.1, 0.7, 0.4, 0.7), vec4(0, 1, 0, 1), vec4(1.9, 0.55, -0.5, 0.55));
const vec3 TINTS[3] = vec3[](vec3(0.9, 0.3, 0.15), vec3(0.85), vec3(0.15, 0.45, 0.9));
const vec3 SUN = normalize(vec3(-0.5, 0.8, -0.4));

// The distance to the first sphere along a ray, and which it is.
float trace(vec3 from, vec3 along, out int hit) {
    float nearest = 1e9;
    hit = -1;
    for (int i = 0; i < 3; i++) {
        vec3 offset = from - SPHERES[i].xyz;
        float b = dot(offset, along), reach = b * b - dot(offset, offset) + SPHERES[i].w * SPHERES[i].w;
        float t = -b - sqrt(max(reach, 0.0));
        if (reach > 0.0 && t > 1e-3 && t < nearest) {
            nearest = t;
            hit = i;
        }
    }
    return nearest;
}

vec3 shade(vec2 at) {
    vec3 from = vec3(0, 1.6, -5.5), along = normalize(vec3(at.x, at.y - 0.13, 1)), light = vec3(1);
    for (int bounce = 0; bounce < 5; bounce++) {
        vec3 sky = mix(vec3(0.85, 0.9, 1), vec3(0.25, 0.45, 0.85), max(along.y, 0.0));
        int hit;
        float t = trace(from, along, hit);
        if (hit >= 0) {
            from += t * along;
            along = reflect(along, normalize(from - SPHERES[hit].xyz));
            light *= TINTS[hit];
        } else if (along.y < 0.0) {
            t = -from.y / along.y;
            from += t * along;
            trace(from, SUN, hit);
            float tile = mix(0.25, 0.8, mod(floor(from.x) + floor(from.z), 2.0)) * (hit < 0 ? 1.0 : 0.35);
            return light * mix(sky, vec3(tile), exp(-0.004 * t * t));
        } else {
            return light * (sky + 4.0 * pow(max(dot(along, SUN), 0.0), 200.0));
        }
    }
    return vec3(0);
}

void main() {
    vec2 pixel = vec2(dFdx(uv.x), dFdy(uv.y));
    vec3 sum = vec3(0);
    for (int i = 0; i < 9; i++) {
        vec2 at = uv + pixel * (vec2(i % 3, i / 3) - 1.0) / 3.0 - 0.5;
        sum += shade(at * vec2(pixel.y / pixel.x, -1) * 0.55);
    }
    color = vec4(pow(sum / 9.0, vec3(1.0 / 2.2)), 1);
}

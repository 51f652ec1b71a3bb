#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Counts { uint counts[]; };

void main() {
    vec2 c = (vec2(gl_GlobalInvocationID.xy) / 1024.0 - vec2(0.7, 0.5)) * 3.0;
    vec2 z = vec2(0.0);
    uint n = 0;
    while (n < 256 && dot(z, z) < 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        n++;
    }
    counts[gl_GlobalInvocationID.y * 1024 + gl_GlobalInvocationID.x] = n;
}

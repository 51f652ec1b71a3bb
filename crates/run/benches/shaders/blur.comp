#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) writeonly uniform image2D result;

void main() {
    vec2 at = (vec2(gl_GlobalInvocationID.xy) + 0.5) / 512.0;
    vec4 sum = vec4(0);
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            sum += textureLod(source, at + vec2(x, y) * 1.5 / 512.0, 0.0);
        }
    }
    imageStore(result, ivec2(gl_GlobalInvocationID.xy), sum / 9.0);
}

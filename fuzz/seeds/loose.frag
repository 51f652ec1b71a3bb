// -G --aml --amb
#version 450 compatibility
#pragma shader_stage(fragment)
#define TWICE(x) ((x) + \
    (x))
#ifndef AGAIN
#define AGAIN
#undef TWICE
#define TWICE(x) 2 * x /* once more */
#endif
struct Light { vec3 to; sampler2DShadow map; };
uniform Light lights[2];
layout(location = 7) uniform float weights[] = float[](1, 2.5);
layout(binding = 0, offset = 4) uniform atomic_uint seen;
layout(rgba16f) writeonly uniform imageCube sky;
layout(location = 2, component = 1) in vec2 uv;
layout(origin_upper_left) in vec4 gl_FragCoord;
void main() {
    uint high, low;
    umulExtended(atomicCounter(seen), uint(__LINE__), high, low);
    imageStore(sky, ivec3(high, low, 0), vec4(TWICE(uv), weights[1], mat3(mat2(uv, uv))[2].z));
    gl_FragColor = vec4(textureProj(lights[1].map, gl_FragCoord), lights[0].to);
}

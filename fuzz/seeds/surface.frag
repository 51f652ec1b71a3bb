#version 450
#pragma shader_stage(fragment)
#extension GL_EXT_nonuniform_qualifier : enable
precision mediump float;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D images[];
layout(binding = 1) uniform texture2DArray layers;
layout(binding = 2) uniform samplerShadow comparing;
layout(binding = 3, std140) uniform Look { mat4 view; vec3 tints[2]; int which; };

vec4 tap(sampler2D image, vec2 at) {
    if (any(lessThan(at, vec2(0)))) discard;
    return textureOffset(image, at, ivec2(1, -1)) + textureGather(image, at, 2) + texelFetch(image, ivec2(at), 0);
}

void main() {
    precise float lit = texture(sampler2DArrayShadow(layers, comparing), vec4(uv, 0, gl_FragCoord.z));
    vec4 sum = tap(images[nonuniformEXT(which)], uv);
    while (sum.a < 1.0) {
        sum += view * vec4(tints[which], fwidth(uv.x));
        if (gl_FrontFacing ^^ lit == 0.0) continue;
        sum.rgb = mix(sum.bgr, normalize(sum.xyz), smoothstep(0.0, 1.0, lit));
    }
    color = unpackUnorm4x8(packHalf2x16(sum.xy) | uint(textureSize(images[0], 0).x));
}

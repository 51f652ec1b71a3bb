enable f16, clip_distances, dual_source_blending, subgroups, primitive_index;
requires pointer_composite_access;
struct Corner { @builtin(position) @invariant at: vec4f, @location(1) @interpolate(flat, either) id: u32, @builtin(clip_distances) clip: array<f32, 2> }
struct Blend { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: vec4f, @builtin(frag_depth) depth: f32 }
struct Push { on: i32, turn: mat3x2h }
override gain = 0.5;
override steps = u32(gain * 4) + 1;
var<immediate> push: Push;
@group(0) @binding(0) var depths: texture_depth_2d_array;
@group(0) @binding(1) var comparing: sampler_comparison;
@group(0) @binding(2) var canvas: texture_storage_3d<rgba8unorm, read_write>;
@group(1) @binding(0) var samples: texture_multisampled_2d<i32>;
@group(1) @binding(1) var<uniform> turns: array<mat2x2f, 3>;
var<workgroup> sums: array<atomic<i32>, 4>;

@must_use fn mixed(a: vec2i, b: f32) -> vec4f {
    const k = mat2x2(1, 2, 3, 4) * vec2(0x1p-2, 3);
    var list = array<vec2f, 2>(k, vec2f(a));
    let p = &list[a.x & 1];
    while p.x < b && !(a.y == 0) { p.x += 1f; if b > 3 { break; } else if b < 0 { continue; } }
    return vec4(clamp(*p, k, vec2(99)), modf(b).whole, f32(insertBits(a.x, -a.y, 3, steps) >> 2));
}

@vertex fn place(@location(0) at: vec3f, @builtin(vertex_index) i: u32) -> Corner {
    return Corner(mixed(vec2i(turns[i] * at.xy), gain), pack4x8snorm(at.xyzz) | dot4U8Packed(i, 7), array(1, at.z));
}

@fragment @diagnostic(warning, derivative_uniformity)
fn paint(@builtin(position) at: vec4f, @builtin(sample_index) s: u32) -> Blend {
    let lit = textureSampleCompare(depths, comparing, at.xy, push.on, at.z);
    let four = textureGatherCompare(depths, comparing, at.xy, 0, lit, vec2(1));
    return Blend(four * vec4f(textureLoad(samples, vec2i(at.xy), s)), vec4f(vec4h(push.turn * vec3h(1), 0, 1h)), fwidth(lit));
}

@compute @workgroup_size(2, 2) fn sum(@builtin(global_invocation_id) id: vec3u, @builtin(subgroup_size) n: u32) {
    atomicMax(&sums[id.x], i32(countLeadingZeros(n) % textureDimensions(canvas).z));
    workgroupBarrier();
    textureStore(canvas, id, textureLoad(canvas, id) * ldexp(gain, subgroupShuffleXor(atomicLoad(&sums[0]), 1)));
}

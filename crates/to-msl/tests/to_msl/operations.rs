//! Arithmetic, names, constants and SIMD-groups.

use shadewright_glsl::Stage;
use shadewright_to_msl::Options;

use crate::{glsl, version, wgsl};

#[test]
fn wgsl_keeps_its_guarantees() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<i32>;
var<workgroup> tile: array<i32, 4096>;
@compute @workgroup_size(64) fn guarded(@builtin(local_invocation_index) index: u32) {
    var local = array(1, 2, data[0]);
    while data[index] != 0 { local[index] = -(local[0] * data[1] + 1) / abs(tile[data[2]]); }
    data[3] = local[1] << index;
}";
    wgsl(source).snapshot("wgsl_guarantees");
}

#[test]
fn narrow_integers_stay_narrow() {
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
layout(binding = 0) buffer Data { uint16_t a; int16_t b; float16_t h; int64_t wide; };
void main() {
    a = a * a >> 1;
    h = int16BitsToFloat16(b / 3s) + tanh(h) * 0.5hf;
    wide -= subgroupShuffleUp(wide, 1);
}";
    glsl(Stage::Compute, source).snapshot("narrow_integers");
}

#[test]
fn what_the_library_lacks_is_a_helper() {
    let source = "layout(binding = 0) buffer Data { vec2 v; ivec2 i; uint u; float f; };
void main() {
    v = frexp(radians(v), i) + mod(v, 2.0);
    i = findMSB(i) + findLSB(u);
    u = uaddCarry(u, 7u, u);
    precise float exact = f * f + v.x;
    f = reflect(exact, f);
}";
    glsl(Stage::Compute, source).snapshot("helpers");
}

#[test]
fn names_that_metal_uses_are_changed() {
    let source = "struct sampler_ { device: f32, half2: f32, M_PI_F: f32, level: f32 }
@group(0) @binding(0) var<storage, read_write> kernel: sampler_;
fn rsqrt(thread: f32) -> f32 { return inverseSqrt(thread); }
@compute @workgroup_size(1) fn vertex() { kernel.device = rsqrt(kernel.half2 + kernel.M_PI_F); }";
    wgsl(source).snapshot("names");
    let translation = wgsl(source).translate(&Options::default());
    let renames: Vec<String> = translation.renames.iter().map(|it| format!("{} {}", it.from, it.to)).collect();
    assert_eq!(translation.entry_point, "vertex0");
    assert_eq!(renames[..3], ["vertex vertex0", "kernel kernel_1", "sampler_.device sampler_.device_1"]);
}

#[test]
fn a_specialization_constant_is_a_function_constant_unless_it_is_a_length() {
    let source = "layout(constant_id = 0) const int taps = 4;
layout(constant_id = 1) const float gain = 1.5;
layout(constant_id = 2) const bool is_inverted = false;
layout(binding = 0) buffer Data { float values[]; };
shared float window[taps * 2];
void main() {
    for (int tap = 0; tap < taps; tap++) { window[tap] = values[tap] * gain; }
    values[0] = is_inverted ? -window[1] : window[1];
}";
    glsl(Stage::Compute, source).snapshot("function_constants");
}

#[test]
fn subgroups_are_simd_groups() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { float sums[64]; uint ranks[64]; };
void main() {
    uint index = gl_LocalInvocationIndex;
    sums[index] = subgroupExclusiveAdd(sums[index]) + subgroupQuadSwapDiagonal(sums[0]);
    sums[index] *= subgroupInclusiveMax(sums[1]);
    uvec4 voters = subgroupBallot(subgroupBroadcastFirst(index > 3)) & gl_SubgroupGeMask;
    ranks[index] = subgroupAllEqual(index) ? subgroupBallotExclusiveBitCount(voters) : subgroupBallotFindMSB(voters);
}";
    glsl(Stage::Compute, source).snapshot("simd_groups");
    insta::assert_snapshot!(
        glsl(Stage::Compute, source).refusal(&Options { ios: true, ..version(22) }),
        @"MSL 2.2 for iOS cannot express a vote or a reduction over a SIMD-group, which needs 2.3"
    );
}

#[test]
fn what_metal_lacks_is_refused_by_name() {
    let refusal = |stage, source| glsl(stage, source).refusal(&Options::default());
    let doubles = "layout(binding = 0) buffer Data { double x; }; void main() { x *= 2.0; }";
    insta::assert_snapshot!(refusal(Stage::Compute, doubles), @"MSL cannot express a 64-bit float");
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; void main() {}";
    insta::assert_snapshot!(refusal(Stage::Geometry, geometry), @"MSL cannot express a Geometry shader");
    insta::assert_snapshot!(
        glsl(Stage::Compute, "void main() {}").refusal(&version(12)),
        @"MSL 1.2 cannot express anything: the versions are 2.0 to 2.4 and 3.0 to 3.2"
    );
}

//! Statements and operations: FXC's limits, and what WGSL promises.

use shadewright_glsl::Stage::{Compute, Fragment, RayGeneration};
use shadewright_to_hlsl::Options;

use crate::Source::{Glsl, Wgsl};
use crate::model;

#[test]
fn fxc_gets_no_continue_in_a_switch_and_no_fall_through() {
    let source = "layout(binding = 0) buffer Data { int values[8]; int sum; };
void main() {
    for (int i = 0; i < 8; i++) {
        switch (values[i]) { case 0: continue; case 1: sum += 1; break; default: sum -= 1; }
        switch (sum) { case 2: sum *= 2; case 3: sum += 5; }
    }
    int i = sum;
    values[0] = i;
}";
    Glsl(Compute, source).snapshot("switches_for_fxc", &model(50));
}

#[test]
fn fxc_gets_no_indexed_l_value() {
    let source = "struct Stack { int top; float items[4]; };
layout(binding = 0) buffer Data { uint i; vec3 result; };
void main() {
    vec3 v = vec3(0.0);
    mat2 m = mat2(1.0);
    Stack stack;
    v[i] = 1.0;
    m[i] = v.xy;
    stack.items[i] = m[1].x;
    result = v + stack.items[2];
}";
    Glsl(Compute, source).snapshot("l_values_for_fxc", &model(50));
}

#[test]
fn an_array_is_returned_through_a_typedef() {
    let source = "layout(binding = 0) buffer Data { float x; float y; };
float[2] both(float value) { return float[2](value, -value); }
void main() { y = both(x)[1]; }";
    Glsl(Compute, source).snapshot("returned_array", &model(50));
}

#[test]
fn large_shared_arrays_are_zeroed_in_loops() {
    let wgsl = "var<workgroup> counts: array<u32, 4096>;
@group(0) @binding(0) var<storage, read_write> totals: array<u32, 64>;
@compute @workgroup_size(64) fn count(@builtin(local_invocation_index) i: u32) { totals[i] = counts[i]; }";
    Wgsl(wgsl).snapshot("zeroed_from_wgsl", &model(51));
    let glsl = "#extension GL_EXT_null_initializer : require
layout(local_size_x = 8, local_size_y = 8) in;
shared float grid[16][256] = {};
layout(binding = 0) buffer Data { float values[]; };
void main() { uint i = gl_GlobalInvocationID.x; values[i] = grid[i][i]; }";
    Glsl(Compute, glsl).snapshot("zeroed_from_glsl", &model(50));
}

#[test]
fn wgsl_clamps_indices_wraps_sums_and_ends_loops() {
    let source = "@group(0) @binding(0) var<storage, read_write> data: array<i32>;
@compute @workgroup_size(1) fn main() {
    var local = array(1, 2, 3, 4);
    let n = data[0];
    local[n] = n * n + 1;
    for (var i = 0; i < 4; i++) { data[i] = local[i] / n; }
    while (data[1] != 0) { data[2] = -data[2]; }
}";
    Wgsl(source).snapshot("wgsl_promises", &Options::default());
}

#[test]
fn only_a_counter_that_cannot_overflow_keeps_its_sign() {
    let step = |head: &str, body: &str| {
        let source = format!(
            "layout(binding = 0) buffer Data {{ int n; }};\nvoid main() {{ for ({head}) {{ n ^= i; {body} }} }}"
        );
        let text = Glsl(Compute, &source).hlsl(&Options::default()).text;
        text.lines().find(|line| line.contains("for (")).unwrap().rsplit("; ").next().unwrap().to_owned()
    };
    assert_eq!(step("int i = 0; i < n; i++", ""), "i++) {");
    assert_eq!(step("int i = 9; i >= 0; i -= 3", ""), "i -= 3) {");
    assert_eq!(step("int i = 0; i <= n; i++", ""), "i = int(i + 1u)) {");
    assert_eq!(step("int i = 0; i < n; i += 2", ""), "i = int(i + 2u)) {");
    assert_eq!(step("int i = 0; i < n; i++", "i = n;"), "i = int(i + 1u)) {");
}

#[test]
fn precise_values_stay_precise() {
    let source = "layout(binding = 0) buffer Data { float a, b, c; };
void main() { precise float sum = a * b + c; a = sum; }";
    Glsl(Compute, source).snapshot("precise", &Options::default());
}

#[test]
fn textures_are_sampled_fetched_and_measured() {
    let source = "#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2DShadow shadow;
layout(binding = 1) uniform usampler2DArray ids;
layout(binding = 2, rg16) uniform image2D marks;
layout(set = 1, binding = 0) uniform sampler2D all_textures[];
layout(location = 0) in vec4 place;
layout(location = 0) out vec4 colour;
float lit(sampler2DShadow map) { return textureProj(map, place); }
void main() {
    uint id = texelFetch(ids, textureSize(ids, 0) / 2, 0).x;
    colour = textureGather(all_textures[nonuniformEXT(id)], place.xy, 1) * lit(shadow);
    imageStore(marks, ivec2(gl_FragCoord.xy), colour + imageLoad(marks, ivec2(0)));
}";
    Glsl(Fragment, source).snapshot("textures", &Options::default());
}

#[test]
fn waves_and_ray_queries_raise_the_model() {
    let source = "#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_ray_query : require
layout(local_size_x = 32) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Data { float distances[]; };
void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 0xff, vec3(0.0), 0.1, vec3(gl_LocalInvocationID), 9.0);
    while (rayQueryProceedEXT(query)) {}
    uint place = subgroupBallotExclusiveBitCount(subgroupBallot(rayQueryGetIntersectionTypeEXT(query, true) != 0));
    distances[place + gl_SubgroupID] = subgroupInclusiveAdd(rayQueryGetIntersectionTEXT(query, true));
}";
    Glsl(Compute, source).snapshot("waves_and_rays", &Options::default());
    let refusal = Glsl(Compute, source).refusal(&model(64));
    assert_eq!(refusal, "HLSL for shader model 6.4 cannot express ray queries, which needs 6.5");
}

#[test]
fn reserved_words_are_renamed_and_reported() {
    let source = "@group(0) @binding(0) var<storage, read_write> lerp: f32;
@compute @workgroup_size(1) fn float3x3() { var Pass = lerp; lerp = mix(Pass, 1.0, 0.5); }";
    let translation = Wgsl(source).hlsl(&Options::default());
    let renames: Vec<_> = translation.renames.iter().map(|it| (&*it.from, &*it.to)).collect();
    assert_eq!(renames, [("float3x3", "float3x3_1"), ("lerp", "lerp_1")]);
    assert!(translation.text.contains("lerp(Pass_1, 1.0f, 0.5f)"), "{}", translation.text);
}

#[test]
fn what_hlsl_lacks_is_refused_by_name() {
    let refusal = |stage, source| Glsl(stage, source).refusal(&Options::default());
    let rays = "#extension GL_EXT_ray_tracing : require\nvoid main() {}";
    assert_eq!(refusal(RayGeneration, rays), "HLSL cannot express a RayGenerationKHR shader");
    let doubles = "layout(binding = 0) buffer Data { double a; };\nvoid main() { a = sqrt(a); }";
    assert_eq!(refusal(Compute, doubles), "HLSL cannot express the extended instruction Sqrt");
    let old = Glsl(Compute, "void main() {}").refusal(&model(30));
    assert_eq!(old, "HLSL cannot express shader model 3.0; choose 4.0 to 6.8");
}

#[test]
fn no_structure_is_assigned_to_itself() {
    let source = "struct Pair { a: u32, b: vec3f }
var<private> one: Pair;
var<private> two: array<Pair, 2>;
@group(0) @binding(0) var<storage, read_write> i: u32;
@compute @workgroup_size(1) fn main() { one.a = i; one = one; two[0] = two[0]; two[1] = two[i]; i = one.a + two[1].a; }";
    Wgsl(source).snapshot("self_assignment", &Options::default());
}

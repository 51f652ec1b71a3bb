//! No two resources share a register.

use shadewright_glsl::Stage::{Compute, Fragment};
use shadewright_lift::Slot;
use shadewright_to_hlsl::Options;

use crate::Source::{self, Glsl};
use crate::model;

const CROWDED: Source = Glsl(
    Fragment,
    "layout(set = 0, binding = 0) uniform texture2D cascades[3];
layout(set = 0, binding = 1) uniform texture2D noise;
layout(set = 1, binding = 0) uniform texture2D albedo;
layout(set = 1, binding = 1) uniform sampler smooth_;
layout(set = 2, binding = 0, r32ui) uniform uimage2D counts;
layout(location = 0) out vec4 colour;
#define READ(image) texture(sampler2D(image, smooth_), vec2(0.5))
void main() { colour = READ(cascades[2]) + READ(noise) + READ(albedo) + imageAtomicAdd(counts, ivec2(0), 1u); }",
);

fn registers(source: Source, options: &Options) -> Vec<String> {
    let describe = |it: &shadewright_lift::Binding| match it.target {
        Some(Slot { set, binding }) => format!("{} {} {set}:{binding}", it.name, it.kind),
        None => format!("{} {}", it.name, it.kind),
    };
    source.hlsl(options).bindings.iter().map(describe).collect()
}

#[test]
fn a_resource_behind_an_array_moves() {
    let expected = ["cascades srv 0:0", "noise srv 0:3", "albedo srv 1:0", "smooth_ sampler 1:1", "counts uav 2:0"];
    assert_eq!(registers(CROWDED, &Options::default()), expected);
}

#[test]
fn model_5_0_has_one_space_and_its_targets_among_the_views() {
    let expected = ["cascades srv 0:0", "noise srv 0:3", "albedo srv 0:4", "smooth_ sampler 0:1", "counts uav 0:1"];
    assert_eq!(registers(CROWDED, &model(50)), expected);
    CROWDED.snapshot("one_space", &model(50));
}

#[test]
fn a_host_of_spirv_cross_finds_each_resource_at_its_binding() {
    let options = Options { spirv_cross_names: true, ..Options::default() };
    assert_eq!(registers(CROWDED, &options)[..2], ["cascades srv 0:0", "noise srv 0:1"]);
}

#[test]
fn buffers_at_one_binding_are_one() {
    let source = "layout(binding = 3) buffer Floats { float floats[]; };
layout(binding = 3) buffer Vectors { vec4 vectors[]; };
void main() { vectors[1] = vec4(floats[0]); }";
    assert_eq!(registers(Glsl(Compute, source), &Options::default()), ["Floats uav 0:3"]);
}

#[test]
fn the_host_can_place_what_has_no_binding() {
    let source = Glsl(
        Compute,
        "layout(push_constant) uniform Step { uint first; };
layout(binding = 0) buffer Data { uvec3 groups; };
void main() { groups = gl_NumWorkGroups + first; }",
    );
    assert_eq!(registers(source, &Options::default()), ["Step cbv", "NumWorkgroups cbv", "Data uav 0:0"]);
    let [push_constants_slot, num_workgroups_slot] = [0, 1].map(|binding| Some(Slot { set: 7, binding }));
    let bindings = vec![(Slot::default(), Slot { set: 2, binding: 5 })];
    let options = Options { push_constants_slot, num_workgroups_slot, bindings, ..Options::default() };
    source.snapshot("number_of_workgroups", &options);
}

//! Layouts, address spaces and pointers.

use shadewright_glsl::Stage;

use crate::{glsl, version, wgsl};

#[test]
fn std140_is_kept_with_packed_vectors_padding_and_transposed_matrices() {
    let source = "struct Light { vec3 colour; float range; vec2 cone; };
layout(binding = 0) uniform Scene {
    vec3 eye;
    float exposure;
    float weights[3];
    mat2 turn;
    layout(row_major) mat4x3 world;
    layout(offset = 192) Light lights[2];
} scene;
layout(location = 0) flat in int which;
layout(location = 0) out vec4 colour;
void main() {
    Light light = scene.lights[which];
    colour.xyz = scene.world * vec4(scene.eye, scene.weights[which]) * light.colour + scene.world[which];
    colour.zw += scene.turn * light.cone * scene.exposure;
}";
    glsl(Stage::Fragment, source).snapshot("std140");
}

#[test]
fn the_scalar_layout_packs_what_is_not_aligned() {
    let source = "#extension GL_EXT_scalar_block_layout : require
struct Vertex { float weight; vec4 tangent; vec3 normal; };
layout(binding = 0, scalar) buffer Mesh { uint count; mat3 frame; vec3 corners[2]; Vertex vertices[]; } mesh;
void main() {
    mesh.vertices[mesh.count] = Vertex(1.0, mesh.vertices[0].tangent.wzyx, mesh.frame * mesh.corners[1]);
    mesh.corners[0].y += float(mesh.vertices.length());
}";
    glsl(Stage::Compute, source).snapshot("scalar_layout");
    glsl(Stage::Compute, source).snapshot_with("scalar_layout_2_0", &version(20));
}

#[test]
fn arrays_are_copied_between_address_spaces() {
    let source = "@group(0) @binding(0) var<uniform> given: array<vec4f, 2>;
@group(0) @binding(1) var<storage, read_write> kept: array<vec4f, 2>;
var<workgroup> pooled: array<vec4f, 2>;
var<workgroup> turns: array<mat2x2f, 2>;
var<private> own: array<vec4f, 2>;
fn swapped(pair: array<vec4f, 2>) -> array<vec4f, 2> { return array(pair[1], pair[0]); }
@compute @workgroup_size(1) fn copy() {
    pooled = given;
    own = swapped(pooled);
    own[0].x = turns[1][0].y;
    kept = own;
}";
    wgsl(source).snapshot("array_copies");
}

#[test]
fn no_reference_is_taken_to_a_component_or_a_packed_vector() {
    let source = "struct Body { place: vec3f, mass: f32 }
@group(0) @binding(0) var<storage, read_write> body: Body;
@group(0) @binding(1) var<storage, read_write> trail: array<vec3f, 4>;
fn nudge(place: ptr<storage, vec3f, read_write>) { *place += vec3f(1); }
fn double(value: ptr<storage, f32, read_write>) { *value *= 2; }
@compute @workgroup_size(1) fn step() {
    nudge(&body.place);
    double(&body.mass);
    trail[1] = body.place;
}";
    wgsl(source).snapshot("packed_pointers");
    let source = "layout(binding = 0) buffer Counts { uvec4 bins; int best; };
shared uint seen;
void main() {
    bins.w = atomicAdd(bins[gl_LocalInvocationIndex], 2u);
    memoryBarrierShared();
    barrier();
    best = atomicCompSwap(best, 0, int(atomicMax(seen, 3u)));
}";
    glsl(Stage::Compute, source).snapshot("atomics");
}

#[test]
fn a_constant_array_is_indexed_in_place() {
    let source = "const float weights[] = float[](0.25, 0.5, 0.25);
layout(binding = 0) buffer Data { int which; float value; };
void main() { value = weights[which] + weights[which + 1]; }";
    glsl(Stage::Compute, source).snapshot("table");
}

#[test]
fn an_address_is_a_device_pointer() {
    let source = "#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 4) buffer Node { Node next; vec4 value; };
layout(push_constant) uniform List { uvec2 head; };
void main() { Node(head).value = Node(head).next.value; }";
    glsl(Stage::Compute, source).snapshot("addresses");
}

#[test]
fn a_long_line_of_calls_passes_its_globals_in_one_structure() {
    let link = |n: usize| format!("float g{n};\nvoid f{n}() {{ g{n} = 1.0; f{}(); }}\n", n - 1);
    let links: String = (1..=300).map(link).collect();
    let source = format!(
        "layout(location = 0) out float result;\nvoid f0() {{ result = 2.0; }}\n{links}void main() {{ f300(); }}"
    );
    let text = glsl(Stage::Fragment, &source).translate(&version(21)).text;
    assert!(text.contains("static void f0(thread Globals& globals) {\n    globals.result = 2.0f;\n}"), "{text}");
    assert!(text.contains("    Globals globals = {out.result, g") && text.contains("    f300(globals);"), "{text}");
    assert!(text.len() < 50_000);
}

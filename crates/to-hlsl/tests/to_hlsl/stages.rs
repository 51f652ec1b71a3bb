//! Each stage's entry point, and stages that link.

use shadewright_glsl::Stage::{Fragment, Geometry, Mesh, Task, TessControl, TessEvaluation, Vertex};
use shadewright_to_hlsl::{NextStage, Options};

use crate::Source::{self, Glsl};
use crate::model;

const VERTEX: Source = Glsl(
    Vertex,
    "layout(location = 0) in vec3 corner;
layout(location = 1) in mat2 turn;
layout(location = 2) flat out int instance;
layout(location = 1) out vec3 normal;
layout(location = 0) out vec2 uv;
invariant gl_Position;
void main() {
    uv = turn * corner.xy;
    instance = gl_InstanceIndex + gl_VertexIndex;
    gl_Position = vec4(corner, 1.0);
    gl_ClipDistance[0] = corner.z;
}",
);

const FRAGMENT: Source = Glsl(
    Fragment,
    "layout(location = 2) flat in int instance;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 weight;
layout(depth_greater) out float gl_FragDepth;
void main() {
    if (!gl_FrontFacing) discard;
    colour = weight = vec4(instance, gl_FragCoord.w, gl_ClipDistance[0], 1.0);
    gl_FragDepth = 1.0;
}",
);

/// The semantics of a structure's members, in their order.
fn semantics(text: &str, structure: &str) -> Vec<String> {
    let members = text.split_once(&format!("struct {structure} {{")).unwrap().1.split_once('}').unwrap().0;
    members.lines().filter_map(|line| Some(line.split_once(" : ")?.1.trim_end_matches(';').to_owned())).collect()
}

#[test]
fn varyings_are_in_order_of_location_whether_used_or_not() {
    VERTEX.snapshot("vertex", &model(50));
    FRAGMENT.snapshot("fragment", &model(50));
}

#[test]
fn outputs_that_the_next_stage_lacks_are_left_out() {
    let options = Options { next_stage: Some(NextStage::of(&FRAGMENT.module(), 0)), ..Options::default() };
    let (outputs, inputs) =
        (semantics(&VERTEX.hlsl(&options).text, "Output"), semantics(&FRAGMENT.hlsl(&model(60)).text, "Input"));
    assert_eq!(outputs, ["TEXCOORD0", "TEXCOORD2", "SV_Position", "SV_ClipDistance0"]);
    assert!(inputs.starts_with(&outputs), "{inputs:?}");
}

#[test]
fn outputs_are_as_wide_and_as_flat_as_the_next_stage_takes_them() {
    let fragment = Glsl(
        Fragment,
        "layout(location = 0) flat in float u;\nlayout(location = 1) centroid in vec2 normal;\nvoid main() {}",
    );
    VERTEX
        .snapshot("narrowed_outputs", &Options { next_stage: Some(NextStage::of(&fragment.module(), 0)), ..model(50) });
}

#[test]
fn the_first_vertex_and_instance_reach_the_shader() {
    let source =
        Glsl(Vertex, "void main() { gl_Position = vec4(gl_VertexIndex, gl_InstanceIndex, gl_BaseInstance, 1.0); }");
    source.snapshot("first_vertex", &Options { add_first_vertex: true, flip_y: true, ..model(51) });
    source.snapshot("first_vertex_in_6_8", &Options { add_first_vertex: true, ..model(68) });
}

#[test]
fn components_of_a_location_share_a_semantic() {
    let source = "layout(location = 0) in vec2 uv;
layout(location = 0, component = 3) in float fog;
layout(location = 0) out vec3 colour;
void main() { colour = vec3(uv, fog); }";
    Glsl(Fragment, source).snapshot("components", &Options::default());
}

#[test]
fn a_semantic_is_only_ever_a_word() {
    let semantic = |text: &str| Options { vertex_semantics: vec![(0, text.into())], ..Options::default() };
    assert_eq!(semantics(&VERTEX.hlsl(&semantic("POSITION")).text, "Input")[..2], ["POSITION", "TEXCOORD1"]);
    assert_eq!(VERTEX.refusal(&semantic("A; float b")), "HLSL cannot express the semantic \"A; float b\"");
}

#[test]
fn a_geometry_shader_passes_its_stream_on() {
    let source = "layout(triangles, invocations = 2) in;
layout(line_strip, max_vertices = 3) out;
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 normal;
void emit(int i) { normal = normals[i]; gl_Position = gl_in[i].gl_Position; gl_Layer = gl_InvocationID; EmitVertex(); }
void main() { for (int i = 0; i < 3; i++) emit(i); EndPrimitive(); }";
    Glsl(Geometry, source).snapshot("geometry", &model(50));
}

#[test]
fn a_hull_shader_takes_its_modes_from_the_domain_shader() {
    let evaluation = Glsl(
        TessEvaluation,
        "layout(quads, fractional_odd_spacing, cw) in;
layout(location = 0) in float heights[];
layout(location = 1) patch in float mean;
void main() { gl_Position = vec4(gl_TessCoord.xy, heights[3] - mean, 1.0); }",
    );
    let control = "layout(vertices = 4) out;
layout(location = 0) in float given[];
layout(location = 0) out float heights[];
layout(location = 1) patch out float mean;
void main() {
    heights[gl_InvocationID] = 2.0 * given[gl_InvocationID];
    barrier();
    if (gl_InvocationID == 0) gl_TessLevelOuter[0] = gl_TessLevelInner[0] = mean = heights[1] + heights[2];
}";
    let next_stage = Some(NextStage::of(&evaluation.module(), 0));
    Glsl(TessControl, control).snapshot("hull", &Options { next_stage, ..model(50) });
    evaluation.snapshot("domain", &model(50));
}

#[test]
fn a_task_shader_dispatches_once_and_a_mesh_shader_writes_its_parameters() {
    let task = "#extension GL_EXT_mesh_shader : require
struct Work { uint first; };
taskPayloadSharedEXT Work work;
void main() { work.first = gl_WorkGroupID.x; EmitMeshTasksEXT(2, 1, 1); }";
    Glsl(Task, task).snapshot("amplification", &Options::default());
    let mesh = "#extension GL_EXT_mesh_shader : require
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
struct Work { uint first; };
taskPayloadSharedEXT Work work;
layout(location = 0) out vec2 uv[];
layout(location = 1) perprimitiveEXT out uint material[];
void corner(uint i) { uv[i] = vec2(i); gl_MeshVerticesEXT[i].gl_Position = vec4(i, 0.0, 0.0, 1.0); }
void main() {
    SetMeshOutputsEXT(3, 1);
    corner(gl_LocalInvocationIndex);
    material[0] = work.first;
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}";
    Glsl(Mesh, mesh).snapshot("mesh", &Options::default());
}

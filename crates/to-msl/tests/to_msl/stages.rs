//! Inputs, outputs and built-ins.

use shadewright_glsl::Stage;
use shadewright_to_msl::Options;

use crate::{glsl, version, wgsl};

#[test]
fn stages_link_by_location_whether_or_not_a_value_is_used() {
    let source = "layout(location = 0) in mat2 turn;
layout(location = 2) in vec2 corner;
layout(location = 2, component = 2) in float depth;
layout(location = 0) out Varyings { vec2 uv; flat int instance; } next;
layout(location = 2) out vec3 never_written;
invariant gl_Position;
void place() { gl_Position = vec4(turn * corner, depth, 1.0); }
void main() {
    place();
    gl_ClipDistance[0] = depth;
    next.uv = corner;
    next.instance = gl_InstanceIndex + gl_VertexIndex;
}";
    glsl(Stage::Vertex, source).snapshot_with("vertex", &Options { flip_y: true, ..Options::default() });
    let source = "layout(location = 0) in Varyings { noperspective vec2 uv; flat int instance; } previous;
layout(location = 2) centroid in vec3 never_written;
layout(location = 0) out vec4 colours[2];
layout(depth_greater) out float gl_FragDepth;
void main() {
    if (!gl_FrontFacing) { discard; }
    colours[previous.instance] = vec4(previous.uv, never_written.x, gl_ClipDistance[0]);
    gl_FragDepth = gl_FragCoord.z;
    gl_SampleMask[0] = 1;
}";
    glsl(Stage::Fragment, source).snapshot("fragment");
}

#[test]
fn the_first_vertex_and_instance_and_the_number_of_workgroups_reach_the_shader() {
    let source = "#extension GL_ARB_shader_draw_parameters : require
void main() { gl_Position = vec4(gl_VertexIndex - gl_BaseVertexARB, gl_InstanceIndex - gl_BaseInstanceARB, 0, 1); }";
    glsl(Stage::Vertex, source).snapshot("first_vertex");
    let source = "@group(0) @binding(0) var<storage, read_write> total: u32;
@compute @workgroup_size(8, 4) fn count(@builtin(num_workgroups) groups: vec3u) { total = groups.x * groups.y; }";
    wgsl(source).snapshot("workgroup_count");
}

#[test]
fn a_position_that_is_declared_is_returned_although_it_is_never_written() {
    glsl(Stage::Vertex, "void main() { gl_PointSize = 2.0; }").snapshot("unwritten_position");
}

#[test]
fn several_entry_points_share_a_text_and_its_function_constants() {
    let source = "@id(4) override gain = 2f;
@vertex fn place() -> @builtin(position) vec4f { return vec4f(gain); }
@fragment fn shade() -> @location(0) vec4f { return vec4f(1 / gain); }";
    wgsl(source).snapshot("library");
}

#[test]
fn an_input_is_interpolated_where_the_shader_asks() {
    let source = "layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
vec2 shifted() { return interpolateAtOffset(uv, gl_SamplePosition); }
void main() { colour = vec4(uv + gl_FragCoord.xy, shifted()); }";
    glsl(Stage::Fragment, source).snapshot("interpolants");
}

#[test]
fn a_discarded_fragment_goes_on_for_its_derivatives() {
    let source = "struct Varyings { @builtin(position) place: vec4f, @location(0) fade: f32 }
@fragment fn shade(in: Varyings) -> @location(0) vec4f {
    if in.fade < 0.5 { discard; }
    return in.place * dpdx(in.fade);
}";
    wgsl(source).snapshot("demotion");
    insta::assert_snapshot!(
        wgsl(source).refusal(&version(22)),
        @"shader.wgsl:3: MSL 2.2 cannot express derivatives in a fragment that has been discarded, which needs 2.3"
    );
}

//! GLSL 120 and ESSL 100.

use crate::*;

fn shown(source: &str, stage: Stage, options: &Options) -> String {
    format!("{source}\n----\n{}", translated(&compiled(source, stage), options).unwrap().text)
}

#[test]
fn integer_attributes_and_varyings_are_floats() {
    let source = "\
layout(location = 0) in ivec2 cell;
layout(location = 0) flat out int row;
void main() { row = cell.y / 2; gl_Position = vec4(cell, 0, 1); }";
    insta::assert_snapshot!(shown(source, Stage::Vertex, &Options { version: Some(120), ..Options::default() }));
}

#[test]
fn fetches_and_integer_colours_come_from_extensions() {
    let source = "\
layout(binding = 0) uniform usampler2D labels;
layout(binding = 1) uniform sampler2D map;
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 label;
void main() {
    label = texelFetch(labels, textureSize(labels, 0) / 2, 0);
    colour = textureOffset(map, vec2(0.5), ivec2(1)) + textureGather(map, vec2(0.5));
}";
    insta::assert_snapshot!(shown(source, Stage::Fragment, &Options { version: Some(120), ..Options::default() }));
}

#[test]
fn essl_100_has_unsigned_integers_until_their_sign_matters() {
    let shader = |test| {
        format!("layout(binding = 0) uniform U {{ uint mode; }} u;\nvoid main() {{ gl_Position = vec4({test}); }}")
    };
    insta::assert_snapshot!(shown(&shader("u.mode + 1u == 3u"), Stage::Vertex, &essl(100)));
    let refusal = translated(&compiled(&shader("u.mode - 1u < 3u"), Stage::Vertex), &essl(100)).unwrap_err();
    assert_eq!(refusal.to_string(), "ESSL 100 for OpenGL cannot express unsigned integers");
}

#[test]
fn hosts_of_spirv_cross_give_a_matrix_by_rows() {
    let source = "\
layout(binding = 0) uniform U { layout(row_major) mat2 turn; mat2 scale; } u;
layout(location = 0) in vec2 corner;
void main() { vec2 whole; gl_Position = vec4(u.turn * u.scale * corner, modf(u.turn[1], whole)); }";
    insta::assert_snapshot!(shown(source, Stage::Vertex, &Options { spirv_cross_names: true, ..essl(100) }));
}

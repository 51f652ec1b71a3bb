//! Shapes of code that SPIR-V has no direct form for.

use crate::*;

#[test]
fn a_sampled_image_is_made_after_arguments_that_branch() {
    let text = "#version 450\nlayout(binding = 0) uniform texture2D map; layout(binding = 1) uniform sampler smoothly;
layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;
void main() { o = texture(sampler2D(map, smoothly), uv.x > 0.5 ? uv * 2.0 : uv); }";
    let code = lines_with(&listing("a.frag", text, &recent()), &["OpPhi", "OpSampledImage", "OpImageSample"]);
    let opcodes: Vec<_> = code.lines().map(|it| it.split(' ').nth(2).unwrap()).collect();
    assert_eq!(opcodes, ["OpPhi", "OpSampledImage", "OpImageSampleImplicitLod"]);
}

#[test]
fn a_handle_in_an_array_is_passed_as_the_array_and_an_index() {
    let text = "layout(binding = 0) uniform accelerationStructureEXT scenes[2];
layout(push_constant) uniform Push { int n; uvec2 address; };
void start(rayQueryEXT query, accelerationStructureEXT scene) {
    rayQueryInitializeEXT(query, scene, 0u, 1u, vec3(0), 0.0, vec3(1), 9.0);
}
void again(rayQueryEXT query) { start(query, accelerationStructureEXT(address)); }
void main() { rayQueryEXT queries[2][3]; start(queries[1][n], (n, scenes[n])); again(queries[0][0]); }";
    let listing = listing("a.comp", &with_extensions("EXT_ray_query EXT_ray_tracing", text), &recent());
    let counts: Vec<_> =
        lines_with(&listing, &["OpFunctionCall"]).lines().map(|it| it.split(' ').count() - 5).collect();
    assert_eq!(counts, [5, 3, 4]);
}

#[test]
fn a_constant_keeps_its_digits_where_a_double_is_wanted() {
    let text = "#version 450\nconst float THIRD = 1.0 / 3.0;\nlayout(binding = 0) buffer Out { double d[4]; dvec2 v; };
void main() { d[0] = THIRD; d[1] = -sqrt(2.0); d[2] = 1.1 * 3; d[3] = uintBitsToFloat(0x3dcccccdu); v = vec2(THIRD, 0.7); }";
    insta::assert_snapshot!(lines_with(&listing("a.comp", text, &recent()), &["OpConstant %double"]), @r"
    %double_0_33333333333333331 = OpConstant %double 0.33333333333333331
    %double_n1_4142135623730951 = OpConstant %double -1.4142135623730951
    %double_3_3000000000000003 = OpConstant %double 3.3000000000000003
    %double_0_10000000149011612 = OpConstant %double 0.10000000149011612
    %double_0_69999999999999996 = OpConstant %double 0.69999999999999996
    ");
}

#[test]
fn a_shared_variable_is_zeroed_with_a_null_constant() {
    let text = with_extensions("EXT_null_initializer", "shared int n = {}; void main() { n++; }");
    assert_has(&listing("a.comp", &text, &recent()), &["OpConstantNull %int"]);
}

#[test]
fn y_is_inverted_in_each_vertex_that_a_stage_puts_out() {
    let options = Options { invert_y: true, ..recent() };
    let negations = |name, text: &str| {
        let code = lines_with(&listing(name, &with_extensions("", text), &options), &["OpFNegate", "OpEmitVertex"]);
        code.lines().map(|it| if it.contains("OpFNegate") { '-' } else { 'E' }).collect::<String>()
    };
    assert_eq!(negations("a.tese", "layout(quads) in; void main() { gl_Position = gl_in[0].gl_Position; }"), "-");
    let geometry = "layout(points) in; layout(points, max_vertices = 2) out;
void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); EmitVertex(); }";
    assert_eq!(negations("a.geom", geometry), "-E--E-");
}

#[test]
fn what_has_no_name_is_given_an_empty_one() {
    let text = "#version 450\nlayout(binding = 0) uniform Camera { mat4 m; };\nlayout(location = 0) out struct { vec4 v; } o;\nvoid main() {}";
    assert_eq!(listing("a.vert", text, &recent()).matches(" \"\"\n").count(), 2);
}

#[test]
fn opengl_numbers_each_stage_alone_unless_two_resources_of_a_kind_would_meet() {
    let vertex = "#version 450\nuniform Camera { vec4 eye; }; uniform sampler2D heights;
void main() { gl_Position = eye + texture(heights, eye.xy); }";
    let fragment = "#version 450\nstruct Light { vec2 at; }; uniform Light light; uniform sampler2D map; out vec4 o;
void main() { o = texture(map, vec2(0)); o.xy += light.at; }";
    let bindings = |vertex: &str| {
        let options =
            Options { client: Client::OpenGl, auto_bindings: true, auto_locations: true, ..Options::default() };
        lines_with(&listings(&[("a.vert", vertex), ("a.frag", fragment)], &options).concat(), &["Binding"])
    };
    insta::assert_snapshot!(bindings(vertex), @r"
    OpDecorate %_ Binding 0
    OpDecorate %heights Binding 1
    OpDecorate %light Binding 0
    OpDecorate %map Binding 2
    ");
}

#[test]
fn tables_of_choices_and_braced_bodies_are_not_deep_nesting() {
    let rows: String = (0..600).map(|row| format!("n == {row} ? n * {row} : ")).collect();
    for body in [format!("n = {rows}0;"), format!("{}n++;{}", "if (n > 0) {".repeat(240), "}".repeat(240))] {
        assert_eq!(crate::limits::on_a_small_stack(String::new(), body), [""; 0]);
    }
}

#[test]
fn a_call_finds_its_overload_among_many() {
    let overloads: String =
        (0..300).map(|n| format!("struct S{n} {{ int a; }}; int f(S{n} s, float x) {{ return {n}; }}\n")).collect();
    let text = format!("#version 450\nshared int n;\n{overloads}void main() {{ n = f(S123(n), 1); }}");
    assert_has(&listing("a.comp", &text, &recent()), &["OpReturnValue %int_123"]);
}

#[test]
fn line_is_that_of_its_own_word_in_a_macros_argument() {
    let text = "#version 450\n#define SAME(x) x\nlayout(local_size_x = SAME(\n__LINE__\n\n)) in;\nvoid main() {}";
    assert_has(&listing("a.comp", text, &recent()), &["LocalSize 4 1 1"]);
}

#[test]
fn errors_in_included_files_come_in_the_order_of_the_text() {
    let output = compile(&[("a.comp", "#version 450\nint a = early;\n#include \"outer.h\"\nint b = late;")], &recent());
    insta::assert_snapshot!(messages(&output), @r"
    a.comp:2:9: error: there is no variable named `early`
    outer.h:2:14: error: there is no variable named `missing`
    a.comp:4:9: error: there is no variable named `late`
    ");
}

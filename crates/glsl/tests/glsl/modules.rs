use shadewright_glsl::DebugInfo;

use crate::*;

fn compute(globals: &str, body: &str) -> String {
    listing("a.comp", &format!("#version 460\n{globals}\nvoid main() {{ {body} }}"), &recent())
}

#[test]
fn the_examples_compile_for_every_version_and_level_of_debug_information() {
    let examples = [
        ("a.comp", include_str!("../../../../examples/sum.comp")),
        ("a.frag", include_str!("../../../../examples/lit.frag")),
    ];
    for (name, text) in examples {
        for spirv_version in [Version::V1_0, Version::V1_3, Version::V1_4, Version::V1_6] {
            for (debug_info, wanted) in [
                (DebugInfo::Names, "OpName %main"),
                (DebugInfo::Lines, "OpLine"),
                (DebugInfo::NonSemanticWithSource, "DebugLocalVariable"),
            ] {
                assert_has(
                    &listing(name, text, &Options { spirv_version, debug_info, ..Options::default() }),
                    &[wanted],
                );
            }
        }
    }
}

#[test]
fn blocks_are_laid_out_by_their_rules() {
    for (rules, offsets) in [("std140", [16, 32, 64]), ("std430", [16, 28, 40]), ("scalar", [4, 16, 24])] {
        let globals = format!(
            "#extension GL_EXT_scalar_block_layout : require
             layout(binding = 0, {rules}) buffer B {{ float a; vec3 b; float c[2]; mat2 d; }};"
        );
        let listing = compute(&globals, "a = c[1];");
        (1..)
            .zip(offsets)
            .for_each(|(member, offset)| assert_has(&listing, &[&format!("%B {member} Offset {offset}\n")]));
    }
}

#[test]
fn constant_expressions_are_folded() {
    for (ty, expression, wanted) in [
        ("int", "7 / 2 + (1 << 4)", "%int 19"),
        ("int", "0x7fffffff + 1", "%int -2147483648"),
        ("int", "int[](3, 5, 8)[2] * vec3(0).length()", "%int 24"),
        ("float", "dot(vec2(1, 2), vec2(3, 4)) + determinant(mat2(2))", "%float 15"),
        ("uint", "floatBitsToUint(1.0)", "%uint 1065353216"),
        ("int", "ivec3(mat2(1, 2, 37, 4)).z", "%int 37"),
        ("double", "0.1", "%double 0.1000000000000000"),
    ] {
        let listing = compute(&format!("shared {ty} result; const {ty} value = {expression};"), "result = value;");
        assert_has(&listing, &[&format!("OpConstant {wanted}")]);
    }
}

#[test]
fn specialization_constants_stay_open() {
    let listing = compute(
        "layout(local_size_x_id = 3) in; layout(constant_id = 7) const int N = 4; shared float a[N * 2];",
        "a[gl_WorkGroupSize.x] = float(a.length());",
    );
    assert_has(&listing, &["SpecId 3", "%N SpecId 7", "OpSpecConstantOp %int IMul", "LocalSizeId"]);
}

#[test]
fn the_right_of_a_logical_operator_runs_only_if_needed() {
    let listing = compute("shared int n; bool f() { return ++n > 1; }", "bool b = n > 0 && f();");
    assert!(listing.find("OpBranchConditional").unwrap() < listing.find("OpFunctionCall").unwrap());
}

#[test]
fn a_structure_is_copied_between_layouts() {
    let text = "#version 450\nstruct S { bool b; float f[2]; };
        layout(binding = 0) uniform U { S from; }; layout(binding = 1) buffer B { S to; };
        void main() { S local = from; to = local; }";
    assert_has(&listing("a.comp", text, &Options::default()), &["ArrayStride 16", "ArrayStride 4", "OpINotEqual"]);
}

#[test]
fn precise_reaches_back_to_what_feeds_it() {
    let listing = compute("shared float a, b, c, d;", "float p = a * b; precise float s = p + c; d = s - a;");
    assert_eq!(listing.matches("NoContraction").count(), 2);
}

#[test]
fn essl_precisions_become_relaxed_precision() {
    let text = "#version 310 es\nprecision mediump float;
        layout(location = 0) in highp vec4 exact; layout(location = 0) out vec4 rough;
        void main() { rough = exact; }";
    let listing = listing("a.frag", text, &Options::default());
    assert!(listing.contains("%rough RelaxedPrecision") && !listing.contains("%exact RelaxedPrecision"));
}

#[test]
fn only_code_that_is_reached_makes_a_texture_a_depth_image() {
    let text = "#version 450\nlayout(binding = 0) uniform texture2D t; layout(binding = 1) uniform samplerShadow s;
        float compare() { return texture(sampler2DShadow(t, s), vec3(0)); }
        layout(binding = 2) uniform sampler plain;
        float sample_() { return texture(sampler2D(t, plain), vec2(0)).x; }";
    for (call, wanted) in [("compare", "2D 1 0 0"), ("sample_", "2D 0 0 0")] {
        let text = format!("{text}\nvoid main() {{ gl_FragDepth = {call}(); }}");
        let listing = listing("a.frag", &text, &Options::default());
        assert_eq!((listing.matches("OpTypeImage").count(), listing.contains(wanted)), (1, true), "{listing}");
    }
}

#[test]
fn transform_feedback_gets_its_stride() {
    let text =
        "#version 450\nlayout(location = 0, xfb_buffer = 1, xfb_offset = 8) out vec3 v;\nvoid main() { v = vec3(0); }";
    assert_has(&listing("a.vert", text, &Options::default()), &["%v XfbBuffer 1", "%v XfbStride 20", "%v Offset 8"]);
}

#[test]
fn opengl_keeps_loose_uniforms_and_counters() {
    let text = "#version 450\nlayout(location = 2) uniform vec4 u; layout(binding = 0) uniform atomic_uint n;
        void main() { gl_Position = u * float(atomicCounterIncrement(n) + gl_VertexID); }";
    let options = Options { client: Client::OpenGl, ..Options::default() };
    assert_has(&listing("a.vert", text, &options), &["%u Location 2", "OpAtomicIIncrement", "BuiltIn VertexId"]);
}

#[test]
fn the_classic_stages_get_their_modes() {
    for (name, text, wanted) in [
        (
            "a.tesc",
            "layout(vertices = 3) out; void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; barrier(); }",
            "OutputVertices 3",
        ),
        ("a.tese", "layout(quads, cw) in; void main() { gl_Position = gl_TessCoord.xyzz; }", "VertexOrderCw"),
        (
            "a.geom",
            "layout(lines) in; layout(points, max_vertices = 2) out; void main() { gl_Layer = gl_in.length(); EmitVertex(); }",
            "InputLines",
        ),
        ("a.frag", "layout(depth_less) out float gl_FragDepth; void main() { gl_FragDepth = 0.5; }", "DepthLess"),
    ] {
        assert_has(&listing(name, &format!("#version 450\n{text}"), &Options::default()), &[wanted]);
    }
}

#[test]
fn a_table_of_literals_holds_what_its_expressions_would() {
    let constants = |one: &str| {
        let text = format!(
            "#version 450\nconst int I = 1; layout(location = 0) out vec4 o; layout(location = 0) flat in int k;
            const mat2 M = mat2(-{one}, 2u, -0.0, -2.5e1f); const uint U[] = {{ -{one}, 0xFFu, 3 }}; const ivec2 V = ivec2(-{one}, -1.9);
            void main() {{ o = vec4(M[k], U[k], V[k]); }}"
        );
        let listing = listing("a.frag", &text, &Options::default());
        listing.lines().filter(|line| line.contains("OpConstant")).map(str::to_owned).collect::<Vec<_>>().join("\n")
    };
    assert_eq!(constants("1"), constants("I"));
    assert_has(&constants("1"), &["%float -1", "%float -0", "%float -25", "%uint 4294967295", "%int -1"]);
}

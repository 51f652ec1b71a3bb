use crate::*;

fn errors(name: &str, text: &str) -> Vec<String> {
    let output = compile(&[(name, text)], &Options::default());
    assert!(output.modules.is_empty(), "{text}");
    errors_of(&output)
}

#[test]
fn all_errors_come_in_one_run_without_echoes() {
    let text = "#version 450
        void main() {
            float a = missing + 1.0;
            float b = missing * a;
            int c = ;
            vec2 d = vec2(a, b).q;
        }";
    let lines: Vec<_> = errors("a.vert", text).iter().map(|it| it.split(':').next().unwrap().to_owned()).collect();
    assert_eq!(lines, ["3", "5", "6"]);
}

#[test]
fn essl_needs_a_default_precision_for_float() {
    assert_has(&errors("a.frag", "#version 310 es\nvoid main() { float f; }")[0], &["no default precision"]);
}

#[test]
fn old_versions_are_checked_without_making_a_module() {
    let options = Options { client: Client::None, ..Options::default() };
    let check = |text| errors_of(&compile(&[("a.vert", text)], &options));
    assert_eq!(
        check("#version 110\nattribute vec4 p;\nvoid main() { gl_Position = gl_ModelViewMatrix * p; }"),
        [""; 0]
    );
    assert_has(&check("#version 110\nvoid main() { int i = 1 << 2; }")[0], &["not available in GLSL 110"]);
}

#[test]
fn resource_limits_can_be_configured() {
    let mut options = Options::default();
    options.resources.configure("MaxComputeWorkGroupSizeX 16").unwrap();
    let output = compile(&[("a.comp", "#version 450\nlayout(local_size_x = 32) in;\nvoid main() {}")], &options);
    assert_has(&errors_of(&output)[0], &["MaxComputeWorkGroupSizeX = 16"]);
}

#[test]
fn a_configuration_can_limit_loops_and_indices() {
    for (limit, allowed, refused) in [
        ("whileLoops", "do {} while (n < 1);", "while (n < 1) {}"),
        ("doWhileLoops", "while (n < 1) {}", "do {} while (n < 1);"),
        ("nonInductiveForLoops", "for (float f = 0.0; f != 2.0; f += 0.5) n++;", "for (int i = 0; i < n; i++) {}"),
        ("nonInductiveForLoops", "for (int i = 2; i > 0; --i) v[i];", "for (int i = 0; i < 2; i++) i += n;"),
        ("generalVariableIndexing", "for (int i = 0; i < 2; i++) v[2 * i] = u[n];", "v[n] = 1.0;"),
        ("generalUniformIndexing", "v[n] = u[1];", "v.x = u[n];"),
    ] {
        let mut options = Options { client: Client::None, ..Options::default() };
        options.resources.configure(&format!("{limit} 0")).unwrap();
        let errors = |body| {
            let text = format!("#version 120\nint n; vec4 v; uniform vec4 u;\nvoid main() {{ {body} }}");
            errors_of(&compile(&[("a.frag", &text)], &options)).concat()
        };
        assert_eq!(errors(allowed), "");
        assert_has(&errors(refused), &[&format!("3: with {limit} = 0")]);
    }
}

#[test]
fn a_call_must_have_the_types_of_an_overload_that_is_specified() {
    let is_accepted = |call: &str| {
        let text = format!(
            "#version 450
            #extension GL_ARB_sparse_texture2 : enable
            #extension GL_AMD_gpu_shader_half_float_fetch : enable
            #extension GL_EXT_shader_explicit_arithmetic_types : enable
            layout(binding = 0) uniform sampler1D line;
            layout(binding = 1) uniform sampler2D map;
            layout(binding = 2) uniform f16sampler2DShadow depths;
            layout(location = 0) in float16_t shade;
            void main() {{ vec4 texel; {call}; }}"
        );
        !compile(&[("a.frag", &text)], &Options::default()).modules.is_empty()
    };
    for (specified, other) in [
        ("sparseTextureARB(map, vec2(0), texel)", "sparseTextureARB(line, 0.0, texel)"),
        ("textureLod(depths, f16vec2(0), 0.5, 1.0hf)", "textureLod(depths, f16vec2(0), 0.5, 1.0)"),
        ("interpolateAtOffset(shade, f16vec2(0))", "interpolateAtOffset(shade, vec2(0))"),
    ] {
        assert_eq!([specified, other].map(is_accepted), [true, false], "{specified}");
    }
}

#[test]
fn an_overload_that_needs_two_extensions_names_the_missing_one() {
    let text = "#version 450
        #extension GL_AMD_texture_gather_bias_lod : enable
        layout(binding = 0) uniform sampler2D map;
        void main() { vec4 texels; sparseTextureGatherLodAMD(map, vec2(0), 1.0, texels); }";
    let output = compile(&[("a.frag", text)], &Options::default());
    assert_has(&format!("{:?}", output.diagnostics), &["add `#extension GL_ARB_sparse_texture2 : enable`"]);
}

#[test]
fn bit_fields_of_64_bits_belong_to_long_vectors() {
    let text = with_extensions("ARB_gpu_shader_int64", "void main() { u64vec2 x; x = bitfieldReverse(x); }");
    let output = compile(&[("a.comp", &text)], &Options::default());
    assert_has(&format!("{:?}", output.diagnostics), &["add `#extension GL_EXT_long_vector : enable`"]);
}

/// The warnings of a compute shader that has `text` before its `main`.
fn warnings(text: &str) -> Vec<String> {
    let text = format!("#version 460\n#extension GL_EXT_buffer_reference : require\n{text}\nvoid main() {{}}");
    let output = crate::compile(&[("a.comp", &text)], &crate::recent());
    assert_eq!(output.modules.len(), 1);
    output.diagnostics.iter().map(|it| it.message.clone()).collect()
}

#[test]
fn a_comment_that_swallows_code_is_warned_of() {
    assert_eq!(warnings("// C:\\\n  const int lost = 1;"), ["this `\\` makes the next line part of the comment"]);
    assert_eq!(warnings("// a drawing \\\n   //  \\\r\n\r\nconst int kept = 1;"), [""; 0]);
}

#[test]
fn an_alignment_that_a_forward_declaration_drops_is_warned_of() {
    let node = |early: &str| {
        format!("layout(buffer_reference{early}) buffer Node; layout(buffer_reference) buffer Node {{ int i; }};")
    };
    assert_eq!(warnings(&node("")), [""; 0]);
    let expected = "`buffer_reference_align` is ignored here; give it where the block is defined";
    assert_eq!(warnings(&node(", buffer_reference_align = 4")), [expected]);
}

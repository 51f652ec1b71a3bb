//! What debuggers and profilers read.

use shadewright_glsl::DebugInfo;

use crate::*;

fn with_debug_info(debug_info: DebugInfo) -> Options {
    Options { debug_info, ..recent() }
}

#[test]
fn each_expression_has_its_own_line() {
    let text = "#version 450\nlayout(binding = 0) buffer Data { float a; };\nvoid main() {
a = sin(a) +
    cos(a) *
    max(
        tan(a),
        a);\n}";
    let (listing, mut line) = (listing("a.comp", text, &with_debug_info(DebugInfo::Lines)), "");
    let mut located = Vec::new();
    for words in listing.lines().map(|it| it.split_whitespace().collect::<Vec<_>>()) {
        match words[..] {
            ["OpLine", _, number, _] => line = number,
            [_, "=", "OpExtInst", _, _, name, ..]
            | [_, "=", name @ ("OpFAdd" | "OpFMul"), ..]
            | [name @ "OpStore", ..] => located.push(format!("{name} {line}")),
            _ => {}
        }
    }
    assert_eq!(located, ["Sin 4", "Cos 5", "Tan 7", "FMax 6", "OpFMul 5", "OpFAdd 4", "OpStore 4"]);
}

#[test]
fn references_constants_and_handles_are_described() {
    let text = "layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; };
layout(constant_id = 0) const int STEPS = 3;
const float GAIN = 0.5;
layout(binding = 0) uniform sampler2D map;
layout(push_constant) uniform Push { Node first; };
void main() {}";
    let options = Options { command_line: "-V a.comp".to_owned(), ..with_debug_info(DebugInfo::NonSemantic) };
    let listing = listing("a.comp", &with_extensions("EXT_buffer_reference", text), &options);
    let kinds = [
        "OpString",
        "DebugTypePointer",
        "DebugTypeComposite",
        "DebugInfoNone",
        "DebugGlobalVariable",
        "DebugEntryPoint",
    ];
    insta::assert_snapshot!(lines_with(&listing, &kinds).replace("OpExtInst %void ", ""), @r#"
    %1 = OpString "a.comp"
    %13 = OpString "STEPS"
    %14 = OpString "int"
    %22 = OpString "GAIN"
    %23 = OpString "float"
    %32 = OpString "map"
    %33 = OpString "sampler2D"
    %34 = OpString "@sampler2D"
    %44 = OpString ""
    %45 = OpString "Push"
    %46 = OpString "first"
    %47 = OpString "Node"
    %48 = OpString "next"
    %49 = OpString "@Node"
    %62 = OpString "main"
    %66 = OpString "Shadewright 0.1.0"
    %67 = OpString "-V a.comp"
    %19 = %3 DebugGlobalVariable %13 %16 %4 %uint_5 %uint_0 %10 %13 %STEPS %uint_8
    %27 = %3 DebugGlobalVariable %22 %25 %4 %uint_6 %uint_0 %10 %22 %float_0_5 %uint_8
    %36 = %3 DebugInfoNone
    %37 = %3 DebugTypeComposite %33 %uint_1 %4 %uint_7 %uint_0 %10 %34 %36 %uint_3
    %38 = %3 DebugGlobalVariable %32 %37 %4 %uint_7 %uint_0 %10 %32 %map %uint_8
    %50 = %3 DebugTypeComposite %47 %uint_1 %4 %uint_8 %uint_0 %10 %49 %36 %uint_3
    %52 = %3 DebugTypePointer %50 %uint_5349 %uint_0
    %54 = %3 DebugTypeComposite %47 %uint_1 %4 %uint_4 %uint_0 %10 %47 %uint_0 %uint_3 %53
    %55 = %3 DebugTypePointer %54 %uint_5349 %uint_0
    %57 = %3 DebugTypeComposite %45 %uint_1 %4 %uint_8 %uint_0 %10 %45 %uint_0 %uint_3 %56
    %58 = %3 DebugGlobalVariable %44 %57 %4 %uint_8 %uint_0 %10 %44 %_ %uint_8
    %68 = %3 DebugEntryPoint %65 %10 %66 %67
    "#);
}

#[test]
fn line_directives_do_not_lead_outside_the_embedded_text() {
    for directive in ["#line 0", "#line 9000"] {
        let text = format!("#version 450\nshared int n;\n{directive}\nvoid main() {{ n++; }}");
        let listing = listing("a.comp", &text, &with_debug_info(DebugInfo::NonSemanticWithSource));
        assert!(lines_with(&listing, &["DebugLine"]).lines().all(|it| it.contains("%uint_4 %uint_4")), "{listing}");
    }
}

#[test]
fn the_options_are_recorded_so_that_the_source_can_be_compiled_again() {
    let mut options = Options { auto_bindings: true, ..with_debug_info(DebugInfo::Lines) };
    options.define("LEVEL", "1 + 2");
    options.undefine("FAST");
    let recorded = |options: &Options| {
        lines_with(&listing("a.comp", "#version 450\nvoid main() {}", options), &["OpModuleProcessed", "#"])
    };
    insta::assert_snapshot!(recorded(&options), @r##"
    OpSource GLSL 450 %1 "#version 450
    OpModuleProcessed "define-macro LEVEL=1 + 2"
    OpModuleProcessed "undef-macro FAST"
    OpModuleProcessed "auto-map-bindings"
    OpModuleProcessed "client vulkan100"
    OpModuleProcessed "target-env spirv1.6"
    OpModuleProcessed "entry-point main"
    "##);
    insta::assert_snapshot!(recorded(&Options { spirv_version: Version::V1_0, ..options }), @r#"
    OpSource GLSL 450 %1 "// OpModuleProcessed define-macro LEVEL=1 + 2
    // OpModuleProcessed undef-macro FAST
    // OpModuleProcessed auto-map-bindings
    // OpModuleProcessed client vulkan100
    // OpModuleProcessed target-env spirv1.0
    // OpModuleProcessed entry-point main
    #line 1
    #version 450
    "#);
}

#[test]
fn a_constant_leaves_no_line_before_the_first_function() {
    let text = "#version 450
        layout(constant_id = 0) const int A = 1;
        const int B = A + 1;
        layout(binding = 0) buffer Data { int n; };
        void main() { n = B; }";
    let options = Options { debug_info: shadewright_glsl::DebugInfo::NonSemanticWithSource, ..recent() };
    assert_eq!(lines_with(&listing("a.comp", text, &options), &["OpLine"]), "");
}

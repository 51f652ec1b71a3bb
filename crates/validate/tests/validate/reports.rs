use super::*;

#[test]
fn a_report_has_the_rule_the_instruction_and_the_source_line() {
    let text = changed(&[
        (
            "OpName %main",
            "%file = OpString \"a.frag\" OpSource GLSL 450 %file \"void main() {\n  color = uv;\n}\" OpName %main",
        ),
        ("OpStore %color %scaled", "OpLine %file 2 0 OpStore %color %half"),
    ]);
    assert_eq!(
        verdict(&text, &vulkan()).unwrap_err().to_string(),
        "OpStore: %color points to a %v4float, but %float_0_5 is a %float\n  OpStore %color %float_0_5\n  --> a.frag:2\n  2 | color = uv;"
    );
}

#[test]
fn only_vulkan_reports_have_a_vuid() {
    let text = changed(&[("%float 2\n", "%float 5\n")]);
    assert_eq!(verdict(&text, &vulkan()).unwrap_err().vuid(), Some("VUID-StandaloneSpirv-None-12295"));
    assert_eq!(verdict(&text, &Options::default()).unwrap_err().vuid(), None);
}

//! `spirv-val`.

use crate::sandbox::Sandbox;

const LIBRARY: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 %a = OpTypeInt 32 0 %s = OpTypeStruct %a %a";

fn sandbox() -> Sandbox {
    let sandbox =
        Sandbox::new(&[("m/good.spvasm", LIBRARY), ("m/deep/bad.spvasm", &format!("{LIBRARY} %b = OpTypeInt 32 0"))]);
    sandbox.ok("assemble m/good.spvasm --target-env spv1.0");
    sandbox.ok("assemble m/deep/bad.spvasm");
    sandbox
}

#[test]
fn a_valid_module_passes_in_silence() {
    let run = sandbox().run("spirv-val m/good.spv");
    assert_eq!((run.status, run.text() + &run.stderr), (0, String::new()));
}

#[test]
fn a_fault_is_shown_with_its_instruction() {
    assert_eq!(
        sandbox().fails("spirv-val m/deep/bad.spv"),
        "error: line 6: OpTypeInt: %uint_0 repeats an earlier type; only aggregates and pointers may\n  %uint_0 = OpTypeInt 32 0\n"
    );
}

#[test]
fn flags_set_the_environment_and_the_limits() {
    let sandbox = sandbox();
    assert!(sandbox.fails("spirv-val --target-env vulkan1.0 m/good.spv").contains("no Linkage capability"));
    assert!(sandbox.fails("spirv-val --max-struct-members 1 m/good.spv").contains("limit of 1"));
    assert!(sandbox.fails("spirv-val --image-descriptor-layout 8 m/good.spv").contains("invalid value '8'"));
}

#[test]
fn a_folder_is_searched_for_modules() {
    let report = sandbox().fails("spirv-val m");
    assert!(report.contains("bad.spv") && !report.contains("good.spv"), "{report}");
}

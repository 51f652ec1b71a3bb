//! `optimize`, `link`, `spirv-opt` and `spirv-link`.

use crate::sandbox::Sandbox;

const SHADER: &str = "@id(4) override scale = 2; @group(0) @binding(0) var<storage, read_write> v: array<i32, 2>;
    fn scaled(x: i32) -> i32 { return x * scale; }
    @compute @workgroup_size(1) fn main() { var x = 3; v[0] = scaled(x); }";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(&[
        ("a.wgsl", SHADER),
        ("flags", "# a comment\n--strip-debug\n  --inline-entry-points-exhaustive"),
    ]);
    sandbox.ok("compile a.wgsl -o a.spv");
    sandbox
}

fn listing(sandbox: &Sandbox, line: &str) -> String {
    sandbox.ok(&format!("{line} a.spv -o b.spv"));
    sandbox.ok("disassemble b.spv")
}

#[test]
fn both_names_optimise_alike() {
    let sandbox = sandbox();
    let ours = listing(&sandbox, "optimize");
    assert!(!ours.contains("OpFunctionCall") && ours.contains("SpecId 4"));
    assert_eq!(listing(&sandbox, "spirv-opt -O --validate-after-all"), ours);
    sandbox.ok("spirv-opt -Os a.spv -o a.spv");
    assert_eq!(sandbox.read("a.spv"), sandbox.read("b.spv"));
}

#[test]
fn specialization_constants_are_set_and_frozen() {
    let sandbox = sandbox();
    let frozen = listing(&sandbox, "optimize --spec-constant 4=7 --freeze-spec-constants");
    assert!(frozen.contains("%int_21") && !frozen.contains("SpecId"));
    assert_eq!(listing(&sandbox, "spirv-opt --set-spec-const-default-value 4:7 --freeze-spec-const -O"), frozen);
}

#[test]
fn passes_are_chosen_by_name_or_refused_by_name() {
    let sandbox = sandbox();
    let chosen = listing(&sandbox, "spirv-opt -Oconfig=flags --scalar-replacement=100");
    assert!(
        !chosen.contains("OpFunctionCall")
            && !chosen.contains("OpName")
            && chosen.contains("OpVariable %_ptr_Function")
    );
    assert!(
        sandbox
            .fails("spirv-opt --convert-to-untyped a.spv -o b.spv")
            .contains("'--convert-to-untyped' is not supported")
    );
    assert!(sandbox.fails("spirv-opt --loop-fusionn a.spv -o b.spv").contains("--loop-fusionn"));
    assert!(sandbox.fails("spirv-opt -O a.spv").contains("-o"));
}

#[test]
fn passes_run_in_the_order_given_under_both_names() {
    let sandbox = sandbox();
    let moved = listing(&sandbox, "spirv-opt --switch-descriptorset=0:1 --switch-descriptorset 1:2");
    assert!(moved.contains("DescriptorSet 2"));
    assert_eq!(listing(&sandbox, "optimize --pass switch-descriptorset=0:1 --pass switch-descriptorset=1:2"), moved);
    assert!(
        listing(&sandbox, "spirv-opt --switch-descriptorset=1:2 --switch-descriptorset=0:1")
            .contains("DescriptorSet 1")
    );
    assert!(sandbox.fails("spirv-opt --switch-descriptorset=1 a.spv -o b.spv").contains("takes FROM:TO"));
}

#[test]
fn help_lists_every_pass() {
    let sandbox = sandbox();
    let (old, new) = (sandbox.ok("spirv-opt -h"), sandbox.ok("optimize --help"));
    for pass in shadewright::opt::PASSES {
        assert!(old.contains(&format!("--{}", pass.name)) && new.contains(pass.name), "{}", pass.name);
    }
}

#[test]
fn watching_the_passes_does_not_change_the_result() {
    let sandbox = sandbox();
    let watched = listing(&sandbox, "spirv-opt --print-all --time-report --merge-return -O");
    assert_eq!(listing(&sandbox, "spirv-opt --merge-return -O"), watched);
}

#[test]
fn spirv_remap_writes_to_a_folder_or_to_files() {
    let sandbox = Sandbox::new(&[("a.wgsl", SHADER), ("out/kept", "")]);
    sandbox.ok("compile a.wgsl -o a.spv");
    sandbox.ok("spirv-opt --canonicalize-ids --strip-debug a.spv -o b.spv");
    sandbox.ok("spirv-remap --map all --strip-all --input a.spv --output out");
    sandbox.ok("spirv-remap -i a.spv -o c.spv -s --map types,names");
    assert_eq!([sandbox.read("out/a.spv"), sandbox.read("c.spv")], [sandbox.read("b.spv"), sandbox.read("b.spv")]);
    assert!(sandbox.fails("spirv-remap -i a.spv b.spv -o c.spv").contains("a file for each input"));
}

#[test]
fn an_invalid_module_leaves_the_output_alone() {
    let sandbox =
        Sandbox::new(&[("bad.spvasm", "OpCapability Shader OpMemoryModel Logical GLSL450"), ("out.spv", "earlier")]);
    sandbox.ok("assemble bad.spvasm -o bad.spv");
    for command in ["optimize", "spirv-opt -O", "link"] {
        assert!(sandbox.fails(&format!("{command} bad.spv -o out.spv")).contains("bad.spv"));
        assert_eq!(sandbox.text("out.spv"), "earlier");
    }
    sandbox.ok("spirv-opt --skip-validation -O bad.spv -o out.spv");
}

#[test]
fn without_validation_broken_control_flow_is_still_refused() {
    // The outer loop goes round by way of the inner one's continue target.
    let listing = r#"OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450
        OpDecorate %f LinkageAttributes "f" Export %bool = OpTypeBool %fn = OpTypeFunction %bool %bool
        %pointer = OpTypePointer Function %bool
        %f = OpFunction %bool None %fn %a = OpFunctionParameter %bool %start = OpLabel
        %call = OpFunctionCall %bool %g %a OpReturnValue %call OpFunctionEnd
        %g = OpFunction %bool None %fn %b = OpFunctionParameter %bool
        %entry = OpLabel %v = OpVariable %pointer Function OpBranch %outer
        %outer = OpLabel OpLoopMerge %end %again None OpBranchConditional %b %inner %end
        %inner = OpLabel OpLoopMerge %after %next None OpBranchConditional %b %body %after
        %body = OpLabel OpSelectionMerge %rest None OpBranchConditional %b %leave %rest
        %leave = OpLabel OpReturnValue %b %rest = OpLabel OpBranch %next
        %next = OpLabel %old = OpLoad %bool %v %new = OpLogicalNot %bool %old OpStore %v %new OpBranch %inner
        %after = OpLabel OpStore %v %b OpBranch %again %again = OpLabel OpBranchConditional %b %end %next
        %end = OpLabel %result = OpLoad %bool %v OpReturnValue %result OpFunctionEnd"#;
    let sandbox = Sandbox::new(&[("bad.spvasm", listing)]);
    sandbox.ok("assemble bad.spvasm -o bad.spv");
    assert!(sandbox.fails("spirv-opt --skip-validation -O bad.spv -o out.spv").contains("the module is invalid"));
}

#[test]
fn modules_are_linked() {
    let sandbox = sandbox();
    sandbox.write("b.wgsl", "@fragment fn paint() {}");
    sandbox.ok("compile b.wgsl -o b.spv");
    sandbox.ok("spirv-link --verify-ids a.spv b.spv");
    sandbox.ok("link a.spv b.spv -o ours.spv");
    assert_eq!(sandbox.ok("disassemble out.spv").matches("OpEntryPoint").count(), 2);
    assert_eq!(sandbox.read("ours.spv"), sandbox.read("out.spv"));
    assert!(sandbox.fails("spirv-link a.spv a.spv").contains("`main` is defined twice"));
}

#[test]
fn a_loop_that_never_returns_to_its_header_does_not_hang_the_passes() {
    let listing = r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %f "main"
        %void = OpTypeVoid %bool = OpTypeBool %a = OpSpecConstantTrue %bool %fn = OpTypeFunction %void
        %pointer = OpTypePointer Function %bool %f = OpFunction %void None %fn
        %start = OpLabel %v = OpVariable %pointer Function OpLoopMerge %end %next None OpBranch %top
        %top = OpLabel OpBranch %test %test = OpLabel OpBranchConditional %a %body %end
        %body = OpLabel OpBranch %next %next = OpLabel OpBranch %top
        %end = OpLabel %b = OpLoad %bool %v OpReturn OpFunctionEnd"#;
    let sandbox = Sandbox::new(&[("bad.spvasm", listing)]);
    sandbox.ok("assemble bad.spvasm -o bad.spv");
    assert!(sandbox.fails("spirv-opt --skip-validation -O bad.spv -o out.spv").contains("the module is invalid"));
}

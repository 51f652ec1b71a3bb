use super::*;

#[test]
fn control_flow_is_structured() {
    each_is_refused(&[
        ("OpSelectionMerge %after None", "", "needs an OpSelectionMerge"),
        ("OpLoopMerge %done %continue None", "", "is not a loop header"),
        ("OpSelectionMerge %after", "OpSelectionMerge %done", "merge block of two headers"),
        ("0 %first 1 %second", "1 %second 0 %first", "must come just before it"),
        ("OpBranch %after ;", "OpBranch %entry ;", "nothing may branch to it"),
        ("OpLoopMerge %done %continue None", "OpLoopMerge %done %continue None OpNop", "must follow at once"),
    ]);
}

#[test]
fn a_case_may_break_from_or_continue_the_loop_around_it() {
    accepts(&changed(&[("OpBranch %after ;", "OpBranch %done ;")]), &vulkan());
    accepts(&changed(&[("OpBranch %after ;", "OpBranch %continue ;")]), &vulkan());
}

#[test]
fn an_inner_loop_cannot_leave_an_outer_one() {
    let inner = "OpLoopMerge %out %again None OpBranchConditional %more %done %again %again = OpLabel OpBranch %second %out = OpLabel OpBranch %after ;";
    refuses(&changed(&[("OpBranch %after ;", inner)]), &vulkan(), "not a structured exit");
    accepts(&changed(&[("OpBranch %after ;", &inner.replace("%done", "%out"))]), &vulkan());
}

#[test]
fn definitions_dominate_their_uses() {
    each_is_refused(&[
        ("%texel %x", "%texel %root", "does not dominate"),
        ("Sqrt %argument", "Sqrt %x", "does not dominate"),
        ("%zero %entry %next", "%next %entry %next", "does not dominate"),
        ("%next %continue", "%next %body", "does not branch to this block"),
        (" %next %continue", "", "2 predecessors, but 1 are named"),
    ]);
}

#[test]
fn a_shader_cannot_recurse() {
    each_is_refused(&[("OpExtInst %float %glsl Sqrt", "OpFunctionCall %float %helper", "None-04634")]);
}

#[test]
fn deep_nesting_needs_no_stack() {
    let depth = 20_000;
    let open = (0..depth)
        .map(|n| format!("OpSelectionMerge %m{n} None OpBranchConditional %more %t{n} %m{n} %t{n} = OpLabel "));
    let nest: String = open.chain((0..depth).rev().map(|n| format!("OpBranch %m{n} %m{n} = OpLabel "))).collect();
    let text = changed(&[("OpStore %color %scaled", &nest)]);
    let check = move || {
        let mut options = vulkan();
        refuses(&text, &options, "deeper than the limit of 1023");
        options.limits.control_flow_depth = u32::MAX;
        accepts(&text, &options);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn code_can_be_validated_without_its_interface() {
    let code = |text: &str| shadewright_validate::validate_code(&words(text, TargetEnv::VULKAN_1_1), &vulkan());
    assert!(code(&changed(&[("OpDecorate %uv Location 0", "")])).is_ok());
    assert!(
        code(&changed(&[("OpSelectionMerge %after None", "")])).unwrap_err().message().contains("OpSelectionMerge")
    );
}

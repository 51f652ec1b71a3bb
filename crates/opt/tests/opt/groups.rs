//! Decoration groups, and non-semantic instructions that name what is not a value.

use shadewright_opt::{Options, link};

use crate::{Listing, assembled, with};

fn module(annotations: &str, declarations: &str, body: &str, trailer: &str) -> Vec<u32> {
    let words = assembled(&format!(
        r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info" %set = OpExtInstImport "NonSemantic.Mine"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        {annotations} %void = OpTypeVoid %fn = OpTypeFunction %void %int = OpTypeInt 32 1
        %zero = OpConstant %int 0 {declarations}
        %main = OpFunction %void None %fn %entry = OpLabel {body} OpReturn OpFunctionEnd {trailer}"#
    ));
    Listing::of(&words);
    words
}

#[test]
fn a_group_counts_for_its_targets_and_stays_a_group() {
    let words = module(
        "OpDecorate %first DescriptorSet 0 OpDecorate %first Binding 3 %first = OpDecorationGroup
        OpDecorate %second Offset 0 OpDecorate %second Volatile %second = OpDecorationGroup
        OpGroupDecorate %first %data %unused OpGroupMemberDecorate %second %block 0 OpDecorate %block Block",
        "%block = OpTypeStruct %int %whole = OpTypePointer StorageBuffer %block %part = OpTypePointer StorageBuffer %int
        %data = OpVariable %whole StorageBuffer %unused = OpVariable %whole StorageBuffer",
        "%member = OpAccessChain %part %data %zero %a = OpLoad %int %member %b = OpLoad %int %member",
        "",
    );
    let counts = [("OpLoad", 2), ("OpVariable", 1), ("OpGroupDecorate", 2), ("OpGroupMemberDecorate", 2)];
    with(&words, &Options::performance()).has(&counts);
    with(&words, &Options { flatten_decorations: true, ..Options::performance() }).has(&[
        ("OpDecorationGroup", 0),
        ("OpMemberDecorate", 2),
        ("Binding 3", 1),
    ]);
}

#[test]
fn what_only_a_group_may_apply_stays_valid() {
    let annotations = "OpDecorate %group RowMajor %group = OpDecorationGroup OpGroupDecorate %group %int %zero";
    let words = module(annotations, "", "%note = OpExtInst %void %set 1 %zero", "");
    for options in [Options::default(), Options { strip_debug: true, ..Options::performance() }] {
        with(&words, &options).has(&[("RowMajor", 1)]);
    }
}

#[test]
fn a_non_semantic_instruction_may_name_anything() {
    let words = module(
        "%group = OpDecorationGroup",
        "%early = OpExtInst %void %set 1 %group",
        "%sum = OpIAdd %int %zero %zero %call = OpFunctionCall %void %other OpBranch %next %next = OpLabel
        %inside = OpExtInst %void %set 2 %group %entry %next %call %early %main",
        "%other = OpFunction %void None %fn %only = OpLabel OpReturn OpFunctionEnd
        %late = OpExtInst %void %set 3 %sum %only %other",
    );
    for options in [Options::default(), Options { strip_debug: true, ..Options::performance() }] {
        with(&words, &options).has(&[("OpExtInst", 3)]);
    }
    let library = assembled("OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450");
    Listing::of(&link(&[&library, &words, &library], &Default::default()).unwrap()).has(&[("OpExtInst", 3)]);
}

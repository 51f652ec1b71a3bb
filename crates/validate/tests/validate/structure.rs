use super::*;

#[test]
fn sections_come_in_order() {
    each_is_refused(&[
        ("OpMemoryModel Logical GLSL450", "", "OpMemoryModel must come before"),
        ("%void =", "OpName %void \"late\" %void =", "belongs with the Names"),
        ("%entry = OpLabel", "", "must be in a block"),
        ("OpReturnValue %result", "", "no terminator"),
        ("OpStore %sum %root", "%late = OpVariable %local Function", "must open the function's first block"),
    ]);
}

#[test]
fn ids_are_defined_once_and_before_use() {
    each_is_refused(&[
        ("%one = OpConstant", "%zero = OpConstant", "defined more than once"),
        ("%position 0", "%scaled 0", "not defined before this use"),
        ("OpName %color", "OpName %nothing", "is never defined"),
        ("%texel %x", "%texel %float", "%float is a type"),
        ("%texel %x", "%texel %helper", "not defined before"),
    ]);
}

#[test]
fn capabilities_and_versions_gate_what_a_module_uses() {
    each_is_refused(&[
        ("%void =", "%long = OpTypeInt 64 0 %void =", "needs the Int64 capability"),
        ("OpStore %sum %root", "OpEmitVertex", "needs the Geometry capability"),
        ("OpCapability Shader", "OpCapability Shader OpCapability Kernel", "vulkan1.1 has no Kernel capability"),
    ]);
    refuses(SHADER, &Options::new(TargetEnv::VULKAN_1_0), "needs SPIR-V 1.3 or the extension");
    refuses(SHADER, &Options::new("opencl2.2".parse().unwrap()), "has no Shader capability");
    let error = validate(&words(SHADER, TargetEnv::VULKAN_1_1), &Options::new(TargetEnv::VULKAN_1_0)).unwrap_err();
    assert_eq!(error.message(), "the module is SPIR-V 1.3, but vulkan1.0 takes at most 1.0");
}

#[test]
fn limits_can_be_set() {
    let mut options = vulkan();
    options.limits.struct_members = 2;
    refuses(SHADER, &options, "3 members are over the limit of 2");
}

#[test]
fn types_nest_only_so_deep() {
    let arrays: String = (0..100_000).map(|n| format!("%t{} = OpTypeArray %t{n} %one ", n + 1)).collect();
    refuses(
        &changed(&[("%coord =", &format!("%t0 = OpTypeVector %uint 2 {arrays} %coord ="))]),
        &vulkan(),
        "levels of nesting",
    );
}

const LIBRARY: &str = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 %int = OpTypeInt 32 1";

#[test]
fn an_array_may_have_no_elements_until_it_is_specialized() {
    let text = |constant| format!("{LIBRARY} %n = {constant} %int 0 %array = OpTypeArray %int %n");
    accepts(&text("OpSpecConstant"), &Options::default());
    refuses(&text("OpConstant"), &Options::default(), "must be at least 1");
}

#[test]
fn a_tensor_load_may_name_only_a_function_before_it_is_defined() {
    let text = format!(
        "{LIBRARY} %void = OpTypeVoid %fn = OpTypeFunction %void %any = OpUndef %int
         %f = OpFunction %void None %fn %entry = OpLabel
         %matrix = OpCooperativeMatrixLoadTensorNV %int %any %any %any None TensorView %view
         %view = OpUndef %int OpReturn OpFunctionEnd"
    );
    refuses(&text, &Options::default(), "is not defined before this use");
}

#[test]
fn words_that_no_listing_can_spell_are_refused() {
    use shadewright_spirv::{MAGIC, Op};
    let message = |version: u32, bound: u32, rest: &[u32]| {
        let capabilities = [Op::Capability.word(2), 1, Op::Capability.word(2), 5];
        let head = [&[MAGIC, version, 0, bound, 0][..], &capabilities, &[Op::MemoryModel.word(3), 0, 1]].concat();
        validate(&[&head, rest].concat(), &Options::default()).unwrap_err().to_string()
    };
    let bfloat = [Op::TypeFloat.word(4), 1, 32, 0];
    let messages = [
        message(0x0002_0000, 1, &[]),
        message(0x0001_0000, 2, &[Op(0xFFF0).word(1)]),
        message(0x0001_0000, 2, &[Op::TypeVoid.word(2), 0]),
        message(0x0001_0000, 2, &[Op::TypeVoid.word(2), 2]),
    ];
    insta::assert_snapshot!(messages.join("\n"), @r"
    0x20000 is not a version of SPIR-V
    65520: unknown opcode 65520
       ...
    OpTypeVoid: 0 is not an id
      %0 = OpTypeVoid ...
    OpTypeVoid: %void is not below the header's bound of 2
      %void = OpTypeVoid
    ");

    let text = "OpCapability Shader OpCapability Linkage OpCapability BFloat16TypeKHR OpExtension \"SPV_KHR_bfloat16\"
        OpMemoryModel Logical GLSL450";
    let module = [&words(text, TargetEnv::UNIVERSAL)[..], &bfloat].concat();
    let module = [&module[..3], &[2], &module[4..]].concat();
    insta::assert_snapshot!(validate(&module, &Options::default()).unwrap_err(), @r"
    OpTypeFloat: BFloat16KHR does not have 32 bits
      %bfloat16 = OpTypeFloat 32 BFloat16KHR
    ");
}

#[test]
fn each_entry_point_answers_for_the_functions_that_it_shares() {
    let module = |second_stage: &str, last: &str| {
        let function = |name: &str, body: &str| {
            format!("%{name} = OpFunction %void None %action\n%{name}_start = OpLabel\n{body}\nOpFunctionEnd\n")
        };
        let caller = |name: &str, callee: &str| {
            function(name, &format!("%{name}_call = OpFunctionCall %void %{callee}\nOpReturn"))
        };
        let mode = if second_stage == "Fragment" { "OpExecutionMode %second OriginUpperLeft" } else { "" };
        format!(
            "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint Fragment %first \"first\"
            OpEntryPoint {second_stage} %second \"second\"\nOpExecutionMode %first OriginUpperLeft\n{mode}
            %void = OpTypeVoid\n%action = OpTypeFunction %void\n{}",
            [
                caller("first", "shared"),
                caller("second", "own"),
                caller("own", "shared"),
                caller("shared", "last"),
                function("last", last)
            ]
            .concat()
        )
    };
    accepts(&module("Fragment", "OpKill"), &vulkan());
    accepts(&module("Vertex", "OpReturn"), &vulkan());
    refuses(&module("Vertex", "OpKill"), &vulkan(), "is only for");
    refuses(&module("Vertex", "%again = OpFunctionCall %void %shared\nOpReturn"), &vulkan(), "calls itself");
}

#[test]
fn a_group_may_repeat_a_decoration_but_not_contradict_it() {
    let module = |set: u32| {
        format!(
            "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450
            OpDecorate %group DescriptorSet {set}\n%group = OpDecorationGroup
            OpGroupDecorate %group %filter\nOpGroupDecorate %group %filter\nOpDecorate %filter DescriptorSet 1
            %sampler = OpTypeSampler\n%pointer = OpTypePointer UniformConstant %sampler
            %filter = OpVariable %pointer UniformConstant"
        )
    };
    let universal = Options::new(TargetEnv::UNIVERSAL);
    accepts(&module(1), &universal);
    refuses(&module(2), &universal, "more than once");
}

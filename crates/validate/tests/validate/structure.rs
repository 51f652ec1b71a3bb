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

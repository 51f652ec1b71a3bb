//! Rules of extensions that the common shader cannot reach. Each test has a small module of its own.

use shadewright_spirv::TargetEnv;
use shadewright_validate::Options;

use crate::{accepts, refuses};

/// `head` has everything up to the types. The module is valid until `from` becomes `to`.
#[track_caller]
fn breaks(head: &str, declarations: &str, body: &str, (from, to): (&str, &str), expected: &str) {
    let text = format!(
        "OpCapability Shader {head}
        %void = OpTypeVoid %fn = OpTypeFunction %void %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
        %zero = OpConstant %uint 0 %one = OpConstant %uint 1 {declarations}
        %main = OpFunction %void None %fn %entry = OpLabel {body} OpReturn OpFunctionEnd"
    );
    let options = Options::new(TargetEnv::VULKAN_1_2);
    accepts(&text, &options);
    refuses(&text.replace(from, to), &options, expected);
}

#[test]
fn a_module_has_one_kind_of_mesh_shader() {
    let head = r#"OpCapability MeshShadingEXT OpCapability MeshShadingNV OpExtension "SPV_EXT_mesh_shader"
        OpExtension "SPV_NV_mesh_shader" OpMemoryModel Logical GLSL450 OpEntryPoint TaskEXT %main "a"
        OpEntryPoint TaskEXT %main "b" OpExecutionMode %main LocalSize 1 1 1"#;
    breaks(head, "", "", (r#"TaskEXT %main "b""#, r#"TaskNV %main "b""#), "MeshEXT-07102");
}

#[test]
fn maximal_reconvergence_rules_out_repacking() {
    let head = r#"OpCapability RayTracingKHR OpExtension "SPV_KHR_ray_tracing"
        OpExtension "SPV_KHR_maximal_reconvergence" OpMemoryModel Logical GLSL450
        OpEntryPoint RayGenerationKHR %main "a" %v OpName %v "v""#;
    let declarations = "%p = OpTypePointer CallableDataKHR %uint %v = OpVariable %p CallableDataKHR";
    breaks(
        head,
        declarations,
        "OpExecuteCallableKHR %zero %v",
        (r#"OpName %v "v""#, "OpExecutionMode %main MaximallyReconvergesKHR"),
        "MaximallyReconvergesKHR-09565",
    );
}

#[test]
fn member_offsets_are_for_transform_feedback() {
    let head = r#"OpCapability TransformFeedback OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "a" %v
        OpDecorate %v Location 0 OpMemberDecorate %S 0 Offset 0"#;
    let declarations = "%S = OpTypeStruct %uint %p = OpTypePointer Output %S %v = OpVariable %p Output";
    breaks(head, declarations, "", ("Output", "Input"), "Offset-12509");
    breaks(head, declarations, "", ("TransformFeedback", "Shader"), "Offset-04716");
}

#[test]
fn untyped_pointers_to_descriptors_need_a_heap() {
    let head = r#"OpCapability UntypedPointersKHR OpExtension "SPV_KHR_untyped_pointers"
        OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "a""#;
    let declarations = "%p = OpTypeUntypedPointerKHR Uniform";
    breaks(head, declarations, "", ("Uniform", "UniformConstant"), "DescriptorHeapEXT");
    breaks(head, declarations, "", ("Uniform", "Image"), "DescriptorHeapEXT");
}

#[test]
fn only_integer_texels_are_extended() {
    let head = r#"OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main "a""#;
    let declarations = "%v4 = OpTypeVector %float 4 %I = OpTypeImage %float 2D 0 0 0 1 Unknown %i = OpUndef %I
        %v2 = OpTypeVector %uint 2 %at = OpUndef %v2";
    breaks(head, declarations, "%t = OpImageFetch %v4 %i %at None", ("%at None", "%at SignExtend"), "integer texel");
    breaks(head, declarations, "%t = OpImageFetch %v4 %i %at None", ("%at None", "%at ZeroExtend"), "integer texel");
}

#[test]
fn a_reorder_hint_comes_with_its_bits() {
    let head = r#"OpCapability RayTracingKHR OpCapability ShaderInvocationReorderNV
        OpExtension "SPV_KHR_ray_tracing" OpExtension "SPV_NV_shader_invocation_reorder"
        OpMemoryModel Logical GLSL450 OpEntryPoint RayGenerationKHR %main "a" %v"#;
    let declarations = "%H = OpTypeHitObjectNV %p = OpTypePointer Private %H %v = OpVariable %p Private";
    breaks(head, declarations, "OpReorderThreadWithHitObjectNV %v %zero %zero", ("%zero %zero", "%zero"), "Hint");
}

#[test]
fn constant_data_has_no_stride() {
    let head = r#"OpCapability ConstantDataKHR OpExtension "SPV_KHR_constant_data" OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "a" OpName %A "A""#;
    let declarations = "%A = OpTypeArray %uint %one %d = OpConstantDataKHR %A 7";
    breaks(head, declarations, "", (r#"OpName %A "A""#, "OpDecorate %A ArrayStride 4"), "ArrayStride");
}

#[test]
fn interleaved_layouts_need_their_capability() {
    let head = r#"OpCapability VulkanMemoryModel OpCapability CooperativeMatrixKHR
        OpCapability CooperativeMatrixLayoutsARM OpExtension "SPV_KHR_cooperative_matrix"
        OpExtension "SPV_ARM_cooperative_matrix_layouts" OpMemoryModel Logical Vulkan
        OpEntryPoint GLCompute %main "a" %v OpExecutionMode %main LocalSize 32 1 1"#;
    let declarations = "%s = OpConstant %uint 3 %n = OpConstant %uint 16 %L = OpConstant %uint 4202
        %M = OpTypeCooperativeMatrixKHR %float %s %n %n %zero %p = OpTypePointer Workgroup %float
        %v = OpVariable %p Workgroup";
    breaks(
        head,
        declarations,
        "%m = OpCooperativeMatrixLoadKHR %M %v %L %one",
        ("CooperativeMatrixLayoutsARM", "Shader"),
        "CooperativeMatrixLayoutsARM",
    );
}

#[test]
fn a_transposed_accumulator_is_a_matrix_b() {
    let head = r#"OpCapability VulkanMemoryModel OpCapability CooperativeMatrixKHR
        OpCapability CooperativeMatrixConversionsNV OpExtension "SPV_KHR_cooperative_matrix"
        OpExtension "SPV_NV_cooperative_matrix2" OpMemoryModel Logical Vulkan
        OpEntryPoint GLCompute %main "a" OpExecutionMode %main LocalSize 32 1 1"#;
    let declarations = "%s = OpConstant %uint 3 %n = OpConstant %uint 16 %two = OpConstant %uint 2
        %B = OpTypeCooperativeMatrixKHR %float %s %n %n %one
        %C = OpTypeCooperativeMatrixKHR %float %s %n %n %two %c = OpUndef %C";
    breaks(
        head,
        declarations,
        "%m = OpCooperativeMatrixTransposeNV %B %c",
        ("%n %n %one", "%n %n %zero"),
        "into a MatrixB",
    );
}

#[test]
fn a_block_from_an_nv_task_shader_has_offsets() {
    let head = r#"OpCapability MeshShadingNV OpExtension "SPV_NV_mesh_shader" OpMemoryModel Logical GLSL450
        OpEntryPoint TaskNV %main "a" %v OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %S Block OpMemberDecorate %S 0 PerTaskNV OpMemberDecorate %S 0 Offset 0"#;
    let declarations = "%S = OpTypeStruct %uint %p = OpTypePointer Output %S %v = OpVariable %p Output";
    breaks(head, declarations, "", ("PerTaskNV", "Location 0"), "Offset-04716");
}

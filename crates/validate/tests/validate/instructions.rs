use super::*;

#[test]
fn operands_fit_their_signature() {
    each_is_refused(&[
        (
            "OpIAdd %uint %i %one",
            "OpIAdd %uint %i %half",
            "Operand 2 %float_0_5 must be a scalar or vector or cooperative matrix of integer type",
        ),
        ("%texel %x", "%place %x", "must have type %v4float"),
        ("OpULessThan %bool", "OpULessThan %uint", "the result type must be a scalar or vector of boolean type"),
        ("Sqrt %argument", "SAbs %argument", "of integer type"),
        ("%position 0", "%position 4", "index 4 is out of bounds"),
        ("%helper %x", "%helper %x %x", "takes 1 arguments, not 2"),
    ]);
}

#[test]
fn types_are_declared_once_and_well_formed() {
    each_is_refused(&[
        ("%vec2 =", "%again = OpTypeFloat 32 %vec2 =", "repeats an earlier type"),
        ("%float 2\n", "%float 5\n", "None-12295"),
        ("%uint %vec4 %floats", "%floats %uint %vec4", "OpTypeRuntimeArray-04680"),
        ("OpTypeInt 32 0", "OpTypeInt 32 2", "Signedness must be 0 or 1"),
    ]);
}

#[test]
fn memory_is_accessed_as_it_is_typed() {
    each_is_refused(&[
        ("OpLoad %vec2 %uv", "OpLoad %vec4 %uv", "points to a %v2float"),
        ("OpStore %color", "OpStore %coord", "read-only"),
        ("%buffer %zero", "%buffer %one", "the indexes select a %v4float"),
        ("OpStore %sum %root", "OpStore %sum %root Aligned 3", "power of two"),
        ("OpStore %sum %root", "%either = OpSelect %local %more %sum %sum", "VariablePointers"),
    ]);
}

#[test]
fn atomics_have_a_scope_and_semantics_that_vulkan_knows() {
    each_is_refused(&[
        ("%counter %one %zero", "%counter %zero %zero", "None-04638"),
        ("%counter %one %zero", "%counter %one %half", "32-bit integer"),
    ]);
    let text = changed(&[
        ("%half =", "%acquire = OpConstant %uint 2 %half ="),
        ("%counter %one %zero", "%counter %one %acquire"),
    ]);
    refuses(&text, &vulkan(), "MemorySemantics-10870");
    accepts(&text, &Options::new("spv1.3".parse().unwrap()));
}

#[test]
fn image_operands_fit_the_instruction_and_the_image() {
    each_is_refused(&[
        ("Bias %half", "Lod %half", "Lod does not apply"),
        ("%handle %place", "%handle %x", "needs 2 components"),
        ("2D 0 0 0 1", "2D 0 0 1 1", "a multisampled image cannot be sampled"),
        ("1 Unknown", "1 R32ui", "Image-04965"),
    ]);
}

#[test]
fn a_decoration_fits_its_target_and_appears_once() {
    each_is_refused(&[
        ("OpDecorate %uv", "OpDecorate %buffer Binding 0 OpDecorate %uv", "decorated with Binding more than once"),
        ("OpDecorate %uv", "OpDecorate %float Flat OpDecorate %uv", "must be a variable or a pointer parameter"),
        (
            "OpDecorate %uv",
            "OpDecorate %g Binding 3 %g = OpDecorationGroup OpGroupDecorate %g %buffer OpDecorate %uv",
            "more than once",
        ),
        ("%Block 2 Offset", "%Block 3 Offset", "has 3 members"),
    ]);
}

#[test]
fn a_kernel_is_valid_for_opencl() {
    let kernel = r#"OpCapability Addresses OpCapability Kernel %cl = OpExtInstImport "OpenCL.std" OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %main "main" %void = OpTypeVoid %float = OpTypeFloat 32 %fn = OpTypeFunction %void %float
        %main = OpFunction %void None %fn %x = OpFunctionParameter %float %entry = OpLabel
        %y = OpExtInst %float %cl cbrt %x OpReturn OpFunctionEnd"#;
    let options = Options::new("opencl2.0".parse().unwrap());
    accepts(kernel, &options);
    refuses(&kernel.replace("cbrt", "popcount"), &options, "of integer type");
    refuses(&kernel.replace("Physical32", "Logical"), &options, "Physical32 or Physical64");
}

#[test]
fn the_factors_of_a_cooperative_product_have_their_uses() {
    let product = r#"OpCapability Shader OpCapability VulkanMemoryModel OpCapability CooperativeMatrixKHR
        OpExtension "SPV_KHR_cooperative_matrix" OpMemoryModel Logical Vulkan
        OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 32 1 1
        %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %uint = OpTypeInt 32 0
        %subgroup = OpConstant %uint 3 %n = OpConstant %uint 16
        %left = OpConstant %uint 0 %right = OpConstant %uint 1 %sum = OpConstant %uint 2
        %A = OpTypeCooperativeMatrixKHR %float %subgroup %n %n %left %a = OpUndef %A
        %B = OpTypeCooperativeMatrixKHR %float %subgroup %n %n %right %b = OpUndef %B
        %C = OpTypeCooperativeMatrixKHR %float %subgroup %n %n %sum %c = OpUndef %C
        %main = OpFunction %void None %fn %entry = OpLabel
        %d = OpCooperativeMatrixMulAddKHR %C %a %b %c OpReturn OpFunctionEnd"#;
    let options = Options::new(TargetEnv::VULKAN_1_2);
    accepts(product, &options);
    refuses(&product.replace("%C %a %b", "%C %b %a"), &options, "the uses must be");
    refuses(&product.replace("%right = OpConstant", "%right = OpSpecConstant"), &options, "the uses must be");
}

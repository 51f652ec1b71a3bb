//! The vertex shaders that a job or a script does not have to write.

use shadewright_asm::{AssembleOptions, assemble};
use shadewright_spirv::TargetEnv;

fn vertex_shader(interface: &str, decorations: &str, declarations: &str, body: &str) -> Vec<u32> {
    let text = format!(
        "OpCapability Shader
         OpMemoryModel Logical GLSL450
         OpEntryPoint Vertex %main \"main\" %position {interface}
         OpDecorate %position BuiltIn Position
         {decorations}
         %void = OpTypeVoid
         %signature = OpTypeFunction %void
         %float1 = OpTypeFloat 32
         %float4 = OpTypeVector %float1 4
         %out_float4 = OpTypePointer Output %float4
         %position = OpVariable %out_float4 Output
         {declarations}
         %main = OpFunction %void None %signature
         %entry = OpLabel
         {body}
         OpReturn
         OpFunctionEnd"
    );
    let options = AssembleOptions { target_env: Some(TargetEnv::VULKAN_1_0), ..AssembleOptions::default() };
    assemble(&text, &options).expect("the built-in shaders are well formed")
}

/// Takes its position from location 0.
pub fn passthrough() -> Vec<u32> {
    vertex_shader(
        "%given",
        "OpDecorate %given Location 0",
        "%in_float4 = OpTypePointer Input %float4  %given = OpVariable %in_float4 Input",
        "%value = OpLoad %float4 %given  OpStore %position %value",
    )
}

/// One triangle that covers the target. Location 0 gets the first `components` of (u, v, 0, 1).
pub fn full_screen(components: usize) -> Vec<u32> {
    let picks = &" 0 1 2 3"[..2 * components];
    let narrow = if components == 1 {
        "OpCompositeExtract %float1 %uv".into()
    } else {
        format!("OpVectorShuffle %float{components} %uv %uv")
    };
    vertex_shader(
        "%index %out",
        "OpDecorate %index BuiltIn VertexIndex  OpDecorate %out Location 0",
        &format!(
            "%float2 = OpTypeVector %float1 2  %float3 = OpTypeVector %float1 3  %bool = OpTypeBool  %int = OpTypeInt 32 1
             %in_int = OpTypePointer Input %int  %index = OpVariable %in_int Input
             %out_type = OpTypePointer Output %float{components}  %out = OpVariable %out_type Output
             %first = OpConstant %int 1  %second = OpConstant %int 2
             %zero = OpConstant %float1 0  %one = OpConstant %float1 1  %two = OpConstant %float1 2
             %corner = OpConstantComposite %float4 %one %one %zero %one"
        ),
        &format!(
            "%vertex = OpLoad %int %index
             %is_right = OpIEqual %bool %vertex %first  %u = OpSelect %float1 %is_right %two %zero
             %is_below = OpIEqual %bool %vertex %second  %v = OpSelect %float1 %is_below %two %zero
             %uv = OpCompositeConstruct %float4 %u %v %zero %one
             %doubled = OpVectorTimesScalar %float4 %uv %two  %clip = OpFSub %float4 %doubled %corner
             OpStore %position %clip
             %narrow = {narrow}{picks}
             OpStore %out %narrow"
        ),
    )
}

//! Modules that are made to be translated.

use crate::*;

fn for_back_end(text: &str) -> String {
    listing_with(text, &Options { for_back_end: true, ..Options::default() })
}

#[test]
fn a_uniform_structure_is_its_own_block_with_its_declared_members() {
    let top = "struct Camera { rotation: mat2x2f, weights: array<f32, 3>, zoom: f32 }
        @group(0) @binding(1) var<uniform> camera: Camera;";
    let text = for_back_end(&kernel(top, "v[0] = i32(camera.rotation[1].x + camera.weights[id.x]);"));
    insta::assert_snapshot!(lines_with(&text, &["Camera", "ArrayStride", "_block"]), @r#"
    OpName %array_i32_block "array_i32_block"
    OpMemberName %array_i32_block 0 "inner"
    OpName %Camera "Camera"
    OpMemberName %Camera 0 "rotation"
    OpMemberName %Camera 1 "weights"
    OpMemberName %Camera 2 "zoom"
    OpDecorate %_runtimearr_int ArrayStride 4
    OpMemberDecorate %array_i32_block 0 Offset 0
    OpDecorate %array_i32_block Block
    OpDecorate %_arr_float_uint_3 ArrayStride 4
    OpMemberDecorate %Camera 0 Offset 0
    OpMemberDecorate %Camera 0 ColMajor
    OpMemberDecorate %Camera 0 MatrixStride 8
    OpMemberDecorate %Camera 1 Offset 16
    OpMemberDecorate %Camera 2 Offset 28
    OpDecorate %Camera Block
    %array_i32_block = OpTypeStruct %_runtimearr_int
    %_ptr_StorageBuffer_array_i32_block = OpTypePointer StorageBuffer %array_i32_block
    %v = OpVariable %_ptr_StorageBuffer_array_i32_block StorageBuffer
    %Camera = OpTypeStruct %mat2v2float %_arr_float_uint_3 %float
    %_ptr_Uniform_Camera = OpTypePointer Uniform %Camera
    %camera = OpVariable %_ptr_Uniform_Camera Uniform
    "#);
}

#[test]
fn stages_follow_wgsls_rules_alone() {
    let text = for_back_end(
        "enable f16; struct Corner { @builtin(position) at: vec4f, @location(0) shade: vec2h }
        @vertex fn place() -> Corner { return Corner(); }
        @fragment fn paint(corner: Corner) -> @location(0) vec2h { if corner.at.x > 9 { discard; } return corner.shade; }",
    );
    shows(
        &text,
        &["OpDemoteToHelperInvocation", "!OpKill", "!PointSize", "!OpFConvert", "Output %v2half", "Input %v2half"],
    );
}

#[test]
fn guards_are_functions_and_only_where_something_can_go_wrong() {
    let body =
        "v[0] = v[1] / v[2] + v[3] / v[4] + v[5] % 3 + v[6] / 2 + i32(f32(id.x % id.y)) + vec2i(vec2f(id.xy)).x;";
    let text =
        for_back_end(&kernel("override n = 4u; var<workgroup> w: array<f32, 8 / n>;", &format!("{body} w[0] = 1;")));
    insta::assert_snapshot!(lines_with(&text, &["OpFunction ", "OpFunctionCall", "Div "]), @r"
    %23 = OpSpecConstantOp %uint UDiv %uint_8 %22
    %div_i32 = OpFunction %int None %62
    %74 = OpSDiv %int %dividend %73
    %rem_i32 = OpFunction %int None %62
    %106 = OpSDiv %int %dividend_0 %105
    %rem_u32 = OpFunction %uint None %122
    %f32_to_i32 = OpFunction %int None %132
    %vec2_f32_to_vec2_i32 = OpFunction %v2int None %147
    %main = OpFunction %void None %5
    %75 = OpFunctionCall %int %div_i32 %54 %60
    %88 = OpFunctionCall %int %div_i32 %81 %87
    %109 = OpFunctionCall %int %rem_i32 %95 %int_3
    %117 = OpSDiv %int %116 %int_2
    %129 = OpFunctionCall %uint %rem_u32 %119 %120
    %139 = OpFunctionCall %int %f32_to_i32 %130
    %154 = OpFunctionCall %v2int %vec2_f32_to_vec2_i32 %144
    ");
}

#[test]
fn every_declaration_has_a_name_of_its_own() {
    let top = "const LIGHTS = 4; const STEPS = array(1, 2); override base = 2; override twice = base * 2;
        fn add(total: ptr<function, i32>, part: ptr<storage, i32, read_write>, times: i32) { *total += *part * times; }";
    let body = "var sum = 4; let copy = sum; let same = copy; let one = 1; let halves = modf(f32(same));
        add(&sum, &v[STEPS[id.x]], LIGHTS); v[one] = sum + twice + i32(halves.whole);";
    let text = for_back_end(&kernel(top, body));
    insta::assert_snapshot!(lines_with(&text, &["Name", "OpConstant %int 4", "OpCopyObject"]), @r#"
    OpName %base "base"
    OpName %twice "twice"
    OpName %main "main"
    OpName %id "id"
    OpName %sum "sum"
    OpName %copy "copy"
    OpName %same "same"
    OpName %one "one"
    OpName %modf_result_f32 "modf_result_f32"
    OpMemberName %modf_result_f32 0 "fract"
    OpMemberName %modf_result_f32 1 "whole"
    OpName %halves "halves"
    OpName %array_i32_block "array_i32_block"
    OpMemberName %array_i32_block 0 "inner"
    OpName %v "v"
    OpName %STEPS "STEPS"
    OpName %LIGHTS "LIGHTS"
    OpName %f32_to_i32 "f32_to_i32"
    OpName %value "value"
    OpName %add "add"
    OpName %total "total"
    OpName %part_index "part_index"
    OpName %times "times"
    %int_4 = OpConstant %int 4
    %LIGHTS = OpConstant %int 4
    %same = OpCopyObject %int %copy
    %one = OpCopyObject %int %int_1
    "#);
}

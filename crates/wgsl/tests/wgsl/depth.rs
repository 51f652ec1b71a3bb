//! The clamp of `frag_depth`.

use crate::*;

const PLAIN: &str = "@fragment fn main(@location(0) z: f32) -> @builtin(frag_depth) f32 { return z; }";
const WITH_DATA: &str = "struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
    var<immediate> tint: vec4f; var<immediate> placement: mat4x4f;
    @vertex fn corner() -> @builtin(position) vec4f { return placement[0]; }
    @fragment fn main(@location(0) z: f32) -> Out { return Out(tint, z); }";

fn at(offset: u32) -> Options<'static> {
    Options { depth_range_offset: Some(offset), ..Options::default() }
}

#[test]
fn the_range_is_zero_to_one_by_default() {
    insta::assert_snapshot!(lines_with(&listing(PLAIN), &["OpLoad", "Clamp", "OpStore"]), @r"
    %8 = OpLoad %float %z
    %14 = OpExtInst %float %13 NClamp %8 %float_0 %float_1
    OpStore %result %14
    ");
}

#[test]
fn the_range_can_be_in_push_constants() {
    let text = listing_with(PLAIN, &at(8));
    insta::assert_snapshot!(lines_with(&text, &["Offset", "PushConstant", "OpLoad", "Clamp", "OpStore"]), @r"
    OpMemberDecorate %_struct_11 0 Offset 8
    OpMemberDecorate %_struct_11 1 Offset 12
    %_ptr_PushConstant__struct_11 = OpTypePointer PushConstant %_struct_11
    %depth_range = OpVariable %_ptr_PushConstant__struct_11 PushConstant
    %_ptr_PushConstant_float = OpTypePointer PushConstant %float
    %8 = OpLoad %float %z
    %17 = OpAccessChain %_ptr_PushConstant_float %depth_range %int_0
    %18 = OpLoad %float %17
    %20 = OpAccessChain %_ptr_PushConstant_float %depth_range %int_1
    %21 = OpLoad %float %20
    %23 = OpExtInst %float %22 NClamp %8 %18 %21
    OpStore %result %23
    ");
}

#[test]
fn the_range_joins_the_block_of_the_entry_points_own_immediate_data() {
    let text = listing_with(WITH_DATA, &at(16));
    insta::assert_snapshot!(lines_with(&text, &["Offset", "_depth\"", "OpAccessChain"]), @r#"
    OpMemberName %_struct_28 1 "min_depth"
    OpMemberName %_struct_28 2 "max_depth"
    OpMemberDecorate %_struct_12 0 Offset 0
    OpMemberDecorate %_struct_28 0 Offset 0
    OpMemberDecorate %_struct_28 1 Offset 16
    OpMemberDecorate %_struct_28 2 Offset 20
    %18 = OpAccessChain %_ptr_PushConstant_v4float %placement %int_0 %int_0
    %31 = OpAccessChain %_ptr_PushConstant_v4float %tint %int_0
    %39 = OpAccessChain %_ptr_PushConstant_float %tint %int_1
    %42 = OpAccessChain %_ptr_PushConstant_float %tint %int_2
    "#);
    listing_with(WITH_DATA, &Options { for_back_end: true, ..at(16) });
}

#[test]
fn a_range_that_cannot_be_placed_is_refused() {
    insta::assert_snapshot!(attempt(WITH_DATA, &at(12)).short(), @"test.wgsl:2:20: error: the depth range at byte 12 of the push constants lies inside `tint`, which has 16 bytes");
    insta::assert_snapshot!(attempt(PLAIN, &at(6)).short(), @"error: the depth range's offset must be a multiple of 4 below 2^31, not 6");
}

//! The passes that change what a host sees.

use shadewright_glsl::Stage;

use crate::named::{after, refusal, sequence, shader};
use crate::with;

fn fragment(source: &str) -> Vec<u32> {
    shader(
        Stage::Fragment,
        &format!("layout(location = 0) in vec2 uv; layout(location = 0) out vec4 colour;\n{source}"),
    )
}

#[test]
fn a_combined_sampler_is_parted_through_arrays_and_calls() {
    let words = fragment(
        "layout(binding = 1) uniform sampler2D maps[2]; layout(binding = 2) uniform Tint { vec4 tint; };
        vec4 look(sampler2D map) { return texture(map, uv) / vec2(textureSize(map, 0)).x; }
        void main() { colour = look(maps[1]) * tint; }",
    );
    after("split-combined-image-sampler, resolve-binding-conflicts", &words).has(&[
        ("OpDecorate %maps_image Binding 1", 1),
        ("OpDecorate %maps_sampler Binding 2", 1),
        ("Binding 3", 1),
        ("OpFunctionParameter", 2),
    ]);
}

#[test]
fn an_image_and_a_sampler_at_one_binding_are_combined() {
    let source = |binding: u32| {
        fragment(&format!(
            "layout(binding = {binding}) uniform texture2D map; layout(binding = 0) uniform sampler smoothly;
            void main() {{ colour = texture(sampler2D(map, smoothly), uv); }}"
        ))
    };
    after("convert-to-sampled-image=0:0", &source(0)).has(&[("OpVariable UniformConstant", 1), ("OpSampledImage", 0)]);
    insta::assert_snapshot!(refusal("convert-to-sampled-image=0:0", &source(1)), @"`smoothly` is chosen at run time, or is used with an image at another binding");
}

#[test]
fn copies_of_an_image_and_a_sampler_are_seen_through() {
    let listing = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %map DescriptorSet 0\nOpDecorate %map Binding 0\nOpDecorate %filter DescriptorSet 0\nOpDecorate %filter Binding 0
        %void = OpTypeVoid\n%action = OpTypeFunction %void\n%float = OpTypeFloat 32
        %image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%to_image = OpTypePointer UniformConstant %image
        %sampler = OpTypeSampler\n%to_sampler = OpTypePointer UniformConstant %sampler
        %map = OpVariable %to_image UniformConstant\n%filter = OpVariable %to_sampler UniformConstant
        %main = OpFunction %void None %action\n%entry = OpLabel
        %1 = OpCopyObject %to_image %map\n%2 = OpCopyObject %to_sampler %filter\nOpReturn\nOpFunctionEnd";
    let words = shadewright_asm::assemble(listing, &Default::default()).unwrap();
    with(&words, &sequence("convert-to-sampled-image=0:0"))
        .has(&[("OpVariable UniformConstant", 1), ("OpTypeSampledImage", 1)]);
}

const INDEXED: &str = "layout(binding = 4) uniform sampler2D maps[3]; layout(push_constant) uniform P { int which; };
    void main() { colour = texture(maps[which], uv); }";

#[test]
fn each_used_descriptor_gets_a_binding() {
    let words = fragment(
        "layout(binding = 4) uniform sampler2D maps[3]; layout(binding = 8) uniform Tint { vec4 value; } tints[2];
        void main() { colour = texture(maps[2], uv) * tints[1].value; }",
    );
    after("descriptor-scalar-replacement", &words).has(&[("Binding", 2), ("Binding 6", 1), ("Binding 9", 1)]);
    with(&words, &sequence("descriptor-composite-scalar-replacement")).has(&[("Binding 4", 1), ("Binding 8", 1)]);
    insta::assert_snapshot!(refusal("descriptor-array-scalar-replacement", &fragment(INDEXED)), @"`maps` cannot be split: it is used whole, or with an index that is not a constant within its length");
}

#[test]
fn a_variable_index_becomes_a_switch_over_constant_ones() {
    after("replace-desc-array-access-using-var-index", &fragment(INDEXED))
        .has(&[("OpSwitch", 1), ("OpImageSampleImplicitLod", 3)]);
    with(&fragment(INDEXED), &sequence("replace-desc-array-access-using-var-index, descriptor-scalar-replacement"))
        .has(&[("Binding", 3)]);
}

#[test]
fn nested_arrays_of_descriptors_get_one_dimension() {
    let words = crate::assembled(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1 OpDecorate %all DescriptorSet 0 OpDecorate %all Binding 0
        %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0 %sampler = OpTypeSampler
        %one = OpConstant %uint 1 %two = OpConstant %uint 2 %three = OpConstant %uint 3 %some = OpUndef %uint
        %row = OpTypeArray %sampler %three %grid = OpTypeArray %row %two
        %to_grid = OpTypePointer UniformConstant %grid %to_row = OpTypePointer UniformConstant %row
        %to_one = OpTypePointer UniformConstant %sampler %all = OpVariable %to_grid UniformConstant
        %main = OpFunction %void None %action %entry = OpLabel
        %second = OpAccessChain %to_row %all %one %last = OpAccessChain %to_one %second %two
        %any = OpAccessChain %to_one %all %some %one OpReturn OpFunctionEnd",
    );
    after("legalize-multidim-array", &words).has(&[("OpAccessChain %uint_5", 1), ("OpIMul", 1), ("OpAccessChain", 2)]);
}

#[test]
fn unread_members_go_and_the_others_keep_their_offsets() {
    let words = fragment(
        "struct Light { vec4 spare; vec4 glow; }; layout(binding = 0) uniform Scene { mat4 view; Light light; };
        layout(binding = 1) buffer Kept { vec4 first; vec4 second; };
        void main() { colour = light.glow + second; }",
    );
    after("eliminate-dead-members", &words).has(&[
        ("OpMemberDecorate %Scene 0 Offset 64", 1),
        ("OpMemberDecorate %Light 0 Offset 16", 1),
        ("OpMemberName %Kept", 2),
    ]);
}

#[test]
fn a_structure_is_never_left_empty() {
    let words = fragment("layout(binding = 0) uniform Spare { vec4 first; vec4 second; }; void main() {}");
    with(&words, &sequence("eliminate-dead-members")).has(&[("OpMemberName %Spare", 1)]);
}

#[test]
fn unused_inputs_are_shortened_or_unlisted() {
    let words = shader(
        Stage::Vertex,
        "layout(location = 0) in vec4 rows[4]; layout(location = 4) in vec4 spare; layout(location = 0) out vec4 row;
        void main() { row = rows[1]; }",
    );
    after("eliminate-dead-input-components", &words).has(&[("%rows = OpVariable %_ptr_Input__arr_v4float_uint_2", 1)]);
    after("remove-unused-interface-variables", &words)
        .has(&[("OpEntryPoint %spare", 0), ("OpEntryPoint %rows %row", 1)]);
    with(&words, &sequence("remove-unused-interface-variables, O")).has(&[("%spare", 0)]);
    let mut preserving = sequence("remove-unused-interface-variables, O");
    preserving.preserve_interface = true;
    with(&words, &preserving).has(&[("OpEntryPoint %spare", 1)]);
}

#[test]
fn a_structure_is_packed_by_each_rule() {
    let words = fragment(
        "layout(binding = 0) uniform Mixed { float a; vec3 b; float c; vec2 d; }; void main() { colour.xy = d; }",
    );
    for (rule, [b, d]) in [("std430", [16, 32]), ("hlslCbuffer", [4, 20]), ("scalar", [4, 20])] {
        let packed = shadewright_opt::optimize(&words, &sequence(&format!("struct-packing=Mixed:{rule}"))).unwrap();
        let module = shadewright_ir::Module::read(&packed).unwrap();
        let block = module.global_variables().into_iter().find(|it| it.is_resource()).unwrap().element;
        assert_eq!([1, 3].map(|index| module.members(block)[index].decorations.offset), [Some(b), Some(d)], "{rule}");
    }
    after("struct-packing=Mixed:std140, switch-descriptorset=0:3", &words).has(&[("DescriptorSet 3", 1)]);
    insta::assert_snapshot!(refusal("struct-packing=Other:std140", &words), @"no structure with a layout is called `Other`");
}

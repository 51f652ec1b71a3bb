//! Views of types and instructions.

use shadewright_eval::Scalar;
use shadewright_ir::{Effect, ImageAction, Type};
use shadewright_spirv::{Dim, GroupOperation, StorageClass};

use crate::{named, read};

const SHADER: &str = r#"
    OpName %sample "sample"
    OpName %bias "bias"
    OpName %least "least"
    OpName %depth "depth"
    OpName %offset "offset"
    OpName %texture "texture"
    OpName %exchange "exchange"
    OpName %sum "sum"
    OpName %seven "seven"
    %void = OpTypeVoid
    %action = OpTypeFunction %void
    %float = OpTypeFloat 32
    %long = OpTypeInt 64 1
    %int = OpTypeInt 32 1
    %vec3 = OpTypeVector %float 3
    %ivec2 = OpTypeVector %int 2
    %image = OpTypeImage %float 2D 1 1 0 1 Unknown
    %combined = OpTypeSampledImage %image
    %pointer = OpTypePointer UniformConstant %combined
    %texture = OpVariable %pointer UniformConstant
    %shared = OpTypePointer Workgroup %int
    %counter = OpVariable %shared Workgroup
    %place = OpConstantNull %vec3
    %offset = OpConstantNull %ivec2
    %bias = OpConstant %float 1
    %least = OpConstant %float 2
    %depth = OpConstant %float 3
    %three = OpConstant %int 3
    %seven = OpConstant %int 7
    %selector = OpConstant %long 0
    %main = OpFunction %void None %action
    %entry = OpLabel
    %loaded = OpLoad %combined %texture
    %sample = OpImageSampleDrefImplicitLod %float %loaded %place %depth Bias|ConstOffset|MinLod %bias %offset %least
    %exchange = OpAtomicCompareExchange %int %counter %three %three %three %seven %three
    %sum = OpGroupNonUniformIAdd %int %three InclusiveScan %seven
    OpSelectionMerge %end None
    OpSwitch %selector %end -1 %end 4294967296 %end
    %end = OpLabel
    OpReturn
    OpFunctionEnd"#;

#[test]
fn an_image_type_has_named_fields() {
    let module = read(SHADER);
    let Type::Pointer { class, pointee } = module.type_of(named(&module, "texture")) else { panic!("not a pointer") };
    let image = module.image_type(pointee).unwrap();
    assert_eq!(
        (class, image.dim, module.ty(image.texel)),
        (StorageClass::UniformConstant, Dim::Dim2D, Type::Scalar(Scalar::F32))
    );
    assert!(image.is_depth && image.is_arrayed && !image.is_multisampled && !image.is_storage);
}

#[test]
fn image_operands_are_taken_apart() {
    let module = read(SHADER);
    let (access, id) = (module.image_access(named(&module, "sample")).unwrap(), |name| Some(named(&module, name)));
    assert_eq!((access.action, access.has_implicit_lod, access.lod), (ImageAction::Sample, true, None));
    assert_eq!(
        [access.reference, access.bias, access.offset, access.min_lod],
        ["depth", "bias", "offset", "least"].map(id)
    );
}

#[test]
fn atomics_and_group_instructions_name_their_values() {
    let module = read(SHADER);
    let [exchange, sum, seven] = ["exchange", "sum", "seven"].map(|name| named(&module, name));
    let (atomic, group) = (module.atomic_access(exchange).unwrap(), module.group_instruction(sum));
    assert_eq!((atomic.value, atomic.comparator.and_then(|id| module.bits(id))), (Some(seven), Some(3)));
    assert_eq!((group.operation, group.arguments), (Some(GroupOperation::InclusiveScan), &[seven][..]));
    assert_eq!([module.effect(exchange), module.effect(sum)], [Effect::Impure, Effect::Convergent]);
}

#[test]
fn cases_are_as_wide_as_the_selector() {
    let module = read(SHADER);
    let cases: Vec<u64> = module.case_values(module.functions[0].blocks[0].exit).collect();
    assert_eq!(cases, [u64::MAX, 1 << 32]);
}

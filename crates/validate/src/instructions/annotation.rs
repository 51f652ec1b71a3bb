//! Annotation instructions: which decoration may be put on what.

use rustc_hash::FxHashSet;
use shadewright_spirv::{
    BuiltIn, Capability, Decoration as D, FPFastMathMode, FPRoundingMode, Id, Op, StorageClass as S,
};

use crate::cursor::Cursor;
use crate::decorations::Applied;
use crate::fault::Result;
use crate::opcodes::takes_ids;
use crate::type_set::*;
use crate::types::Contents;

pub fn check(at: &Cursor) -> Result {
    match (at.op(), Applied::by(at.instruction)) {
        (_, Some(applied @ Applied { member: Some(member), .. })) => on_member(at, &applied, member),
        (_, Some(applied)) => on_id(at, &applied),
        (Op::GroupDecorate, _) => {
            at.expect_def(1, Op::DecorationGroup)?;
            let mut seen = FxHashSet::default();
            for &target in at.instruction.words_from(2) {
                ensure!(at, at.op_of(target) != Op::DecorationGroup, "the group %{target} cannot be a target");
                ensure!(at, seen.insert(target), "%{target} is listed twice");
            }
            Ok(())
        }
        (Op::GroupMemberDecorate, _) => {
            at.expect_def(1, Op::DecorationGroup)?;
            at.instruction.words_from(2).chunks(2).try_for_each(|target| has_member(at, target[0], target[1]))
        }
        _ => Ok(()),
    }
}

pub fn has_member(at: &Cursor, id: Id, member: u32) -> Result {
    let ty = at.ty(id);
    ensure!(at, ty.op == Op::TypeStruct, "%{id} must be a structure type");
    ensure!(
        at,
        member < ty.count || at.has(Capability::LongCompositesINTEL),
        "%{id} has {} members, so none is number {member}",
        ty.count
    );
    Ok(())
}

fn is_for_whole_ids(decoration: D) -> bool {
    matches!(
        decoration,
        D::SpecId
            | D::Block
            | D::BufferBlock
            | D::ArrayStride
            | D::GLSLShared
            | D::GLSLPacked
            | D::CPacked
            | D::Aliased
            | D::Constant
            | D::Uniform
            | D::UniformId
            | D::SaturatedConversion
            | D::Index
            | D::Binding
            | D::DescriptorSet
            | D::FuncParamAttr
            | D::FPRoundingMode
            | D::FPFastMathMode
            | D::LinkageAttributes
            | D::NoContraction
            | D::InputAttachmentIndex
            | D::Alignment
            | D::MaxByteOffset
            | D::AlignmentId
            | D::MaxByteOffsetId
            | D::NoSignedWrap
            | D::NoUnsignedWrap
            | D::ArrayStrideIdEXT
            | D::NonUniform
            | D::RestrictPointer
            | D::AliasedPointer
            | D::CounterBuffer
    )
}

fn on_member(at: &Cursor, applied: &Applied, member: u32) -> Result {
    has_member(at, applied.target, member)?;
    let decoration = applied.decoration;

    ensure!(at, !is_for_whole_ids(decoration), "{decoration} cannot decorate a member");
    if at.op() == Op::MemberDecorateIdEXT {
        ensure!(at, decoration == D::OffsetIdEXT, "the decoration must be OffsetIdEXT");
        layout_id(at, applied)?;
    }
    Ok(())
}

/// An offset or a stride that depends on the sizes of descriptors.
fn layout_id(at: &Cursor, applied: &Applied) -> Result {
    let (decoration, target, value) = (applied.decoration, applied.target, applied.value());
    ensure!(at, at.defs.get(value).offset < at.defs.get(target).offset, "%{value} must be defined before %{target}");
    ensure!(at, at.type_of(value).is(I32), "the operand of {decoration} must be {I32}");
    ensure!(
        at,
        at.ty(target).contents.contains(Contents::DESCRIPTOR),
        "{decoration} is only for types that contain descriptors"
    );
    ensure!(at, decoration == D::OffsetIdEXT || at.constant(value) != Some(0), "a stride cannot be zero");
    Ok(())
}

fn on_id(at: &Cursor, applied: &Applied) -> Result {
    let (decoration, target) = (applied.decoration, applied.target);
    let takes_ids = decoration != D::ConditionalINTEL && takes_ids(decoration.row());
    ensure!(
        at,
        takes_ids == (at.op() == Op::DecorateId),
        "OpDecorateId is for the decorations that take ids, and only for those"
    );
    vulkan!(
        at,
        "GLSLShared-04669",
        !matches!(decoration, D::GLSLShared | D::GLSLPacked),
        "Vulkan has no {decoration} layout"
    );
    parameters(at, applied)?;
    if at.op_of(target) == Op::DecorationGroup {
        return Ok(());
    }
    let is_for_members = matches!(decoration, D::RowMajor | D::ColMajor | D::MatrixStride | D::OffsetIdEXT);
    ensure!(at, !is_for_members, "{decoration} can only decorate a member");
    if let Some(kind) = wrong_target(at, applied) {
        fail!(at, "{decoration} decorates %{target}, which must be {kind}");
    }
    storage_class(at, applied)
}

fn parameters(at: &Cursor, applied: &Applied) -> Result {
    let (decoration, target) = (applied.decoration, applied.target);
    match decoration {
        D::FPFastMathMode => {
            ensure!(
                at,
                !at.decorations.has(target, D::NoContraction),
                "%{target} cannot have both FPFastMathMode and NoContraction"
            );
            fast_math_mode(at, FPFastMathMode(applied.value()))?;
        }
        D::FPRoundingMode => {
            let is_allowed = matches!(FPRoundingMode(applied.value()), FPRoundingMode::RTE | FPRoundingMode::RTZ);
            vulkan!(at, "FPRoundingMode-04675", is_allowed, "the rounding mode must be RTE or RTZ");
        }
        D::ArrayStrideIdEXT => {
            ensure!(at, at.ty(target).is_array(), "ArrayStrideIdEXT is for array types, and %{target} is not one");
            layout_id(at, applied)?;
        }
        _ if at.op() == Op::DecorateId => {
            ensure!(at, at.op_of(target) != Op::DecorationGroup, "the target %{target} cannot be a group");
            for &id in applied.parameters {
                ensure!(
                    at,
                    at.defs.get(id).offset < at.defs.get(target).offset,
                    "%{id} must be defined before %{target}"
                );
            }
        }
        _ => {}
    }
    Ok(())
}

pub fn fast_math_mode(at: &Cursor, mode: FPFastMathMode) -> Result {
    let is_complete = !mode.contains(FPFastMathMode::AllowTransform)
        || mode.contains(FPFastMathMode::AllowContract | FPFastMathMode::AllowReassoc);
    ensure!(at, is_complete, "AllowTransform needs AllowContract and AllowReassoc");
    Ok(())
}

/// What the target should have been, if it is not.
fn wrong_target(at: &Cursor, applied: &Applied) -> Option<&'static str> {
    let (target, op, ty) = (applied.target, at.op_of(applied.target), at.ty(applied.target));
    let is_variable = at.is_variable(target);
    let (fits, kind) = match applied.decoration {
        D::SpecId => (
            matches!(op, Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant | Op::SpecConstantDataKHR),
            "a scalar specialization constant",
        ),
        D::Block | D::BufferBlock | D::GLSLShared | D::GLSLPacked | D::CPacked => {
            (op == Op::TypeStruct, "a structure type")
        }
        D::ArrayStride => (ty.is_array() || ty.is_pointer(), "an array or pointer type"),
        D::UTFEncodedKHR => (ty.is_array(), "an array type"),
        D::BuiltIn if BuiltIn(applied.value()) == BuiltIn::WorkgroupSize && at.has(Capability::Shader) => {
            (at.is_constant(target), "a constant")
        }
        D::BuiltIn
        | D::Invariant
        | D::Constant
        | D::Location
        | D::Index
        | D::Binding
        | D::DescriptorSet
        | D::InputAttachmentIndex => (is_variable, "a variable"),
        D::NoPerspective
        | D::Flat
        | D::Patch
        | D::Centroid
        | D::Sample
        | D::Restrict
        | D::Aliased
        | D::Volatile
        | D::Coherent
        | D::NonWritable
        | D::NonReadable
        | D::Stream
        | D::Component
        | D::XfbBuffer
        | D::XfbStride
        | D::PerPrimitiveEXT
        | D::RestrictPointer
        | D::AliasedPointer => {
            let declares =
                is_variable || matches!(op, Op::FunctionParameter | Op::RawAccessChainNV | Op::BufferPointerEXT);
            (declares && at.type_of(target).is_pointer(), "a variable or a pointer parameter")
        }
        D::CooperativeMatrixTransposeEXT => {
            let converts = op.class() == shadewright_spirv::Class::Conversion;
            (converts && at.type_of(target).is_cooperative_matrix(), "a conversion of a cooperative matrix")
        }
        _ => return None,
    };
    (!fits).then_some(kind)
}

fn storage_class(at: &Cursor, applied: &Applied) -> Result {
    let storage = at.type_of(applied.target).storage;
    let (vuid, classes): (_, &[S]) = match applied.decoration {
        D::Location | D::Component => (
            "Location-06672",
            &[
                S::Input,
                S::Output,
                S::RayPayloadKHR,
                S::IncomingRayPayloadKHR,
                S::HitAttributeKHR,
                S::CallableDataKHR,
                S::IncomingCallableDataKHR,
                S::ShaderRecordBufferKHR,
                S::HitObjectAttributeNV,
                S::HitObjectAttributeEXT,
                S::TileImageEXT,
            ],
        ),
        D::Index => ("", &[S::Output]),
        D::Binding | D::DescriptorSet => {
            ("DescriptorSet-06491", &[S::StorageBuffer, S::Uniform, S::UniformConstant, S::TileAttachmentQCOM])
        }
        D::InputAttachmentIndex => ("InputAttachmentIndex-06678", &[S::UniformConstant]),
        D::Flat | D::NoPerspective | D::Centroid | D::Sample => ("Flat-04670", &[S::Input, S::Output]),
        D::PerVertexKHR => ("PerVertexKHR-06777", &[S::Input]),
        _ => return Ok(()),
    };
    vulkan!(
        at,
        vuid,
        storage.is_some_and(|it| classes.contains(&it)),
        "{} decorates %{}, which must be in one of {classes:?}",
        applied.decoration,
        applied.target
    );
    Ok(())
}

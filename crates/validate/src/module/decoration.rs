//! What decorations demand of each other and of their targets, once groups are expanded.

use shadewright_spirv::{
    Capability as C, Decoration as D, ExtInstSet, GlslStd450, Id, LinkageType, MemoryModel, Op, OpenClStd,
    StorageClass as S, Version,
};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::decorations::Applied;
use crate::fault::Result;
use crate::instructions::{ImageType, execution_scope};
use crate::opcodes::{is_from_extension, takes_ids};
use crate::type_set::*;

const EXCLUSIVE: [(D, D); 4] = [
    (D::Block, D::BufferBlock),
    (D::RowMajor, D::ColMajor),
    (D::Restrict, D::Aliased),
    (D::RestrictPointer, D::AliasedPointer),
];

pub fn check(context: &Context) -> Result {
    linkage(context)?;
    context.globals.iter().try_for_each(|&id| resource(&context.at_def(id), id))?;
    let mut previous: Option<&Applied> = None;
    for applied in context.decorations.all() {
        let (at, target, decoration) = (context.at_def(applied.target), applied.target, applied.decoration);
        let place =
            || applied.member.map_or_else(|| format!("%{target}"), |member| format!("member {member} of %{target}"));
        let is_repeated = previous
            .replace(applied)
            .is_some_and(|it| (it.target, it.member, it.decoration) == (target, applied.member, decoration));
        ensure!(
            at,
            !is_repeated || may_repeat(decoration),
            "{} is decorated with {decoration} more than once",
            place()
        );
        if let Some(&(_, other)) = EXCLUSIVE.iter().find(|&&(one, _)| one == decoration) {
            ensure!(
                at,
                context.decorations.find(target, applied.member, other).is_none(),
                "{} cannot be both {decoration} and {other}",
                place()
            );
        }
        let is_replaced =
            matches!(decoration, D::Coherent | D::Volatile) && context.memory_model == MemoryModel::Vulkan;
        ensure!(at, !is_replaced, "{} cannot be {decoration} in the Vulkan memory model", place());
        single(&at, applied)?;
    }
    Ok(())
}

fn may_repeat(decoration: D) -> bool {
    takes_ids(decoration.row()) || matches!(decoration, D::FuncParamAttr | D::UserSemantic)
}

fn linkage(context: &Context) -> Result {
    let linkage = |id| {
        context
            .decorations
            .of(id)
            .iter()
            .find(|it| it.decoration == D::LinkageAttributes)
            .and_then(|it| it.parameters.last())
    };
    let is_imported = |id| linkage(id) == Some(&LinkageType::Import.0);
    for &id in &context.globals {
        ensure!(
            context.at_def(id),
            !is_imported(id) || context.op_of(id) != Op::Variable || context.def(id).get(4).is_none(),
            "%{id} is imported, so it cannot have an initializer"
        );
    }
    for function in &context.functions {
        let (id, at) = (function.id, context.at_def(function.id));
        ensure!(
            at,
            function.blocks.is_empty() == is_imported(id),
            "%{id} must have a body or be imported, and not both"
        );
        ensure!(
            at,
            linkage(id).is_none() || !context.entries.contains_key(&id),
            "%{id} is an entry point, so it cannot have LinkageAttributes"
        );
    }
    Ok(())
}

fn resource(at: &Cursor, id: Id) -> Result {
    let (storage, ty, decorations) = (S(at.word(3)), at.without_array(at.pointee(id)), &at.decorations);

    if storage == S::Workgroup && at.op() == Op::UntypedVariableKHR && at.has(C::WorkgroupMemoryExplicitLayoutKHR) {
        ensure!(
            at,
            decorations.has(ty.id, D::Block) || decorations.has(id, D::BuiltIn),
            "an untyped Workgroup variable must be a Block"
        );
    }
    if ty.op == Op::TypeStruct {
        let (is_block, is_buffer_block) = (decorations.has(ty.id, D::Block), decorations.has(ty.id, D::BufferBlock));
        match storage {
            S::PushConstant | S::StorageBuffer => {
                vulkan!(at, "PushConstant-06675", is_block, "the type of %{id} must be a Block")
            }
            S::Uniform => vulkan!(
                at,
                "Uniform-06676",
                is_block || is_buffer_block,
                "the type of %{id} must be a Block or a BufferBlock"
            ),
            _ => {}
        }
    }
    if matches!(storage, S::Uniform | S::StorageBuffer | S::UniformConstant) {
        let has = |decoration| decorations.has(id, decoration);
        let is_bound = has(D::DescriptorSet) && has(D::Binding) || has(D::BuiltIn);
        vulkan!(at, "UniformConstant-06677", is_bound, "%{id} needs a DescriptorSet and a Binding");
    }
    Ok(())
}

fn single(at: &Cursor, applied: &Applied) -> Result {
    let (target, decoration, op) = (applied.target, applied.decoration, at.op());
    match decoration {
        D::Component => component(at, applied)?,
        _ if applied.member.is_some() => {}
        D::RelaxedPrecision => ensure!(at, !op.is_type(), "RelaxedPrecision cannot decorate the type %{target}"),
        D::NonWritable | D::NonReadable => access(at, applied)?,
        D::Uniform | D::UniformId => {
            ensure!(
                at,
                !matches!(at.type_of(target).op, Op::Nop | Op::TypeVoid),
                "{decoration} decorates %{target}, which is not a value"
            );
            applied.parameters.iter().try_for_each(|&scope| execution_scope(at, scope))?;
        }
        D::NoSignedWrap | D::NoUnsignedWrap => {
            let can_wrap = matches!(
                op,
                Op::IAdd
                    | Op::ISub
                    | Op::IMul
                    | Op::ShiftLeftLogical
                    | Op::SNegate
                    | Op::ExtInst
                    | Op::ExtInstWithForwardRefsKHR
            );
            ensure!(at, can_wrap, "{decoration} decorates %{target}, which cannot wrap");
        }
        D::FPRoundingMode => rounding_mode(at, target)?,
        _ => {}
    }
    Ok(())
}

fn rounding_mode(at: &Cursor, target: Id) -> Result {
    let op = at.op();
    if at.has(C::Shader) {
        ensure!(at, op == Op::FConvert, "FPRoundingMode decorates %{target}, which is not an OpFConvert");
        return Ok(());
    }
    let roots = [(ExtInstSet::OpenClStd, OpenClStd::sqrt.0), (ExtInstSet::GlslStd450, GlslStd450::Sqrt.0)];
    let is_root = at.ext_inst(at.instruction).is_some_and(|it| roots.contains(&it));
    let converts = matches!(op, Op::FConvert | Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF)
        || is_from_extension(op);
    ensure!(
        at,
        converts || (is_root || op == Op::FDiv) && at.has(C::RoundedDivideSqrtINTEL),
        "FPRoundingMode decorates %{target}, which is not a conversion of floats"
    );
    Ok(())
}

fn access(at: &Cursor, applied: &Applied) -> Result {
    let (target, decoration, pointer) = (applied.target, applied.decoration, at.type_of(applied.target));
    let ty = at.without_array(at.pointee(target));
    let is_local = decoration == D::NonWritable
        && at.version >= Version::V1_4
        && at.is_variable(target)
        && pointer.points_into(&[S::Function, S::Private]);
    let is_buffer = match pointer.storage {
        Some(S::Uniform) if at.op() == Op::BufferPointerEXT => decoration != D::NonWritable,
        Some(S::Uniform | S::StorageBuffer) => {
            ty.op == Op::TypeStruct && at.decorations.is_block(ty.id)
                || pointer.op != Op::TypePointer
                || at.op() == Op::BufferPointerEXT
        }
        _ => false,
    };
    let is_image = ty.op == Op::TypeImage && ImageType::of(at, ty).is_some_and(|image| image.sampled == 2);
    let is_tensor = ty.op == Op::TypeTensorARM && pointer.storage == Some(S::UniformConstant);
    let is_allowed = is_local || is_buffer || is_image || is_tensor || at.op() == Op::RawAccessChainNV;
    ensure!(at, is_allowed, "{decoration} decorates %{target}, which is not a storage image, a tensor or a buffer");
    Ok(())
}

fn component(at: &Cursor, applied: &Applied) -> Result {
    let (target, first) = (applied.target, applied.value());
    let ty = match applied.member {
        Some(member) => at.member(at.ty(target), member),
        None => {
            ensure!(
                at,
                !at.is_variable(target) || at.type_of(target).points_into(&[S::Input, S::Output]),
                "Component decorates %{target}, which is not in Input or Output"
            );
            at.pointee(target)
        }
    };
    let ty = at.without_arrays(ty);
    vulkan!(at, "Component-10583", ty.is(NUMBERS), "Component needs {NUMBERS}, or an array of those");
    vulkan!(at, "Component-04920", first <= 3, "Component {first} is over 3");
    if ty.width == 64 {
        vulkan!(at, "Component-07703", ty.count <= 2, "a 64-bit vector with a Component has at most two components");
        vulkan!(at, "Component-04923", first % 2 == 0, "a 64-bit type starts at Component 0 or 2");
        vulkan!(
            at,
            "Component-04922",
            first + 2 * ty.count <= 4,
            "from Component {first}, the type overruns its location"
        );
    }
    vulkan!(at, "Component-04921", ty.count <= 4 - first, "from Component {first}, the type overruns its location");
    Ok(())
}

//! Access chains: typed, untyped and raw.

use shadewright_spirv::{
    AddressingModel, Capability, Decoration, Op, RawAccessChainOperands as Raw, StorageClass as S,
};

use crate::cursor::Cursor;
use crate::fault::Result;
use crate::opcodes::Chain;
use crate::type_set::*;
use crate::types::{Class, Type};

#[inline]
pub fn check(at: &Cursor, chain: Chain) -> Result {
    let untyped = chain.is_untyped;
    let result = at.result_is_a(if untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer })?;
    let index = chain.base();
    let base = if untyped { at.expect_pointer(index)? } else { at.expect_a(index, Op::TypePointer)? };
    ensure!(at, result.storage == base.storage, "the result must point into the storage class of %{}", at.word(index));
    let mut ty = if untyped { base_type(at, base)? } else { at.context.element(base) };
    let (outer, first) = (ty, chain.indexes());
    let limit = at.options.limits.access_chain_indexes;
    ensure!(at, at.len() - first <= limit as usize, "{} indexes are over the limit of {limit}", at.len() - first);
    for index in first..at.len() {
        ty = step(at, ty, index, base)?;
    }
    ensure!(
        at,
        untyped || ty.id == result.element,
        "the indexes select a %{}, but the result points to a %{}",
        ty.id,
        result.element
    );
    if chain.has_element { element(at, chain, base, outer) } else { Ok(()) }
}

fn base_type<'c>(at: &Cursor<'c>, base: &Type) -> Result<&'c Type> {
    let ty = at.type_operand(3)?;
    ensure!(at, !ty.is_pointer(), "Base Type cannot be a pointer");
    let is_block_array = |ty: &Type| ty.is_array() && at.decorations.is_block(at.without_arrays(ty).id);
    let mut variable = at.word(4);
    if at.op_of(variable) == Op::CopyObject {
        variable = at.def(variable).word(3);
    }
    let declared = if base.op == Op::TypePointer { at.element(base) } else { at.pointee(variable) };
    ensure!(
        at,
        !(is_block_array(ty) || is_block_array(declared)) || ty.id == declared.id,
        "an array of blocks can only be accessed as the type that it was declared with"
    );
    Ok(ty)
}

#[inline]
fn step<'c>(at: &Cursor<'c>, ty: &Type, index: usize, base: &Type) -> Result<&'c Type> {
    let (id, index_type) = (at.word(index), at.expect(index, INT)?);
    let value = if at.is_constant(id) { at.constant(id) } else { None };
    if ty.op == Op::TypeStruct {
        let Some(value) = value else { fail!(at, "the index %{id} into a structure must be an OpConstant") };
        let member = usize::try_from(value).ok().and_then(|member| at.members(ty).get(member));
        let Some(&member) = member else {
            fail!(at, "the index %{id} is out of bounds: %{} has {} members", ty.id, ty.count)
        };
        return Ok(at.context.ty(member));
    }
    ensure!(at, ty.has_elements(), "the index %{id} is applied to %{}, which is not a composite", ty.id);
    let is_negative = index_type.class.contains(Class::SIGNED)
        && value.is_some_and(|value| value >> (index_type.width.min(64) - 1) & 1 != 0);
    ensure!(
        at,
        !is_negative || !at.is_logical() || base.storage == Some(S::PhysicalStorageBuffer),
        "the index %{id} cannot be negative"
    );
    Ok(at.context.element(ty))
}

/// The Element operand steps over whole pointees.
fn element(at: &Cursor, chain: Chain, base: &Type, pointee: &Type) -> Result {
    let (is_typed, index) = (!chain.is_untyped, chain.base() + 1);
    if at.addressing == AddressingModel::Logical && is_typed {
        at.needs(Capability::VariablePointersStorageBuffer, "offsetting a logical pointer")?;
    }
    at.expect(index, INT)?;
    let is_block = pointee.op == Op::TypeStruct && at.decorations.is_block(pointee.id);
    ensure!(
        at,
        !is_block || at.constant(at.word(index)).is_none_or(|element| element == 0),
        "Element must be 0, since %{} is a block",
        pointee.id
    );
    let has_layout = base.points_into(&[S::Uniform, S::StorageBuffer, S::PhysicalStorageBuffer, S::PushConstant])
        || base.storage == Some(S::Workgroup) && at.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    let has_stride = at.decorations.has(base.id, Decoration::ArrayStride)
        || at.decorations.has(base.id, Decoration::ArrayStrideIdEXT);
    ensure!(
        at,
        has_stride || !has_layout || !at.has(Capability::Shader),
        "the base's type %{} needs an ArrayStride",
        base.id
    );
    let is_allowed = at.has_variable_pointers(base.storage) || !is_typed;
    match base.storage {
        Some(S::Workgroup) => {
            vulkan!(at, "Base-07651", is_allowed, "a base in Workgroup needs the VariablePointers capability")
        }
        Some(S::StorageBuffer) => {
            vulkan!(at, "Base-07652", is_allowed, "a base in StorageBuffer needs a variable pointers capability")
        }
        storage => vulkan!(
            at,
            "Base-07650",
            is_allowed || storage == Some(S::PhysicalStorageBuffer),
            "the base must be in Workgroup, StorageBuffer or PhysicalStorageBuffer"
        ),
    }
    Ok(())
}

pub fn raw(at: &Cursor) -> Result {
    let result = at.result_is_a(Op::TypePointer)?;
    ensure!(
        at,
        result.points_into(&[S::StorageBuffer, S::PhysicalStorageBuffer, S::Uniform]),
        "the result must point into a buffer"
    );
    ensure!(
        at,
        !matches!(at.element(result).op, Op::TypeArray | Op::TypeMatrix | Op::TypeStruct),
        "the result cannot point to an array, a matrix or a structure"
    );
    at.expect_def(4, Op::Constant)?;
    let stride = at.expect_constant(4, INT)?;
    at.expect(5, I32)?;
    at.expect(6, I32)?;
    let (robustness, both) = (Raw(at.word(7)), Raw::RobustnessPerComponentNV | Raw::RobustnessPerElementNV);
    ensure!(at, robustness != both, "robustness is per component or per element, not both");
    ensure!(
        at,
        stride != Some(0) || !robustness.contains(Raw::RobustnessPerElementNV),
        "robustness per element needs a stride"
    );
    ensure!(
        at,
        !robustness.intersects(both) || result.storage != Some(S::PhysicalStorageBuffer),
        "PhysicalStorageBuffer has no robustness"
    );
    Ok(())
}

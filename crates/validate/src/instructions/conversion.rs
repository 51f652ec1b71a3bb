//! Conversion instructions.

use shadewright_spirv::{AddressingModel, Capability, Extension, Op, StorageClass, Version};

use super::cooperative_matrix_type;
use super::signature::same_count;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::{Contents, Type};

const SPECIFIC: &[StorageClass] =
    &[StorageClass::Workgroup, StorageClass::CrossWorkgroup, StorageClass::Function, StorageClass::CodeSectionINTEL];
const GENERIC: &[StorageClass] = &[StorageClass::Generic];

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::ConvertFToU => numeric(at, UINT, ANY_FLOAT)?,
        Op::ConvertFToS => numeric(at, INT, ANY_FLOAT)?,
        Op::ConvertSToF | Op::ConvertUToF => numeric(at, ANY_FLOAT, INT)?,
        Op::UConvert => numeric(at, UINT, INT)?,
        Op::SConvert => numeric(at, INT, INT)?,
        Op::FConvert => numeric(at, ANY_FLOAT, ANY_FLOAT)?,
        Op::ConvertPtrToU => address(at, at.operand(3), at.result(), UINT)?,
        Op::ConvertUToPtr => address(at, at.result(), at.operand(3), INT)?,
        Op::PtrCastToGeneric => cast(at, GENERIC, SPECIFIC)?,
        Op::GenericCastToPtr => cast(at, SPECIFIC, GENERIC)?,
        Op::GenericCastToPtrExplicit => {
            ensure!(
                at,
                at.result().storage == Some(StorageClass(at.word(4))),
                "the result must point into the class that is named"
            );
            cast(at, SPECIFIC, GENERIC)?;
        }
        Op::Bitcast => bitcast(at)?,
        Op::BitcastExtractEXT => extract(at)?,
        _ => {}
    }
    Ok(())
}

fn numeric(at: &Cursor, to: TypeSet, from: TypeSet) -> Result {
    let (op, result, input) =
        (at.op(), at.result_is(to.or_vector().or_cooperative())?, at.expect(3, from.or_vector().or_cooperative())?);
    if result.is_cooperative_matrix() || input.is_cooperative_matrix() {
        cooperative_matrix_type::convertible(at, result, input)?;
    } else {
        same_count(at, 3, input, result)?;
    }
    let is_micro = |ty: &Type| ty.contents.contains(Contents::MICROSCALING);
    match op {
        Op::UConvert | Op::SConvert => ensure!(at, result.width != input.width, "the width must change"),
        Op::FConvert => {
            ensure!(at, result.scalar != input.scalar, "the width or the encoding must change");
            vulkan!(at, "OpFConvert-12466", !is_micro(result), "the result cannot have a microscaling type");
        }
        _ => vulkan!(
            at,
            "OpConvertFToU-12465",
            !is_micro(result) && !is_micro(input),
            "microscaling types convert only to other floats"
        ),
    }
    if matches!(op, Op::UConvert | Op::SConvert | Op::FConvert) { Ok(()) } else { computed_result(at) }
}

fn computed_result(at: &Cursor) -> Result {
    let is_limited = at.result().contents.intersects(at.storage_only);
    ensure!(at, !is_limited, "without its arithmetic capability, only a change of width can give this type");
    Ok(())
}

fn address<'c>(at: &Cursor<'c>, mut pointer: &'c Type, integer: &Type, allowed: TypeSet) -> Result {
    let of_vectors = at.has(Capability::MaskedGatherScatterINTEL) && pointer.is_vector();
    let allowed = if of_vectors { allowed.vector(pointer.count as u8) } else { allowed };
    if of_vectors {
        pointer = at.context.element(pointer);
    }
    ensure!(at, pointer.is_pointer() && integer.is(allowed), "this converts between a pointer and {allowed}");
    ensure!(at, at.addressing != AddressingModel::Logical, "pointers have no address under Logical addressing");
    if at.addressing == AddressingModel::PhysicalStorageBuffer64 {
        ensure!(
            at,
            pointer.points_into(&[StorageClass::PhysicalStorageBuffer]),
            "only a PhysicalStorageBuffer pointer has an address"
        );
        vulkan!(at, "PhysicalStorageBuffer64-04710", integer.width == 64, "an address is 64 bits wide");
    }
    Ok(())
}

fn cast(at: &Cursor, to: &[StorageClass], from: &[StorageClass]) -> Result {
    let (result, input) = (at.result(), at.operand(3));
    ensure!(at, result.points_into(to), "the result must be a pointer into one of {to:?}");
    ensure!(at, input.points_into(from), "{} must be a pointer into one of {from:?}", at.named(3));
    ensure!(at, result.element == input.element, "both pointers must point to one type");
    Ok(())
}

fn bitcast(at: &Cursor) -> Result {
    let (result, input) = (at.result(), at.operand(3));
    let values = NUMBERS.or_cooperative();
    ensure!(at, result.is_pointer() || result.is(values), "the result type must be a pointer or {values}");
    ensure!(at, input.is_pointer() || input.is(values), "{} must be a pointer or {values}", at.named(3));
    if result.is_cooperative_matrix() || input.is_cooperative_matrix() {
        cooperative_matrix_type::same_shape(at, result, input)?;
    }
    match (result.is_pointer(), input.is_pointer()) {
        (true, true) => {}
        (false, false) => {
            let bits = |ty: &Type| u64::from(ty.width) * u64::from(ty.count.max(ty.is_cooperative_matrix().into()));
            let is_known = bits(result) != 0 && bits(input) != 0;
            ensure!(
                at,
                !is_known || bits(result) == bits(input),
                "the operand has {} bits, but the result {}",
                bits(input),
                bits(result)
            );
        }
        (to_pointer, _) => {
            let other = if to_pointer { input } else { result };
            let takes_vectors =
                at.version >= Version::V1_5 || at.has_extension(Extension::SPV_KHR_physical_storage_buffer);
            let holds_address = other.is(INT) || takes_vectors && other.is(I32.vector(0));
            ensure!(
                at,
                holds_address,
                "a pointer casts only to or from a pointer, an integer or, from SPIR-V 1.5, a vector of 32-bit integers"
            );
        }
    }
    computed_result(at)
}

fn extract(at: &Cursor) -> Result {
    let (result, base) = (at.result_is(NUMBERS)?, at.expect(3, NUMBERS)?);
    same_count(at, 3, base, result)?;
    ensure!(at, base.width > result.width, "Base must be wider than the result");
    at.expect(4, INT)?;
    vulkan!(
        at,
        "Result-12468",
        result.contents.contains(Contents::SUB_BYTE_FLOAT),
        "the result must be a 4-bit or 6-bit float"
    );
    vulkan!(at, "Base-12469", base.is(INTS), "Base must be {INTS}");
    Ok(())
}

//! The optional operands of loads, stores and copies.

use shadewright_spirv::{MemoryAccess as M, StorageClass as S};

use super::scope;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::types::Type;

/// The storage classes that other invocations can see.
const SHARED: [S; 8] = [
    S::Uniform,
    S::Workgroup,
    S::CrossWorkgroup,
    S::Generic,
    S::Image,
    S::StorageBuffer,
    S::PhysicalStorageBuffer,
    S::TaskPayloadWorkgroupEXT,
];

/// Checks the memory operands at word `index`, if there are any, and returns the index after them.
/// Each of `accesses` is a pointer's type and the type moved through it.
#[inline(always)]
pub fn check(at: &Cursor, index: usize, accesses: &[(&Type, &Type)], forbidden: M) -> Result<usize> {
    let is_physical = accesses.iter().any(|(pointer, _)| pointer.storage == Some(S::PhysicalStorageBuffer));
    if index >= at.len() && !is_physical { Ok(index) } else { check_present(at, index, accesses, forbidden) }
}

fn check_present(at: &Cursor, index: usize, accesses: &[(&Type, &Type)], forbidden: M) -> Result<usize> {
    let (mask, mut next) = (M(at.word(index)), index + 1);
    ensure!(at, !mask.intersects(forbidden), "{forbidden} does not apply to this access");
    let alignment = mask.contains(M::Aligned).then(|| at.word(next));
    next += usize::from(alignment.is_some());
    for bit in (mask & (M::MakePointerAvailable | M::MakePointerVisible)).bits() {
        ensure!(at, mask.contains(M::NonPrivatePointer), "{bit} needs NonPrivatePointer");
        scope::memory(at, at.word(next))?;
        next += 1;
    }
    ensure!(at, alignment.is_none_or(u32::is_power_of_two), "the alignment must be a power of two");
    for (pointer, moved) in accesses {
        ensure!(
            at,
            !mask.contains(M::NonPrivatePointer) || pointer.points_into(&SHARED),
            "NonPrivatePointer needs a pointer into one of {SHARED:?}"
        );
        if pointer.storage == Some(S::PhysicalStorageBuffer) {
            ensure_vu!(
                at,
                "PhysicalStorageBuffer64-04708",
                alignment.is_some(),
                "an access through a PhysicalStorageBuffer pointer must be Aligned"
            );
            let least = moved.largest_scalar;
            vulkan!(
                at,
                "PhysicalStorageBuffer64-06314",
                alignment >= Some(least),
                "the alignment must be at least {least}, the size of the largest scalar"
            );
        }
    }
    Ok(next + (mask & (M::AliasScopeINTELMask | M::NoAliasINTELMask)).bits().count())
}

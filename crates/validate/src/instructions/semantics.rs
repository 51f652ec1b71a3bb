//! Memory semantics operands.

use shadewright_spirv::{Capability as C, Class, Id, MemoryModel, MemorySemantics as M, Op, Scope};

use super::scope::value;
use crate::cursor::Cursor;
use crate::fault::Result;

const ORDERS: M = M(M::Acquire.0 | M::Release.0 | M::AcquireRelease.0 | M::SequentiallyConsistent.0);

const ACQUIRES: M = M(M::Acquire.0 | M::AcquireRelease.0);

const RELEASES: M = M(M::Release.0 | M::AcquireRelease.0);

const VULKAN_STORAGE: M = M(M::UniformMemory.0 | M::WorkgroupMemory.0 | M::ImageMemory.0 | M::OutputMemory.0);

/// Checks the semantics in word `index`, which go with the memory scope `scope`.
pub fn check(at: &Cursor, index: usize, scope: Id) -> Result<Option<M>> {
    let Some(mask) = value(at, at.word(index), "memory semantics")?.map(M) else { return Ok(None) };
    let order = mask & ORDERS;
    if mask.contains(M::UniformMemory) {
        at.needs(C::Shader, "UniformMemory")?;
    }
    for bit in (mask & (M::OutputMemory | M::MakeAvailable | M::MakeVisible | M::Volatile)).bits() {
        at.needs(C::VulkanMemoryModel, bit.name())?;
    }
    memory_order(at, order)?;
    if at.env.is_vulkan() {
        vulkan_order(at, mask, scope)?;
    }
    ensure_vu!(
        at,
        "MemorySemantics-10872",
        !mask.contains(M::MakeAvailable) || order.intersects(RELEASES),
        "MakeAvailable needs Release or AcquireRelease"
    );
    ensure_vu!(
        at,
        "MemorySemantics-10873",
        !mask.contains(M::MakeVisible) || order.intersects(ACQUIRES),
        "MakeVisible needs Acquire or AcquireRelease"
    );
    ensure_vu!(
        at,
        "MemorySemantics-13551",
        !mask.contains(M::Volatile) || at.op().class() == Class::Atomic,
        "only an atomic instruction can be Volatile"
    );
    Ok(Some(mask))
}

fn memory_order(at: &Cursor, order: M) -> Result {
    ensure_vu!(at, "MemorySemantics-10865", order.0.count_ones() <= 1, "the semantics have more than one memory order");
    if order == M::SequentiallyConsistent {
        ensure_vu!(
            at,
            "MemorySemantics-10866",
            !at.env.is_vulkan() && at.memory_model != MemoryModel::Vulkan,
            "Vulkan has no SequentiallyConsistent order"
        );
    }
    let (vuid, forbidden) = match at.op() {
        Op::AtomicStore | Op::AtomicFlagClear => ("MemorySemantics-10867", ACQUIRES),
        Op::AtomicLoad => ("MemorySemantics-10868", RELEASES),
        Op::ControlBarrierArriveEXT if at.env.is_vulkan() => ("MemorySemantics-13556", ACQUIRES),
        Op::ControlBarrierWaitEXT if at.env.is_vulkan() => ("MemorySemantics-13557", RELEASES),
        _ => ("", M::NONE),
    };
    ensure_vu!(at, vuid, !order.intersects(forbidden), "the memory order cannot be {order}");
    Ok(())
}

/// In Vulkan, an order and the storage classes that it orders go together.
fn vulkan_order(at: &Cursor, mask: M, scope: Id) -> Result {
    let is_ordered = mask.intersects(ORDERS);
    vulkan!(
        at,
        "MemorySemantics-10869",
        is_ordered || at.op() != Op::MemoryBarrier,
        "a memory barrier needs a memory order"
    );
    vulkan!(
        at,
        "MemorySemantics-10870",
        !is_ordered || mask.intersects(VULKAN_STORAGE),
        "a memory order needs a storage class that Vulkan has"
    );
    vulkan!(
        at,
        "MemorySemantics-10871",
        is_ordered || !mask.intersects(VULKAN_STORAGE),
        "a storage class in the semantics needs a memory order"
    );
    vulkan!(
        at,
        "None-04641",
        !is_ordered || at.constant(scope) != Some(Scope::Invocation.0.into()),
        "the Invocation scope cannot have a memory order"
    );
    Ok(())
}

/// The semantics of a failed compare-exchange ask no more than those of a successful one.
pub fn unequal(at: &Cursor, equal: M, unequal: M) -> Result {
    ensure_vu!(
        at,
        "UnequalMemorySemantics-10875",
        !unequal.intersects(RELEASES),
        "a failed exchange writes nothing, so it cannot release"
    );
    let is_stronger = unequal.contains(M::SequentiallyConsistent) && !equal.contains(M::SequentiallyConsistent)
        || unequal.contains(M::Acquire) && !equal.intersects(ACQUIRES | M::SequentiallyConsistent);
    ensure_vu!(at, "UnequalMemorySemantics-10876", !is_stronger, "Unequal cannot have a stronger order than Equal");
    vulkan!(
        at,
        "UnequalMemorySemantics-10877",
        equal.contains(unequal & VULKAN_STORAGE),
        "Unequal has a storage class that Equal lacks"
    );
    vulkan!(
        at,
        "UnequalMemorySemantics-10878",
        equal.contains(unequal & M::MakeVisible),
        "Unequal has MakeVisible, which Equal lacks"
    );
    ensure_vu!(
        at,
        "UnequalMemorySemantics-10879",
        equal & M::Volatile == unequal & M::Volatile,
        "Equal and Unequal must agree on Volatile"
    );
    Ok(())
}

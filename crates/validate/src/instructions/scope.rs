//! Scope and memory semantics operands.

use shadewright_spirv::{Capability as C, Class, Id, MemoryModel, MemorySemantics as M, Op, Scope, Version};

use crate::cursor::At;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::types::I32;

const ORDERS: M = M(M::Acquire.0 | M::Release.0 | M::AcquireRelease.0 | M::SequentiallyConsistent.0);
const ACQUIRES: M = M(M::Acquire.0 | M::AcquireRelease.0);
const RELEASES: M = M(M::Release.0 | M::AcquireRelease.0);
const VULKAN_STORAGE: M = M(M::UniformMemory.0 | M::WorkgroupMemory.0 | M::ImageMemory.0 | M::OutputMemory.0);

/// The value of a scope or of semantics, if it is known. A shader's must be.
fn value(at: &At, id: Id, what: &str) -> Result<Option<u32>> {
    ensure!(at, at.type_of(id).is(I32), "the {what} %{id} must be {I32}");
    let value = at.constant(id);
    let is_allowed = value.is_some() || !at.has(C::Shader) || at.has(C::CooperativeMatrixNV) && at.is_constant(id);
    ensure!(at, is_allowed, "in a shader, the {what} %{id} must be an OpConstant");
    Ok(value.map(|value| value as u32))
}

pub fn any(at: &At, id: Id) -> Result<Option<Scope>> {
    let scope = value(at, id, "scope")?.map(Scope);
    ensure!(at, scope.is_none_or(|scope| scope.row().is_some()), "%{id} is not a scope");
    Ok(scope)
}

pub fn execution(at: &At, id: Id) -> Result {
    let Some(scope) = any(at, id)? else { return Ok(()) };
    let op = at.op();
    let is_non_uniform = op.class() == Class::NonUniform || op == Op::GroupNonUniformRotateKHR;
    let is_local = matches!(scope, Scope::Workgroup | Scope::Subgroup);
    if at.env.is_vulkan() {
        vulkan!(
            at,
            "None-04642",
            !is_non_uniform || scope == Scope::Subgroup || at.env.api_version() == Version::V1_0,
            "the execution scope must be Subgroup"
        );
        if op == Op::ControlBarrier && scope != Scope::Subgroup {
            at.only_in(
                stages!(WORKGROUP | CONTROL | KERNEL | CALLABLE),
                "OpControlBarrier-04682",
                "a barrier wider than a subgroup",
            );
        }
        if scope == Scope::Workgroup {
            at.only_in(stages!(WORKGROUP | CONTROL), "None-04637", "the Workgroup execution scope");
        }
        let is_split = matches!(op, Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT);
        vulkan!(
            at,
            if is_split { "OpControlBarrierArriveEXT-13553" } else { "None-04636" },
            is_local,
            "the execution scope must be Workgroup or Subgroup"
        );
    }
    let is_allowed = scope == Scope::Subgroup || is_local && op == Op::GroupNonUniformRotateKHR;
    ensure!(at, !is_non_uniform || is_allowed, "the execution scope cannot be {scope}");
    Ok(())
}

pub fn memory(at: &At, id: Id) -> Result {
    let Some(scope) = any(at, id)? else { return Ok(()) };
    match scope {
        Scope::QueueFamily => at.needs(C::VulkanMemoryModel, "the QueueFamily scope")?,
        Scope::Device if at.has(C::VulkanMemoryModel) => {
            at.needs(C::VulkanMemoryModelDeviceScope, "the Device scope")?
        }
        Scope::CrossDevice => vulkan!(at, "None-04638", false, "the memory scope cannot be CrossDevice"),
        Scope::Subgroup if at.env.api_version() == Version::V1_0 => {
            let has_subgroups =
                at.has_any(&[C::SubgroupBallotKHR, C::SubgroupVoteKHR, C::GroupNonUniformPartitionedEXT]);
            vulkan!(
                at,
                "SubgroupVoteKHR-07951",
                has_subgroups,
                "the Subgroup memory scope needs a subgroup capability"
            );
        }
        Scope::ShaderCallKHR if at.env.is_vulkan() => {
            at.only_in(Stages::RAY, "None-04640", "the ShaderCallKHR memory scope")
        }
        Scope::Workgroup if at.env.is_vulkan() => {
            at.only_in(stages!(WORKGROUP | CONTROL), "None-07321", "the Workgroup memory scope");
            if at.memory_model == MemoryModel::GLSL450 {
                at.only_in(
                    !Stages::CONTROL,
                    "ExecutionModel-07320",
                    "the Workgroup memory scope, in the GLSL450 memory model,",
                );
            }
        }
        _ => {}
    }
    Ok(())
}

/// Checks the semantics in word `index`, which go with the memory scope `scope`.
pub fn semantics(at: &At, index: usize, scope: Id) -> Result<Option<M>> {
    let Some(mask) = value(at, at.word(index), "memory semantics")?.map(M) else { return Ok(None) };
    let (op, order) = (at.op(), mask & ORDERS);
    if mask.contains(M::UniformMemory) {
        at.needs(C::Shader, "UniformMemory")?;
    }
    for bit in (mask & (M::OutputMemory | M::MakeAvailable | M::MakeVisible | M::Volatile)).bits() {
        at.needs(C::VulkanMemoryModel, bit.name())?;
    }
    ensure_vu!(at, "MemorySemantics-10865", order.0.count_ones() <= 1, "the semantics have more than one memory order");
    if order == M::SequentiallyConsistent {
        ensure_vu!(
            at,
            "MemorySemantics-10866",
            !at.env.is_vulkan() && at.memory_model != MemoryModel::Vulkan,
            "Vulkan has no SequentiallyConsistent order"
        );
    }
    let (vuid, forbidden) = match op {
        Op::AtomicStore | Op::AtomicFlagClear => ("MemorySemantics-10867", ACQUIRES),
        Op::AtomicLoad => ("MemorySemantics-10868", RELEASES),
        Op::ControlBarrierArriveEXT if at.env.is_vulkan() => ("MemorySemantics-13556", ACQUIRES),
        Op::ControlBarrierWaitEXT if at.env.is_vulkan() => ("MemorySemantics-13557", RELEASES),
        _ => ("", M::NONE),
    };
    ensure_vu!(at, vuid, !order.intersects(forbidden), "the memory order cannot be {order}");
    let is_ordered = order != M::NONE;
    vulkan!(
        at,
        "MemorySemantics-10869",
        is_ordered || op != Op::MemoryBarrier,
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
        !mask.contains(M::Volatile) || op.class() == Class::Atomic,
        "only an atomic instruction can be Volatile"
    );
    Ok(Some(mask))
}

/// The semantics of a failed compare-exchange ask no more than those of a successful one.
pub fn unequal(at: &At, equal: M, unequal: M) -> Result {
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

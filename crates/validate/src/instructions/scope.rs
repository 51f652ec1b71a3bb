//! Scope operands.

use shadewright_spirv::{Capability as C, Class, Id, MemoryModel, Op, Scope, Version};

use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::type_set::I32;

/// The value of a scope or of semantics, if it is known. A shader's must be.
pub fn value(at: &Cursor, id: Id, what: &str) -> Result<Option<u32>> {
    ensure!(at, at.type_of(id).is(I32), "the {what} %{id} must be {I32}");
    let value = at.constant(id);
    let is_allowed = value.is_some() || !at.has(C::Shader) || at.has(C::CooperativeMatrixNV) && at.is_constant(id);
    ensure!(at, is_allowed, "in a shader, the {what} %{id} must be an OpConstant");
    Ok(value.map(|value| value as u32))
}

pub fn any(at: &Cursor, id: Id) -> Result<Option<Scope>> {
    let scope = value(at, id, "scope")?.map(Scope);
    ensure!(at, scope.is_none_or(|scope| scope.row().is_some()), "%{id} is not a scope");
    Ok(scope)
}

pub fn execution(at: &Cursor, id: Id) -> Result {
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

pub fn memory(at: &Cursor, id: Id) -> Result {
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

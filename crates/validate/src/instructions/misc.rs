//! Instructions with a rule or two each: debug, derivative, primitive, mesh and miscellaneous.

use shadewright_spirv::{Class, Extension, Op, Scope, StorageClass, Version};

use super::{annotation, extended, scope};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::{Stages, stages};
use crate::type_set::{BOOL, FLOAT, INT, U32, UINT};
use crate::types::Contents;

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    match op {
        Op::Line => _ = at.expect_def(1, Op::String)?,
        Op::MemberName => annotation::has_member(at, at.word(1), at.word(2))?,
        Op::Extension => extension(at)?,
        Op::ExtInstImport => extended::import(at)?,
        Op::Undef => {
            ensure!(at, at.result().op != Op::TypeVoid, "the result type cannot be void");
            at.needs_arithmetic(at.result())?;
        }
        _ if op.class() == Class::Derivative => derivative(at)?,
        Op::EmitVertex | Op::EndPrimitive => at.only_in(Stages::GEOMETRY, "", op),
        Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            at.only_in(Stages::GEOMETRY, "", op);
            at.expect_constant(1, INT)?;
        }
        Op::EmitMeshTasksEXT | Op::SetMeshOutputsEXT => mesh(at)?,
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
            at.only_in(Stages::FRAGMENT, "", op);
            at.depends_on_modes();
        }
        Op::IsHelperInvocationEXT => {
            at.only_in(Stages::FRAGMENT, "", op);
            at.result_is(BOOL)?;
        }
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => at.only_in(Stages::ANY_HIT, "", op),
        Op::ConvertUToAccelerationStructureKHR => {
            at.result_is_a(Op::TypeAccelerationStructureKHR)?;
            ensure!(
                at,
                is_64_bits(at, at.operand(3).id),
                "the address must be a 64-bit unsigned integer, or two of 32 bits"
            );
        }
        Op::ReadClockKHR => clock(at)?,
        Op::AssumeTrueKHR => _ = at.expect(1, BOOL)?,
        Op::SamplerImageAddressingModeNV => ensure!(at, matches!(at.word(1), 32 | 64), "the width must be 32 or 64"),
        _ => {}
    }
    Ok(())
}

fn derivative(at: &Cursor) -> Result {
    let result = at.result_is(FLOAT.or_vector())?;
    let takes_half =
        result.contents.contains(Contents::FLOAT16) && at.has_extension(Extension::SPV_AMD_gpu_shader_half_float);
    ensure!(at, result.width == 32 || takes_half, "the result must be 32 bits wide");
    at.expect_type(3, result.id)?;
    takes_derivatives(at);
    Ok(())
}

/// Only a quad of invocations has derivatives; outside a fragment shader, an execution mode must form the quads.
pub fn takes_derivatives(at: &Cursor) {
    at.only_in(stages!(FRAGMENT | COMPUTE | MESH_EXT | TASK_EXT), "", at.op());
    at.depends_on_modes();
}

pub fn source_continued(at: &Cursor, index: usize) -> Result {
    let before = at.record(index.saturating_sub(1)).op();
    ensure!(
        at,
        index > 0 && matches!(before, Op::Source | Op::SourceContinued),
        "this must follow OpSource or OpSourceContinued"
    );
    Ok(())
}

fn extension(at: &Cursor) -> Result {
    let name = at.instruction.string(1);
    let least = match &*name {
        "SPV_KHR_vulkan_memory_model" | "SPV_QCOM_cooperative_matrix_conversion" => Version::V1_3,
        "SPV_KHR_workgroup_memory_explicit_layout"
        | "SPV_EXT_mesh_shader"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_EXT_shader_invocation_reorder"
        | "SPV_NV_cluster_acceleration_structure"
        | "SPV_NV_linear_swept_spheres"
        | "SPV_QCOM_image_processing"
        | "SPV_QCOM_image_processing2" => Version::V1_4,
        _ => return Ok(()),
    };
    ensure!(at, at.version >= least, "{name} needs SPIR-V {least}");
    Ok(())
}

fn mesh(at: &Cursor) -> Result {
    let is_task = at.op() == Op::EmitMeshTasksEXT;
    at.only_in(if is_task { Stages::TASK_EXT } else { Stages::MESH_EXT }, "", at.op());
    (1..at.len().min(4)).try_for_each(|index| at.expect(index, U32).map(drop))?;
    if let Some(payload) = at.instruction.get(4) {
        let is_payload = at.is_variable(payload) && at.operand(4).points_into(&[StorageClass::TaskPayloadWorkgroupEXT]);
        ensure!(at, is_payload, "the payload %{payload} must be a variable in TaskPayloadWorkgroupEXT");
    }
    if !is_task {
        at.depends_on_modes();
    }
    Ok(())
}

fn is_64_bits(at: &Cursor, ty: u32) -> bool {
    at.ty(ty).is(UINT.bits(64)) || at.ty(ty).is(U32.vector(2))
}

fn clock(at: &Cursor) -> Result {
    if let Some(scope) = scope::any(at, at.word(3))? {
        vulkan!(
            at,
            "OpReadClockKHR-04652",
            matches!(scope, Scope::Subgroup | Scope::Device),
            "there is no {scope} clock"
        );
        ensure!(
            at,
            !at.env.is_opencl() || matches!(scope, Scope::Subgroup | Scope::Workgroup | Scope::Device),
            "there is no {scope} clock"
        );
    }
    ensure!(at, is_64_bits(at, at.word(1)), "the result must be a 64-bit unsigned integer, or two of 32 bits");
    Ok(())
}

//! Mode-setting instructions other than execution modes: capabilities, the memory model and entry points.

use shadewright_spirv::{
    AddressingModel as A, Capability as C, ExecutionMode as E, ExecutionModel, Id, MemoryModel, Op,
};

use super::execution_mode;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::stages::{Stages, stages};

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::MemoryModel => memory_model(at),
        Op::EntryPoint => entry_point(at),

        Op::Capability if C(at.word(1)) == C::CooperativeMatrixKHR && at.has(C::Shader) => {
            at.needs(C::VulkanMemoryModel, "CooperativeMatrixKHR in a shader")
        }
        _ => Ok(()),
    }
}

fn memory_model(at: &Cursor) -> Result {
    ensure!(
        at,
        at.memory_model == MemoryModel::Vulkan || !at.has(C::VulkanMemoryModel),
        "the VulkanMemoryModel capability needs the Vulkan memory model"
    );
    if at.env.is_opencl() {
        ensure!(
            at,
            matches!(at.addressing, A::Physical32 | A::Physical64),
            "OpenCL needs Physical32 or Physical64 addressing"
        );
        ensure!(at, at.memory_model == MemoryModel::OpenCL, "OpenCL needs the OpenCL memory model");
    }
    vulkan!(at, "None-04635", at.is_logical(), "Vulkan needs Logical or PhysicalStorageBuffer64 addressing");
    Ok(())
}

fn entry_point(at: &Cursor) -> Result {
    let (stage, id) = (Stages::of(ExecutionModel(at.word(1))), at.word(2));
    at.expect_def(2, Op::Function)?;
    let takes_nothing =
        stage == Stages::KERNEL || at.signature(id).is_some_and(|(_, parameters)| parameters.is_empty());
    ensure_vu!(at, "None-04633", takes_nothing, "the entry point %{id} cannot have parameters");
    ensure_vu!(
        at,
        "None-04633",
        at.type_of(id).op == Op::TypeVoid || at.type_of(id).id == 0,
        "the entry point %{id} cannot return a value"
    );
    if at.has(C::Shader) {
        execution_mode::alternatives(at, stage, id)?;
    }
    workgroup_size(at, stage, id)?;
    tile_shading(at, stage, id)
}

fn workgroup_size(at: &Cursor, stage: Stages, id: Id) -> Result {
    let has = |mode| at.mode(id, mode).is_some();
    let has_size = has(E::LocalSize) || has(E::LocalSizeId);
    if let Some(size) = at.workgroup_size.map(|id| at.def(id)).filter(|it| it.op() == Op::ConstantComposite) {
        execution_mode::local_size(&at.at(size), id, [3, 4, 5].map(|index| at.constant(size.word(index))))?;
    }
    if Stages::WORKGROUP.contains(stage) && !has_size && !has(E::TileShadingRateQCOM) {
        vulkan!(
            at,
            "None-10685",
            at.workgroup_size.is_some(),
            "%{id} needs LocalSize, LocalSizeId or a WorkgroupSize constant"
        );
    }
    vulkan!(
        at,
        "TileShadingRateQCOM-10692",
        !has_size || !has(E::TileShadingRateQCOM),
        "%{id} cannot have both TileShadingRateQCOM and a local size"
    );
    Ok(())
}

fn tile_shading(at: &Cursor, stage: Stages, id: Id) -> Result {
    let has = |mode| at.mode(id, mode).is_some();
    vulkan!(
        at,
        "Execution-10687",
        stage == Stages::FRAGMENT || !has(E::NonCoherentTileAttachmentReadQCOM),
        "NonCoherentTileAttachmentReadQCOM is for fragment shaders"
    );
    vulkan!(
        at,
        "Execution-10688",
        stage == Stages::COMPUTE || !has(E::TileShadingRateQCOM),
        "TileShadingRateQCOM is for compute shaders"
    );
    vulkan!(
        at,
        "TileShadingQCOM-10686",
        stages!(COMPUTE | FRAGMENT).contains(stage) || !at.has(C::TileShadingQCOM),
        "TileShadingQCOM is for compute and fragment shaders"
    );
    Ok(())
}

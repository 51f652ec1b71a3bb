//! Repairs of what is valid in one stage but not in another.

use rustc_hash::FxHashSet;
use shadewright_ir::{Module, Reach};
use shadewright_spirv::{
    BuiltIn, Class, Decoration, ExecutionMode, ExecutionModel, MemoryAccess, MemoryModel, Op, Version,
};

use super::memory_model::add_memory_access;

/// Whether a built-in can change while an invocation of the stage runs.
fn is_changeable(built_in: BuiltIn, stage: ExecutionModel, version: Version) -> bool {
    use {BuiltIn as B, ExecutionModel as E};
    match built_in {
        B::HelperInvocation => stage == E::Fragment && version >= Version::V1_6,
        B::RayTmaxKHR => stage == E::IntersectionKHR,
        // These stages may move to another subgroup when they trace or call.
        B::SMIDNV
        | B::WarpIDNV
        | B::SubgroupSize
        | B::SubgroupLocalInvocationId
        | B::SubgroupEqMask
        | B::SubgroupGeMask
        | B::SubgroupGtMask
        | B::SubgroupLeMask
        | B::SubgroupLtMask => {
            matches!(stage, E::RayGenerationKHR | E::ClosestHitKHR | E::MissKHR | E::IntersectionKHR | E::CallableKHR)
        }
        _ => false,
    }
}

pub fn spread_volatile(module: &mut Module) {
    let mut changeable = FxHashSet::default();
    for (entry_point, reached) in module.entry_points.iter().zip(Reach::of(module).variables_by_entry_point(module)) {
        changeable.extend(reached.into_iter().chain(entry_point.interface.iter().copied()).filter(|&variable| {
            module.decorations(variable).built_in.is_some_and(|it| is_changeable(it, entry_point.model, module.version))
        }));
    }
    // Vulkan's memory model says this of each access, and the older one of the variable.
    if module.memory_model() != MemoryModel::Vulkan {
        return changeable.into_iter().for_each(|variable| module.decorate(variable, Decoration::Volatile, ()));
    }
    for id in module.code().collect::<Vec<_>>() {
        if module[id].op == Op::Load && changeable.contains(&module.root(module.argument(id, 0))) {
            add_memory_access(module, id, 1, MemoryAccess::Volatile, None);
        }
    }
}

/// If all entry points are of one stage, takes out the instructions that it lacks. Their values become zero.
pub fn replace_invalid_opcodes(module: &mut Module) {
    let Some(stage) = module.entry_points.first().map(|entry_point| entry_point.model) else { return };
    if stage == ExecutionModel::Kernel || module.entry_points.iter().any(|entry_point| entry_point.model != stage) {
        return;
    }
    let has_quads = stage == ExecutionModel::Fragment
        || module.modes().any(|it| {
            matches!(it.mode, ExecutionMode::DerivativeGroupQuadsKHR | ExecutionMode::DerivativeGroupLinearKHR)
        });
    let has_barriers = module.version >= Version::V1_3
        || !matches!(
            stage,
            ExecutionModel::Vertex
                | ExecutionModel::TessellationEvaluation
                | ExecutionModel::Geometry
                | ExecutionModel::Fragment
        );
    module.rewrite_code(|cursor, id| {
        let needs_quads = cursor[id].op.class() == Class::Derivative
            || cursor[id].op == Op::ImageQueryLod
            || cursor.image_access(id).is_some_and(|access| access.has_implicit_lod);
        if needs_quads && !has_quads {
            let ty = cursor[id].ty;
            let zero = cursor.zero(ty);
            cursor.replace(id, zero);
        } else if cursor[id].op != Op::ControlBarrier || has_barriers {
            cursor.keep(id);
        }
    });
}

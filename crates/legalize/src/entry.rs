//! A text has one entry point, so the rest of a module goes.

use rustc_hash::FxHashSet;
use shadewright_ir::{Id, Kind, Module, Reach};
use shadewright_spirv::{ExtInstSet, Op, StorageClass, Version};

/// Leaves only the entry point at `index`, the functions that it reaches, and the variables that are its own. Resources
/// that it does not use stay if it is the only entry point, since a host may still look for them.
///
/// The module becomes SPIR-V 1.4 at least, in which `OpSelect` and `OpCopyLogical` say most.
pub fn choose_entry_point(module: &mut Module, index: usize) {
    choose(module, index, module.entry_points.len() == 1);
}

/// As [`choose_entry_point`], but the resources of all entry points stay.
pub fn choose_entry_point_with_all_resources(module: &mut Module, index: usize) {
    choose(module, index, true);
}

fn choose(module: &mut Module, index: usize, keeps_resources: bool) {
    module.entry_points = vec![module.entry_points.swap_remove(index)];
    let function = module.entry_points[0].function;
    module.retain_modes(|mode| mode.function == function);
    module.functions.iter_mut().for_each(|function| function.unreachable.clear());
    remove_remarks(module);

    let reach = Reach::of(module);
    let reached = FxHashSet::from_iter(reach.functions_from([function]));
    let mut kept = reach.variables_from(function);
    let listed = FxHashSet::from_iter(&module.entry_points[0].interface);
    let mut unlisted: Vec<Id> = kept.iter().copied().filter(|id| !listed.contains(id)).collect();
    unlisted.sort_unstable();
    let mut place = 0..;
    module.functions.retain(|_| place.next().is_some_and(|place| reached.contains(&place)));
    let is_internal = |id| matches!(module.kind(id), Kind::Other(StorageClass::Private | StorageClass::Workgroup));
    kept.extend(module.entry_points[0].interface.iter().copied().filter(|&id| !is_internal(id)));
    module.retain_globals(|module, id| {
        !module.is_variable(id) || kept.contains(&id) || keeps_resources && module.is_resource(id)
    });
    module.version = module.version.max(Version::V1_4);
    module.entry_points[0].interface.extend(unlisted);
}

/// Removes the non-semantic instructions, but for `DebugPrintf`. Lines stay, for the places of refusals.
fn remove_remarks(module: &mut Module) {
    if module.imports.iter().all(|import| import.set == Some(ExtInstSet::GlslStd450)) {
        return;
    }
    let is_remark = |module: &Module, id: Id| {
        module.debug_instruction(id).is_some()
            || module[id].op != Op::ExtInstImport
                && module.is_non_semantic(id)
                && module.extended(id).is_none_or(|it| it.set != ExtInstSet::DebugPrintf)
    };
    module.edit_functions(|module, function| {
        function.blocks.iter_mut().for_each(|block| block.body.retain(|&id| !is_remark(module, id)));
    });
    module.retain_globals(|module, id| !is_remark(module, id));
    module.trailer.clear();
    module.places.iter_mut().for_each(|place| place.scope = Id::NONE);
}

/// Removes the global variables that no function mentions, unless `keep` wants them.
pub fn remove_unused_variables(module: &mut Module, keep: impl Fn(&Module, Id) -> bool) {
    let used: FxHashSet<Id> = Reach::of(module).mentioned_variables().collect();
    module.retain_globals(|module, id| !module.is_variable(id) || used.contains(&id) || keep(module, id));
}

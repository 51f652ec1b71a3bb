//! What a text's entry points do not reach goes.

use rustc_hash::FxHashSet;
use shadewright_ir::{Id, Kind, Module, Reach};
use shadewright_spirv::{ExtInstSet, Op, StorageClass, Version};

/// Leaves only the entry point at `index`, the functions that it reaches, and the variables that are its own. Resources
/// that it does not use stay if it is the only entry point, since a host may still look for them.
///
/// The module becomes SPIR-V 1.4 at least, in which `OpSelect` and `OpCopyLogical` say most.
pub fn choose_entry_point(module: &mut Module, index: usize) {
    let unused = if module.entry_points.len() == 1 { UnusedResources::Kept } else { UnusedResources::Removed };
    module.entry_points = vec![module.entry_points.swap_remove(index)];
    sweep(module, unused);
}

/// What becomes of the resources that no entry point uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnusedResources {
    /// They stay, since a host may look for them.
    Kept,
    /// They go.
    Removed,
}

/// The work of [`choose_entry_point`], for all the entry points that the module has. Each then lists every variable
/// that it uses.
pub fn sweep(module: &mut Module, unused: UnusedResources) {
    let starts: FxHashSet<Id> = module.entry_points.iter().map(|it| it.function).collect();
    module.retain_modes(|mode| starts.contains(&mode.function));
    module.functions.iter_mut().for_each(|function| function.unreachable.clear());
    remove_remarks(module);

    let reach = Reach::of(module);
    let mut kept = FxHashSet::<Id>::default();
    for (index, mut used) in reach.variables_by_entry_point(module).into_iter().enumerate() {
        let is_internal = |id| matches!(module.kind(id), Kind::Other(StorageClass::Private | StorageClass::Workgroup));
        let listed: FxHashSet<Id> = module.entry_points[index].interface.iter().copied().collect();
        kept.extend(listed.iter().filter(|&&id| !is_internal(id)).chain(&used));
        used.retain(|id| !listed.contains(id));
        module.entry_points[index].interface.extend(used);
    }
    let (reached, mut place) = (FxHashSet::from_iter(reach.functions_from(starts)), 0..);
    module.functions.retain(|_| place.next().is_some_and(|place| reached.contains(&place)));
    retain_variables(module, |module, id| {
        kept.contains(&id) || unused == UnusedResources::Kept && module.is_resource(id)
    });
    module.version = module.version.max(Version::V1_4);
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
    retain_variables(module, |module, id| used.contains(&id) || keep(module, id));
}

fn retain_variables(module: &mut Module, keep: impl Fn(&Module, Id) -> bool) {
    module.retain_globals(|module, id| !module.is_variable(id) || keep(module, id));
}

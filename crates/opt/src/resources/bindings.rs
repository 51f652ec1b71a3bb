//! Renumbering descriptor sets and bindings.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Kind, Module, Reach};
use shadewright_spirv::Decoration;

use super::cannot;
use crate::Error;

pub fn switch_set(module: &mut Module, from: u32, to: u32) {
    for variable in module.global_variables().into_iter().filter(|variable| variable.decorations.set == Some(from)) {
        module.decorate(variable.id, Decoration::DescriptorSet, to);
    }
}

/// Gives the resources that an entry point uses in one set rising bindings, each moving no further than it must. Of
/// those that share a binding, a sampler comes last.
///
/// Moving one can make a conflict for another entry point. So all resources are taken in their original order, and each
/// goes above the last one of every entry point that uses it.
pub fn resolve_conflicts(module: &mut Module) -> Result<(), Error> {
    let mut users: FxHashMap<Id, Vec<usize>> = FxHashMap::default();
    for (entry_point, variables) in Reach::of(module).variables_by_entry_point(module).into_iter().enumerate() {
        variables.into_iter().for_each(|variable| users.entry(variable).or_default().push(entry_point));
    }
    let mut variables = module.global_variables();
    variables.sort_by_key(|variable| (variable.slot(), variable.kind == Kind::Sampler, variable.id));
    let mut lowest_free: FxHashMap<(usize, u32), u64> = FxHashMap::default();
    for variable in variables {
        let (Some((set, declared)), Some(users)) = (variable.slot(), users.get(&variable.id)) else { continue };
        let binding =
            users.iter().filter_map(|&user| lowest_free.get(&(user, set))).fold(declared.into(), |a, &b| b.max(a));
        lowest_free.extend(users.iter().map(|&user| ((user, set), binding + 1)));
        let binding =
            u32::try_from(binding).map_err(|_| cannot(module, variable.id, "has no later binding to move to"))?;
        if binding != declared {
            module.decorate(variable.id, Decoration::Binding, binding);
        }
    }
    Ok(())
}

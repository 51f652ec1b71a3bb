//! Inputs and outputs that a stage does not use.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Kind, Module, Reach, TypeId};
use shadewright_spirv::{ExecutionModel, Op, StorageClass};

/// Makes each entry point list only what it reaches. The variables stay declared, for a later sweep to remove.
pub fn unlist_unused(module: &mut Module) {
    let reached = Reach::of(module).variables_by_entry_point(module);
    for (entry_point, reached) in module.entry_points.iter_mut().zip(reached) {
        entry_point.interface.retain(|id| reached.binary_search(id).is_ok());
    }
}

/// Cuts the unread end off each input array of a vertex shader. Any other stage's inputs must match a stage before it.
pub fn shorten_inputs(module: &mut Module) {
    if module.entry_points.iter().any(|entry_point| entry_point.model != ExecutionModel::Vertex) {
        return;
    }
    let arrays = module.global_variables().into_iter().filter(|variable| {
        variable.kind == Kind::Input
            && variable.decorations.built_in.is_none()
            && module[variable.ty].op == Op::TypeArray
    });
    // How many elements of each are needed. One that is used in any other way than by a constant index is dropped.
    let mut needed: FxHashMap<Id, u32> = arrays.map(|variable| (variable.id, 1)).collect();
    for id in module.code() {
        let element = module.chain(id).and_then(|chain| module.index(module.resolve(*chain.indices.first()?)));
        for used in module.uses(id).map(|used| module.resolve(used)) {
            match element {
                Some(element) => _ = needed.entry(used).and_modify(|count| *count = (element + 1).max(*count)),
                None => _ = needed.remove(&used),
            }
        }
    }
    for variable in module.globals.clone() {
        let array = module.pointee(variable);
        let Some(&count) = needed.get(&variable).filter(|&&count| Some(count) < module.member_count(array)) else {
            continue;
        };
        let (element, length): (TypeId, Id) = (module.member_type(array, 0), module.word(count));
        let shorter = module.intern_type(Op::TypeArray, (element, length));
        module[variable].ty = module.pointer_type(StorageClass::Input, shorter);
    }
    module.sort_globals();
}

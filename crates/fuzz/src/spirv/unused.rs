//! Cuts outside the functions.

use rustc_hash::FxHashMap;
use shadewright_ir::{Id, Module};
use shadewright_spirv::Op;

use super::cuts::Cut;

/// Which ids the code of the entry points leads to. Being listed in an interface does not count.
pub fn live(module: &Module) -> Vec<bool> {
    let functions: FxHashMap<Id, _> = module.functions.iter().map(|function| (function.id, function)).collect();
    let mut live = vec![false; module.bound()];
    let mut work: Vec<Id> = module
        .entry_points
        .iter()
        .map(|entry_point| entry_point.function)
        .chain(module.execution_modes.iter().copied())
        .collect();
    work.extend(module.functions.iter().filter(|_| module.entry_points.is_empty()).map(|function| function.id));
    while let Some(id) = work.pop().map(|id| module.resolve(id)) {
        if std::mem::replace(&mut live[id], true) {
            continue;
        }
        work.extend(
            module
                .uses(id)
                .chain([module[id].ty.into()])
                .chain(module.annotations(id).flat_map(|item| item.ids()).copied()),
        );
        if let Some(function) = (module[id].op == Op::Function).then(|| functions.get(&id)).flatten() {
            work.extend(
                function.blocks.iter().flat_map(|block| block.arguments().chain(block.parameters.iter().copied())),
            );
            work.extend(function.instructions().chain(function.parameters.iter().copied()));
        }
    }
    live
}

/// Users come before what they use.
pub fn declarations(module: &Module) -> Vec<Cut> {
    let live = live(module);
    let declared = module
        .globals
        .iter()
        .copied()
        .chain(module.functions.iter().map(|function| function.id))
        .chain(module.trailer.iter().copied());
    declared.rev().filter(|&id| !live[id]).map(Cut::Remove).collect()
}

pub fn annotations(module: &Module) -> Vec<Cut> {
    // One past the list stands for the decorations that are kept as marks.
    let count = |id: Id| module.annotations(id).count() + usize::from(module[id].marks.intersects(super::heal::HINTS));
    module.ids().flat_map(|id| (0..count(id)).rev().map(move |index| Cut::Annotation(id, index))).collect()
}

pub fn preamble(module: &Module) -> Vec<Cut> {
    let lists = [&module.processes, &module.sources, &module.execution_modes, &module.extensions, &module.capabilities];
    lists.into_iter().flatten().copied().chain(module.imports.iter().map(|import| import.id)).map(Cut::Remove).collect()
}

pub fn members(module: &Module) -> Vec<Cut> {
    let structures = module.globals.iter().filter(|&&id| module[id].op == Op::TypeStruct);
    structures
        .flat_map(|&id| std::iter::repeat_n(Cut::LastMember(id.as_type()), module.operands(id).len().saturating_sub(1)))
        .collect()
}

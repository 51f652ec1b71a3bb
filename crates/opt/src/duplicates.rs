//! Merges declarations that say the same, within one module or among modules that have been appended to one another.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module};
use shadewright_spirv::Op;

pub fn remove(module: &mut Module) {
    module.capabilities = without_repeats(module, module.capabilities.clone());
    module.extensions = without_repeats(module, module.extensions.clone());
    module.models = without_repeats(module, module.models.clone());
    let imports =
        FxHashSet::from_iter(without_repeats(module, module.imports.iter().map(|import| import.id).collect()));
    module.imports.retain(|import| imports.contains(&import.id));
    module.ids().for_each(|id| module.remove_repeated_annotations(id));
    merge_types(module);
    relax_copies(module);
}

/// Replaces each instruction of `list` that has the same words as an earlier one.
fn without_repeats(module: &mut Module, mut list: Vec<Id>) -> Vec<Id> {
    let mut seen = FxHashMap::default();
    list.retain(|&id| {
        let first = *seen.entry((module[id].op, module.operands(id).to_vec())).or_insert(id);
        module.replace(id, first);
        first == id
    });
    list
}

/// Two types or constants are the same if their words and decorations are. A pointer that is declared ahead is known
/// by the shape of what it leads to, since its pointee does not exist yet.
fn merge_types(module: &mut Module) {
    let mut seen = FxHashMap::default();
    let mut ahead = FxHashMap::default();
    for id in module.take_globals() {
        module.resolve_uses(id);
        let op = module[id].op;
        if op == Op::TypeForwardPointer {
            let pointer = module.argument(id, 0);
            let first = *ahead.entry(outline(module, pointer)).or_insert(pointer);
            module.replace(pointer, first);
            module.globals.extend((first == pointer).then_some(id));
            continue;
        }
        let mut first = id;
        if op.is_type() || module.is_constant(id) {
            first = *seen
                .entry((
                    op,
                    module.resolve(module[id].ty.into()),
                    module.operands(id).to_vec(),
                    decorations(module, id),
                ))
                .or_insert(id);
        }
        module.replace(id, first);
        module.globals.extend((first == id && !module.is_replaced(id)).then_some(id));
    }
}

/// `OpCopyLogical` needs two types, and those may have become one.
fn relax_copies(module: &mut Module) {
    for id in module.ids() {
        if module[id].op == Op::CopyLogical
            && module.resolve(module[id].ty.into()) == module.resolve(module[module.argument(id, 0)].ty.into())
        {
            module[id].op = Op::CopyObject;
        }
    }
}

fn decorations(module: &Module, id: Id) -> Vec<(Op, Vec<u32>)> {
    let mut list: Vec<_> =
        module.annotations(id).filter(|item| !item.is_name()).map(|item| (item.op, item.operands.to_vec())).collect();
    list.sort_unstable();
    list
}

/// The words of everything that `ty` leads to, with each id given as the order in which it was met.
fn outline(module: &Module, ty: Id) -> Vec<u32> {
    let (mut met, mut order, mut words) = (FxHashMap::from_iter([(ty, 0)]), vec![ty], Vec::new());
    let mut next = 0;
    while let Some(&id) = order.get(next) {
        next += 1;
        words.extend([module[id].op.0.into(), module.operands(id).len() as u32]);
        for (index, &word) in module.operands(id).iter().enumerate() {
            words.push(if module[id].is_id(index) {
                *met.entry(module.argument(id, index)).or_insert_with_key(|&used| {
                    order.push(used);
                    order.len() as u32 - 1
                })
            } else {
                word
            });
        }
        words.extend(decorations(module, id).into_iter().flat_map(|(_, operands)| operands));
    }
    words
}

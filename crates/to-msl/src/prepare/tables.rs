//! SPIR-V can index only a variable, so a compiler copies a constant array into one. Each thread would make that copy.
//! MSL can index the constant itself.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module};
use shadewright_spirv::{Op, StorageClass};

use super::{Facts, Traits};

/// Finds the arrays that only ever hold one constant, and removes their stores.
pub fn find(module: &mut Module, facts: &mut Facts) {
    let is_table = |id: Id| module[id].op == Op::ConstantComposite && module[module[id].ty].op == Op::TypeArray;
    if !module.globals.iter().any(|&id| is_table(id)) {
        return;
    }
    // A variable that may hold anything else is mapped to `NONE`.
    let mut held = FxHashMap::<Id, Id>::default();
    let mut note = |pointer: Id, value: Id| {
        let variable = module.root(pointer);
        let is_own = matches!(module.storage_class(variable), Some(StorageClass::Function | StorageClass::Private));
        if is_own && module[variable].op == Op::Variable && module.element(module.pointee(variable)).is_some() {
            let value = if pointer == variable && is_table(value) { value } else { Id::NONE };
            held.entry(variable)
                .and_modify(|known| *known = if *known == value { value } else { Id::NONE })
                .or_insert(value);
        }
    };
    for id in module.globals.iter().copied().filter(|&id| module[id].op == Op::Variable).chain(module.code()) {
        match module[id].op {
            Op::Variable => module.initializer(id).into_iter().for_each(|value| note(id, value)),
            Op::Store => note(module.argument(id, 0), module.argument(id, 1)),
            Op::FunctionCall | Op::Select | Op::ExtInst => module.uses(id).for_each(|used| note(used, Id::NONE)),
            _ => {}
        }
    }
    held.retain(|_, value| value.is_some());
    if held.is_empty() {
        return;
    }
    module.edit_functions(|module, function| {
        function.variables.retain(|variable| !held.contains_key(variable));
        for block in &mut function.blocks {
            block.body.retain(|&id| module[id].op != Op::Store || !held.contains_key(&module.argument(id, 0)));
        }
    });
    let mut variables: Vec<Id> = held.keys().copied().collect();
    variables.sort_unstable();
    let mut named = FxHashSet::default();
    for variable in variables {
        let name = module.name(variable).filter(|name| name != "indexable").map(|name| name.into_owned());
        if let Some(name) = name.filter(|_| module.name(held[&variable]).is_none() && named.insert(held[&variable])) {
            module.set_name(held[&variable], &name);
        }
        // No function declares a variable of this class.
        module.rewrite(variable, Op::Variable, StorageClass::Private);
        facts.add_traits(variable, Traits::TABLE);
    }
    module.retain_globals(|_, id| !held.contains_key(&id));
    facts.tables = held;
}

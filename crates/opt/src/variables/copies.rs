//! Array copy propagation: a variable that only ever holds a copy of something else is replaced by the original.
//!
//! Front ends copy an array into a variable to index it, or to pass it by value. The original may be a constant, which
//! becomes the initialiser of one shared variable; memory that never changes; or a variable that is not written again.

use rustc_hash::FxHashMap;
use shadewright_ir::{BlockId, Function, Id, Ids, Module, Table, TypeId};
use shadewright_spirv::{MemoryAccess, Op, StorageClass};

use super::{Access, Path, access, escaping, escaping_at_exit, is_ordinary, pointer_users};
use crate::analysis::Analysis;
use crate::facts::{Facts, Memory, is_chain};
use crate::pipeline::Context;

/// How a variable is used. Positions count instructions in block order.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// What every store gives the whole variable, or else its initialiser.
    value: Id,
    first_store: Option<BlockId>,
    last_write: u32,
    /// Whether it holds anything but `value`.
    is_changed: bool,
    escapes: bool,
    /// Whether a pointer into it is made or read where the first store does not dominate.
    is_used_early: bool,
    /// Whether a structure or an array is loaded from it.
    is_loaded_whole: bool,
    is_removed: bool,
}

pub fn propagate_copies(context: &mut Context, function: &mut Function) -> bool {
    if function.variables.is_empty() {
        return false;
    }
    context.analysis.need_dominators(function);
    let Context { module, facts, analysis, numbers: [owners, positions, _], .. } = context;
    let mut usages = scan(module, analysis, function, owners, positions);
    let (mut tables, mut hoisted, mut changed) = (FxHashMap::default(), Vec::new(), false);
    for (index, &variable) in (1..).zip(&function.variables) {
        let usage = usages[index];
        if usage.is_changed || usage.escapes || usage.value.is_none() {
            continue;
        }
        if module.is_constant(usage.value) {
            module.rewrite(variable, Op::Variable, (StorageClass::Function, usage.value));
            module.replace(variable, *tables.entry(usage.value).or_insert(variable));
        } else if let Some((load, path)) = original(module, usage).filter(|_| !usage.is_used_early) {
            let source = module.root(module.argument(load, 0));
            let earlier = usages[owners.get(source) as usize];
            if !is_stable(module, facts, source, earlier, positions.get(load)) {
                continue;
            }
            hoisted.push((index as u32, redirect(module, variable, load, &path)));
        } else {
            continue;
        }
        usages[index].is_removed = true;
        changed |= usage.first_store.is_some() || module.is_replaced(variable);
    }
    if changed {
        rewrite(module, function, &usages, owners, hoisted.into_iter().collect());
    }
    changed
}

fn scan(
    module: &Module,
    analysis: &Analysis,
    function: &Function,
    owners: &mut Table<u32>,
    positions: &mut Table<u32>,
) -> Vec<Usage> {
    owners.clear();
    let mut usages = vec![Usage::default()];
    for &variable in &function.variables {
        owners.set(variable, usages.len() as u32);
        usages.push(Usage {
            value: module.initializer(variable).unwrap_or_default(),
            escapes: !is_ordinary(module, variable),
            ..Usage::default()
        });
    }
    let mut position = 0;
    for (block_id, block) in function.numbered_blocks() {
        for id in pointer_users(module, block) {
            position += 1;
            let access = access(module, id);
            escaping(module, id, access, |used| usages[owners.get(used) as usize].escapes = true);
            let pointer = module.argument(id, 0);
            let usage = &mut usages[owners.get(pointer) as usize];
            match access {
                Access::Store => {
                    let value = module.argument(id, 1);
                    usage.is_changed |=
                        module[pointer].op != Op::Variable || usage.value.is_some() && usage.value != value;
                    (usage.value, usage.last_write) = (value, position);
                    usage.first_store.get_or_insert(block_id);
                    owners.set(id, owners.get(pointer));
                }
                Access::Chain | Access::Load => {
                    usage.is_used_early |= usage.first_store.is_none_or(|store| !analysis.dominates(store, block_id));
                    if access == Access::Chain {
                        owners.set(id, owners.get(pointer));
                    } else {
                        usage.is_loaded_whole |= module.shape(module[id].ty).is_none();
                        positions.set(id, position);
                    }
                }
                Access::Debug | Access::Other => {}
            }
        }
        escaping_at_exit(module, block, |used| usages[owners.get(used) as usize].escapes = true);
    }
    usages
}

/// The load that a variable's value comes from, and the indices of the member of that load which it is.
fn original(module: &Module, usage: Usage) -> Option<(Id, Path)> {
    let (mut value, mut path) = (usage.value, Path::new());
    loop {
        match module[value].op {
            Op::Load => {
                return (module.memory_access(value) == MemoryAccess::NONE && usage.first_store.is_some())
                    .then_some((value, path));
            }
            Op::CompositeExtract => path.insert_from_slice(0, module.literals_from(value, 1)),
            // The layouts differ, which only shows in the types of structures and arrays.
            Op::CopyLogical if !usage.is_loaded_whole => {}
            _ => return None,
        }
        value = module.argument(value, 0);
    }
}

/// Whether `source` stays as it is after the load at `position`, and may be indexed as freely as a copy.
fn is_stable(module: &Module, facts: &Facts, source: Id, usage: Usage, position: u32) -> bool {
    match facts.memory(module, source) {
        Memory::Local => !usage.escapes && usage.last_write < position,
        // Indices into push constants and arrays of descriptors must be uniform.
        Memory::Constant => match module.storage_class(source) {
            Some(StorageClass::Uniform | StorageClass::StorageBuffer) => {
                module[module.pointee(source)].op == Op::TypeStruct
            }
            class => class == Some(StorageClass::Input),
        },
        _ => false,
    }
}

/// Replaces `variable` with a new access chain to its original, which is to stand where the first store did.
fn redirect(module: &mut Module, variable: Id, load: Id, path: &[u32]) -> Id {
    let mut operands = Ids::from_slice(&[module.argument(load, 0)]);
    operands.extend(path.iter().map(|&index| module.word(index)));
    let chain = module.add_at(load, Op::AccessChain, TypeId::NONE, &operands);
    module.replace(variable, chain);
    chain
}

fn rewrite(
    module: &mut Module,
    function: &mut Function,
    usages: &[Usage],
    owners: &Table<u32>,
    mut chains: FxHashMap<u32, Id>,
) {
    for block in &mut function.blocks {
        block.body.retain_mut(|id| {
            let owner = owners.get(*id);
            if module[*id].op == Op::Store && usages[owner as usize].is_removed {
                let Some(chain) = chains.remove(&owner) else { return false };
                *id = chain;
            }
            if access(module, *id) == Access::Debug && is_chain(module[module.debug_subject(*id)].op) {
                return false;
            }
            if access(module, *id) == Access::Chain && (owner != 0 || module[*id].ty.is_none()) {
                retype(module, *id);
            }
            true
        });
    }
    function.variables.retain(|&variable| !module.is_replaced(variable));
}

fn retype(module: &mut Module, chain: Id) {
    let base = module.argument(chain, 0);
    let pointee = module.indexed_type(module.pointee(base), module.arguments_from(chain, 1));
    if let Some(class) = module.storage_class(base) {
        module[chain].ty = module.pointer_type(class, pointee);
    }
}

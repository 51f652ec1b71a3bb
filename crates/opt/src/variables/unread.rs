//! Removes the stores to `Workgroup` and `Private` variables that no function reads.

use shadewright_ir::{Function, Id, Marks, Module};
use shadewright_spirv::{Op, StorageClass};

use super::{Access, access, escaping, escaping_at_exit, pointer_users};
use crate::facts::Memory;
use crate::pipeline::Context;

/// Gives the places of the functions that it changed.
pub fn remove_unread(context: &mut Context, functions: &mut [Function]) -> Vec<usize> {
    let Context { module, facts, ids: [unread, owners, _], .. } = context;
    let module: &Module = module;
    let is_internal = |&&id: &&Id| {
        matches!(module.storage_class(id), Some(StorageClass::Workgroup | StorageClass::Private))
            && !module[id].marks.contains(Marks::DECORATED)
            && facts.memory(module, id) == Memory::Distinct
    };
    unread.clear();
    owners.clear();
    if module.globals.iter().filter(is_internal).map(|&id| unread.set(id, id)).count() == 0 {
        return Vec::new();
    }
    module
        .globals
        .iter()
        .flat_map(|&id| module.uses(id))
        .filter(|&id| module[id].op == Op::Variable)
        .for_each(|id| unread.set(id, Id::NONE));
    for block in functions.iter().flat_map(|function| &function.blocks) {
        for id in pointer_users(module, block) {
            let access = if is_shared_store(module[id].op) { Access::Store } else { access(module, id) };
            escaping(module, id, access, |used| unread.set(owners.map(used), Id::NONE));
            match access {
                Access::Chain => owners.set(id, owners.map(module.argument(id, 0))),
                Access::Load => unread.set(owners.map(module.argument(id, 0)), Id::NONE),
                _ => {}
            }
        }
        escaping_at_exit(module, block, |used| unread.set(owners.map(used), Id::NONE));
    }
    if module.globals.iter().all(|&id| unread.get(id).is_none()) {
        return Vec::new();
    }
    let count = functions.len();
    let is_needless =
        |id: &mut Id| module[*id].op == Op::Store && unread.get(owners.map(module.argument(*id, 0))).is_some();
    let mut remove = |index: &usize| {
        functions[*index].blocks.iter_mut().map(|block| block.body.extract_if(.., is_needless).count()).sum::<usize>()
            > 0
    };
    (0..count).filter(&mut remove).collect()
}

/// Such a store reads nothing. It stays all the same, since it orders memory or the whole subgroup takes part in it.
fn is_shared_store(op: Op) -> bool {
    matches!(op, Op::AtomicStore | Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV)
}

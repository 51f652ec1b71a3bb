//! Gives an entry point that nothing calls its own local copy of each `Private` variable that no function it may call
//! mentions. Promotion can then take the copy apart.

use shadewright_ir::{Function, Id, Marks, Module, Table};
use shadewright_spirv::{Op, StorageClass};

use super::{Access, access, escaping, escaping_at_exit, pointer_users};
use crate::Passes;
use crate::pipeline::Context;

pub fn localize(context: &mut Context, functions: &mut [Function]) {
    let Context { module, passes, ids: [candidates, owners, copies], .. } = context;
    let is_private = |&&id: &&Id| {
        module[id].op == Op::Variable
            && module.storage_class(id) == Some(StorageClass::Private)
            && !module[id].marks.contains(Marks::DECORATED)
    };
    candidates.clear();
    if module.globals.iter().filter(is_private).map(|&id| candidates.set(id, id)).count() == 0 {
        return;
    }
    // An entry point is a candidate too, until something mentions it.
    module.entry_points.iter().for_each(|entry_point| candidates.set(entry_point.function, entry_point.function));
    for &id in module.globals.iter().chain(&module.trailer) {
        module.uses(id).for_each(|used| candidates.set(used, Id::NONE));
    }
    for id in functions.iter().flat_map(Function::instructions).filter(|&id| module[id].op == Op::FunctionCall) {
        candidates.set(module.argument(id, 0), Id::NONE);
    }
    for function in functions.iter() {
        if candidates.get(function.id).is_none() {
            function
                .instructions()
                .filter(|&id| !module.only_computes(id))
                .flat_map(|id| module.uses(id))
                .for_each(|used| candidates.set(module.resolve(used), Id::NONE));
            function
                .blocks
                .iter()
                .for_each(|block| escaping_at_exit(module, block, |used| candidates.set(used, Id::NONE)));
        } else {
            refuse_escaping(module, function, candidates, owners);
        }
    }
    for function in functions.iter_mut().filter(|function| candidates.get(function.id).is_some()) {
        copies.clear();
        for id in function.blocks.iter().flat_map(|block| &block.body).copied() {
            if module.only_computes(id) {
                continue;
            }
            for index in 0..module.operands(id).len() {
                let used = if module[id].is_id(index) { module.argument(id, index) } else { Id::NONE };
                if candidates.get(used).is_some() && module[used].op == Op::Variable {
                    if copies.get(used).is_none() {
                        copies.set(used, local_copy(module, used));
                        function.variables.push(copies.get(used));
                    }
                    module.set_operand(id, index, copies.get(used));
                }
            }
            if access(module, id) == Access::Chain {
                follow_storage_class(module, id);
            }
        }
    }
    if !passes.contains(Passes::DEAD_GLOBALS) {
        module.retain_globals(|_, id| candidates.get(id).is_none());
    }
}

/// A pointer that is passed on cannot change its type.
fn refuse_escaping(module: &Module, function: &Function, candidates: &mut Table<Id>, owners: &mut Table<Id>) {
    owners.clear();
    for block in &function.blocks {
        for id in pointer_users(module, block) {
            let access = access(module, id);
            let op = module[id].op;
            if access == Access::Chain {
                owners.set(id, owners.map(module.argument(id, 0)));
            } else if op == Op::Store
                || op == Op::FunctionCall
                || module.storage_class(id).is_some()
                || !is_local_operation(module, id)
            {
                escaping(module, id, access, |used| candidates.set(owners.map(used), Id::NONE));
            }
        }
        escaping_at_exit(module, block, |used| candidates.set(owners.map(used), Id::NONE));
    }
}

/// Whether an instruction that takes a pointer takes one to a local variable as well as to a private one.
fn is_local_operation(module: &Module, id: Id) -> bool {
    let object = module[module.pointee(module.uses(id).next().map_or(Id::NONE, |first| module.resolve(first)))].op;
    matches!(module[id].op, Op::ExtInst | Op::CopyMemory)
        || module[id].op != Op::Load
            && matches!(object, Op::TypeRayQueryKHR | Op::TypeHitObjectNV | Op::TypeHitObjectEXT)
}

fn local_copy(module: &mut Module, variable: Id) -> Id {
    let copy = module.duplicate(variable);
    module[copy].ty = module.pointer_type(StorageClass::Function, module.pointee(variable));
    module.set_operand(copy, 0, StorageClass::Function);
    copy
}

/// Gives an access chain the storage class of its base.
fn follow_storage_class(module: &mut Module, chain: Id) {
    if let Some(class) =
        module.storage_class(module.argument(chain, 0)).filter(|&class| Some(class) != module.storage_class(chain))
    {
        module[chain].ty = module.pointer_type(class, module.pointee(chain));
    }
}

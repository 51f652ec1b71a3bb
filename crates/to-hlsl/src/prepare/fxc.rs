//! FXC keeps a thread's variables in registers, and can choose one at run time only from a plain array. It refuses to
//! write a component of a vector, a column of a matrix or an element of a structure's array by an index that it does
//! not know.

use shadewright_ir::{Cursor, Id, Indices, Module};
use shadewright_spirv::{Op, StorageClass};

/// The first index of a pointer that FXC cannot write through.
struct Obstacle {
    root: Id,
    indices: Indices,
    position: usize,
}

fn obstacle(module: &Module, pointer: Id) -> Option<Obstacle> {
    let in_registers = [StorageClass::Function, StorageClass::Private, StorageClass::Output];
    module.chain(pointer).filter(|_| module.storage_class(pointer).is_some_and(|it| in_registers.contains(&it)))?;
    let (root, indices) = module.path(pointer);
    let (mut ty, mut is_in_structure) = (module.pointee(root), false);
    for position in 0..indices.len() {
        is_in_structure |= module[ty].op == Op::TypeStruct;
        if module.index(indices[position]).is_none() && (is_in_structure || module.shape(ty).is_some()) {
            return Some(Obstacle { root, indices, position });
        }
        ty = module.indexed_type(ty, &indices[position..=position]);
    }
    None
}

pub fn avoid_indexed_stores(module: &mut Module) {
    module.rewrite_code(|cursor, id| match cursor[id].op {
        Op::Store if obstacle(cursor, cursor.argument(id, 0)).is_some() => {
            store(cursor, cursor.argument(id, 0), cursor.argument(id, 1))
        }
        Op::FunctionCall => call(cursor, id),
        _ => cursor.keep(id),
    });
}

/// An `inout` argument is stored when the call returns.
fn call(cursor: &mut Cursor, id: Id) {
    let mut copies = Vec::new();
    for position in 1..cursor[id].operand_count() {
        let pointer = cursor.argument(id, position);
        if obstacle(cursor, pointer).is_some() {
            let (copy, value) = (cursor.variable(cursor.pointee(pointer)), cursor.load(pointer));
            cursor.store(copy, value);
            cursor.set_operand(id, position, copy);
            copies.push((pointer, copy));
        }
    }
    cursor.keep(id);
    for (pointer, copy) in copies {
        let value = cursor.load(copy);
        store(cursor, pointer, value);
    }
}

fn store(cursor: &mut Cursor, pointer: Id, value: Id) {
    let Some(Obstacle { root, indices, position }) = obstacle(cursor, pointer) else {
        cursor.store(pointer, value);
        return;
    };
    let whole = cursor.access_chain(root, &indices[..position]);
    let (ty, index) = (cursor.pointee(whole), indices[position]);
    if cursor.shape(ty).is_none() {
        // The array is changed in a copy that stands alone.
        let (copy, old) = (cursor.variable(ty), cursor.load(whole));
        cursor.store(copy, old);
        let part = cursor.access_chain(copy, &indices[position..]);
        store(cursor, part, value);
        let new = cursor.load(copy);
        cursor.store(whole, new);
        return;
    }
    // Each part that could be meant is written, with its old value unless it is.
    for candidate in 0..cursor.member_count(ty).unwrap_or(0) {
        let (index_type, mut indices) = (cursor[index].ty, indices.clone());
        indices[position] = cursor.scalar_constant(index_type, candidate.into());
        let (is_meant, part) =
            (cursor.compare(Op::IEqual, index, indices[position]), cursor.access_chain(root, &indices));
        let old = cursor.load(part);
        let new = cursor.emit(Op::Select, cursor[old].ty, [is_meant, value, old]);
        store(cursor, part, new);
    }
}

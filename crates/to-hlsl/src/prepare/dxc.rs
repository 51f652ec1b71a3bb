//! Valid code that DXC gets wrong, said in a way that it gets right.

use shadewright_ir::{Id, Module};
use shadewright_spirv::Op;

use super::Facts;

/// DXC never ends on a structure or an array that is assigned to itself. A value that may be so goes through a name.
pub fn avoid_self_assignments(module: &mut Module) {
    let is_suspect = |module: &Module, id: Id| {
        let value = if module[id].op == Op::Store { module.argument(id, 1) } else { return false };
        module[value].op == Op::Load
            && matches!(module[module[value].ty].op, Op::TypeStruct | Op::TypeArray)
            && module.root(module.argument(value, 0)) == module.root(module.argument(id, 0))
    };
    if !module.code().any(|id| is_suspect(module, id)) {
        return;
    }
    module.rewrite_code(|cursor, id| {
        if is_suspect(cursor, id) {
            let value = cursor.argument(id, 1);
            if cursor.body.last() == Some(&value) && cursor.argument(value, 0) == cursor.argument(id, 0) {
                return;
            }
            let copy = cursor.unary(Op::CopyObject, value);
            cursor.set_operand(id, 1, copy);
        }
        cursor.keep(id);
    });
}

/// DXC makes invalid code when it indexes a matrix of a constant buffer at run time, unless that is square. A copy in a
/// variable is indexed correctly.
pub fn copy_indexed_matrices(module: &mut Module, facts: &Facts) {
    let is_oblong = |module: &Module, ty| module.shape(ty).is_some_and(|it| it.columns > 1 && it.columns != it.rows);
    if !module.globals.iter().any(|&id| module[id].op == Op::TypeMatrix && is_oblong(module, id.as_type())) {
        return;
    }
    module.rewrite_code(|cursor, id| {
        let pointer = cursor.argument(id, 0);
        if cursor[id].op == Op::Load && facts.is_in_constant_buffer(cursor, pointer) {
            let (root, indices) = cursor.path(pointer);
            let is_obstacle = |&(position, &index): &(usize, &Id)| {
                cursor.index(index).is_none()
                    && is_oblong(cursor, cursor.indexed_type(cursor.pointee(root), &indices[..position]))
            };
            if let Some((position, _)) = indices.iter().enumerate().find(is_obstacle) {
                let matrix = cursor.access_chain(root, &indices[..position]);
                let (copy, value) = (cursor.variable(cursor.pointee(matrix)), cursor.load(matrix));
                cursor.store(copy, value);
                let part = cursor.access_chain(copy, &indices[position..]);
                return cursor.keep_as(id, Op::Load, part);
            }
        }
        cursor.keep(id);
    });
}

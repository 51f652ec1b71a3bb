//! DXC makes invalid code when it indexes a matrix of a constant buffer at run time, unless that is square. A copy in a
//! variable is indexed correctly.

use shadewright_ir::{Id, Module};
use shadewright_spirv::Op;

use super::Facts;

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

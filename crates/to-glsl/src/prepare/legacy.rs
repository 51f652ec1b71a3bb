//! What GLSL before 130 and ESSL 100 lack: integers between stages, and matrices stored by rows.

use rustc_hash::FxHashSet;
use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id, Kind, Module, Qualifiers, TypeId};
use shadewright_lift::Refusal;
use shadewright_spirv::{ExecutionModel, Op};

/// Declares each signed attribute and varying as floats, and converts what is loaded from it or stored to it. Unsigned
/// ones need an extension anyway, and that has attributes and varyings of their type.
pub fn make_floats(module: &mut Module) {
    let (mut changed, is_vertex) = (FxHashSet::default(), module.entry_points[0].model == ExecutionModel::Vertex);
    for variable in module.global_variables() {
        let is_integer = module.shape(variable.ty).is_some_and(|shape| shape.scalar == Scalar::I32);
        let is_passed = variable.kind == Kind::Input || variable.kind == Kind::Output && is_vertex;
        if is_passed && variable.decorations.built_in.is_none() && is_integer {
            let floats = module.with_scalar(variable.ty, Scalar::F32);
            module[variable.id].ty = module.pointer_type(variable.class, floats);
            changed.insert(variable.id);
        }
    }
    module.rewrite_code(|cursor, id| {
        let pointer = cursor.argument(id, 0);
        let is_access = matches!(cursor[id].op, Op::Load | Op::Store) || cursor.chain(id).is_some();
        match (cursor[id].op, cursor.storage_class(id)) {
            _ if !is_access || !changed.contains(&cursor.root(pointer)) => {}
            (Op::Load, _) => {
                let value = cursor.load(pointer);
                return cursor.keep_as(id, Op::ConvertFToS, value);
            }
            (_, Some(class)) => {
                let integers = cursor.pointee(id);
                let floats = cursor.with_scalar(integers, Scalar::F32);
                cursor[id].ty = cursor.pointer_type(class, floats);
            }
            (_, None) => {
                let value = cursor.convert(Op::ConvertSToF, cursor.argument(id, 1), Scalar::F32);
                cursor.set_operand(id, 1, value);
            }
        }
        cursor.keep(id);
    });
}

/// Whether a member of this type, with these qualifiers, has a square matrix that is stored by rows.
fn holds_rows(module: &Module, ty: TypeId, is_row_major: bool, structures: &FxHashSet<TypeId>) -> bool {
    let element = module.innermost_element(ty);
    structures.contains(&element)
        || is_row_major && module.shape(element).is_some_and(|it| it.columns > 1 && it.columns == it.rows)
}

/// The place that `pointer` names, if it holds such a matrix or is within one: its root, the indices as far as the
/// matrix, and those within it.
fn rows_at(module: &Module, pointer: Id, structures: &FxHashSet<TypeId>) -> Option<(Id, Vec<Id>, Vec<Id>)> {
    let chains: Vec<_> = std::iter::successors(module.chain(pointer), |chain| module.chain(chain.base)).collect();
    let mut indices: Vec<Id> = chains.iter().rev().flat_map(|chain| chain.indices).copied().collect();
    let root = Some(module.root(pointer)).filter(|&root| module.is_resource(root))?;
    let (mut ty, mut is_row_major, mut depth) = (module.pointee(root), false, 0);
    while let Some(&index) = indices.get(depth).filter(|_| module[ty].op != Op::TypeMatrix) {
        if module[ty].op == Op::TypeStruct {
            is_row_major = module.members(ty)[module.index(index)? as usize].decorations.has(Qualifiers::ROW_MAJOR);
        }
        (ty, depth) = (module.indexed_type(ty, &[index]), depth + 1);
    }
    let within = indices.split_off(depth);
    holds_rows(module, ty, is_row_major, structures).then_some((root, indices, within))
}

/// Hosts of spirv-cross give a uniform structure the bytes of the block. These versions take a matrix only by columns,
/// so one that the block has by rows arrives transposed, and each load turns it back.
pub fn transpose_rows(module: &mut Module) -> Result<(), Refusal> {
    let mut structures = FxHashSet::default();
    for ty in module.globals.iter().map(|id| id.as_type()).filter(|&ty| module[ty].op == Op::TypeStruct) {
        let mut members = module.members(ty).into_iter();
        if members.any(|it| holds_rows(module, it.ty, it.decorations.has(Qualifiers::ROW_MAJOR), &structures)) {
            structures.insert(ty);
        }
    }
    if structures.is_empty() {
        return Ok(());
    }
    let rows_of = |module: &Module, id: Id| {
        (module[id].op == Op::Load).then(|| rows_at(module, module.argument(id, 0), &structures)).flatten()
    };
    shadewright_legalize::expand(module, |module, id| {
        module.shape(module[id].ty).is_none() && rows_of(module, id).is_some()
    })?;
    module.rewrite_code(|cursor, id| match rows_of(cursor, id) {
        Some((root, indices, within)) => load_transposed(cursor, id, root, &indices, &within),
        None => cursor.keep(id),
    });
    Ok(())
}

fn load_transposed(cursor: &mut Cursor, load: Id, root: Id, indices: &[Id], within: &[Id]) {
    let pointer = cursor.access_chain(root, indices);
    let stored = cursor.load(pointer);
    if within.is_empty() {
        return cursor.keep_as(load, Op::Transpose, stored);
    }
    let (matrix, copy) = (cursor.unary(Op::Transpose, stored), cursor.variable(cursor[stored].ty));
    cursor.store(copy, matrix);
    let part = cursor.access_chain(copy, within);
    cursor.keep_as(load, Op::Load, part);
}

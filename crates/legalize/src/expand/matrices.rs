//! Formulas for operations on matrices.

use rustc_hash::FxHashMap;
use shadewright_ir::{Cursor, Id, TypeId};
use shadewright_spirv::{GlslStd450 as G, Op};

/// A matrix of the type `ty`, from its components by column and row.
fn build(cursor: &mut Cursor, ty: TypeId, mut component: impl FnMut(&mut Cursor, u32, u32) -> Id) -> Option<Id> {
    let (shape, vector) = (cursor.shape(ty)?, cursor.member_type(ty, 0));
    let column = |column| {
        let components: Vec<Id> = (0..shape.rows.into()).map(|row| component(cursor, column, row)).collect();
        cursor.emit(Op::CompositeConstruct, vector, components)
    };
    let columns: Vec<Id> = (0..shape.columns.into()).map(column).collect();
    Some(cursor.emit(Op::CompositeConstruct, ty, columns))
}

/// The determinants of a matrix's square parts, each computed once. A part is a mask of columns and one of rows.
struct Minors {
    matrix: Id,
    known: FxHashMap<(u32, u32), Id>,
}

impl Minors {
    /// By Laplace's expansion along the part's first column.
    fn of(&mut self, cursor: &mut Cursor, columns: u32, rows: u32) -> Id {
        if let Some(&known) = self.known.get(&(columns, rows)) {
            return known;
        }
        let first = 1 << columns.trailing_zeros();
        let mut sum =
            (columns == first).then(|| cursor.extract(self.matrix, &[columns, rows].map(u32::trailing_zeros)));
        for (position, row) in (0..4).map(|row| 1 << row).filter(|row| rows & row != 0 && columns != first).enumerate()
        {
            let (corner, rest) = (self.of(cursor, first, row), self.of(cursor, columns ^ first, rows ^ row));
            let term = cursor.binary(Op::FMul, corner, rest);
            sum = Some(
                sum.map_or(term, |sum| cursor.binary(if position % 2 == 1 { Op::FSub } else { Op::FAdd }, sum, term)),
            );
        }
        *self.known.entry((columns, rows)).or_insert(sum.unwrap_or_default())
    }
}

pub fn formula(cursor: &mut Cursor, id: Id, operands: &[Id]) -> Option<Id> {
    let ty = cursor[id].ty;
    match (cursor[id].op, cursor.glsl_instruction(id).map(|(function, _)| function), operands) {
        (Op::Transpose, _, &[matrix]) => {
            build(cursor, ty, |cursor, column, row| cursor.extract(matrix, &[row, column]))
        }
        (Op::OuterProduct, _, &[column, row]) => {
            let count = cursor.member_count(ty)?;
            let scaled = |index| {
                let factor = cursor.extract(row, &[index]);
                cursor.binary(Op::VectorTimesScalar, column, factor)
            };
            let columns: Vec<Id> = (0..count).map(scaled).collect();
            Some(cursor.emit(Op::CompositeConstruct, ty, columns))
        }
        (_, Some(function @ (G::Determinant | G::MatrixInverse)), &[matrix]) => {
            let (all, mut minors) =
                ((1 << cursor.member_count(cursor[matrix].ty)?) - 1, Minors { matrix, known: FxHashMap::default() });
            let determinant = minors.of(cursor, all, all);
            if function == G::Determinant {
                return Some(determinant);
            }
            let adjugate = build(cursor, ty, |cursor, column, row| {
                let minor = minors.of(cursor, all ^ 1 << row, all ^ 1 << column);
                if (row + column) % 2 == 1 { cursor.unary(Op::FNegate, minor) } else { minor }
            })?;
            let one = super::like(cursor, determinant, 1.0);
            let factor = cursor.binary(Op::FDiv, one, determinant);
            Some(cursor.binary(Op::MatrixTimesScalar, adjugate, factor))
        }
        _ => None,
    }
}

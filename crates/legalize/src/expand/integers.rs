//! Formulas for operations on integers.

use shadewright_eval::Scalar;
use shadewright_ir::{Cursor, Id};
use shadewright_spirv::{GlslStd450 as G, Op};

use super::like;

pub fn formula(cursor: &mut Cursor, id: Id, operands: &[Id]) -> Option<Id> {
    let ty = cursor[id].ty;
    Some(match (cursor[id].op, operands) {
        (op @ (Op::SRem | Op::UMod), &[x, y]) => {
            let quotient = cursor.emit(if op == Op::SRem { Op::SDiv } else { Op::UDiv }, ty, [x, y]);
            let multiple = cursor.emit(Op::IMul, ty, [y, quotient]);
            cursor.emit(Op::ISub, ty, [x, multiple])
        }
        // The result takes the sign of the divisor, where a remainder has that of the dividend.
        (Op::SMod, &[x, y]) => {
            let remainder = cursor.emit(Op::SRem, ty, [x, y]);
            let (zero, moved) = (like(cursor, remainder, 0.0), cursor.emit(Op::IAdd, ty, [remainder, y]));
            let [is_below, is_above] = [Op::SLessThan, Op::SGreaterThan].map(|op| cursor.compare(op, remainder, zero));
            let is_divisor_below = cursor.compare(Op::SLessThan, y, zero);
            let is_wrong = cursor.select(is_divisor_below, is_above, is_below);
            cursor.select(is_wrong, moved, remainder)
        }
        (Op::SDot | Op::UDot | Op::SUDot, &[x, y]) => dot(cursor, id, x, y)?,
        (Op::ExtInst, _) => through_floats(cursor, id, operands)?,
        _ => return None,
    })
}

/// The components of an operand of a dot product, as wide as its result. A scalar holds four bytes.
fn factors(cursor: &mut Cursor, operand: Id, is_signed: bool, result: Scalar) -> Vec<Id> {
    let size = cursor.vector_size(cursor[operand].ty);
    let factor = |index: u32| {
        let narrow = if size.is_some() {
            cursor.extract(operand, &[index])
        } else {
            let range = [cursor.word(8 * index), cursor.word(8)];
            cursor.emit(
                if is_signed { Op::BitFieldSExtract } else { Op::BitFieldUExtract },
                cursor[operand].ty,
                (operand, range),
            )
        };
        let is_as_wide = cursor.width(cursor[narrow].ty) == Some(result.width());
        if is_as_wide {
            narrow
        } else {
            cursor.convert(if is_signed { Op::SConvert } else { Op::UConvert }, narrow, result.with_sign(is_signed))
        }
    };
    (0..size.unwrap_or(4)).map(factor).collect()
}

fn dot(cursor: &mut Cursor, id: Id, x: Id, y: Id) -> Option<Id> {
    let (op, ty) = (cursor[id].op, cursor[id].ty);
    let scalar = cursor.scalar(ty)?;
    let (left, right) = (factors(cursor, x, op != Op::UDot, scalar), factors(cursor, y, op == Op::SDot, scalar));
    let products: Vec<Id> = left.into_iter().zip(right).map(|pair| cursor.emit(Op::IMul, ty, pair)).collect();
    products.into_iter().reduce(|sum, product| cursor.binary(Op::IAdd, sum, product))
}

/// The oldest GLSL has these only for floats, which hold all of its integers exactly.
fn through_floats(cursor: &mut Cursor, id: Id, operands: &[Id]) -> Option<Id> {
    let function = match cursor.glsl_instruction(id)? {
        (G::SAbs, _) => G::FAbs,
        (G::SSign, _) => G::FSign,
        (G::SMin, _) => G::FMin,
        (G::SMax, _) => G::FMax,
        (G::SClamp, _) => G::FClamp,
        _ => return None,
    };
    let floats: Vec<Id> =
        operands.iter().map(|&operand| cursor.convert(Op::ConvertSToF, operand, Scalar::F32)).collect();
    let result = cursor.glsl(function, cursor[floats[0]].ty, floats);
    Some(cursor.emit(Op::ConvertFToS, cursor[id].ty, result))
}

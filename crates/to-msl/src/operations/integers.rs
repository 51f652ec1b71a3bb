//! Arithmetic on integers that C++ would not do as SPIR-V does. A signed integer must wrap, where C++ leaves its
//! overflow undefined, so it is computed without a sign. A narrow scalar must stay narrow, where C++ makes it an `int`.

use shadewright_eval::{Scalar, Shape};
use shadewright_ir::{Id, Module};
use shadewright_lift::{Form, Precedence, signedness};
use shadewright_spirv::{Decoration, Op};

use super::table::plain_row;
use crate::language::Printer;

/// Whether the low bits of the result depend only on the low bits of the operands, whatever their sign.
fn may_overflow(op: Op) -> bool {
    matches!(op, Op::IAdd | Op::ISub | Op::IMul | Op::SNegate | Op::ShiftLeftLogical)
}

fn is_shift(op: Op) -> bool {
    matches!(op, Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic)
}

fn is_promoted(shape: Shape) -> bool {
    shape.rows == 1 && shape.scalar.width() < 32
}

/// Whether the operator alone would not do for `id`.
pub fn is_irregular(module: &Module, id: Id) -> bool {
    let op = module[id].op;
    let is_operator = may_overflow(op)
        || is_shift(op)
        || matches!(
            op,
            Op::SDiv | Op::UDiv | Op::SRem | Op::UMod | Op::Not | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor
        );
    let Some(shape) = is_operator.then(|| module.shape(module[id].ty)).flatten() else { return false };
    let has_other_count =
        || module.shape(module[module.argument(id, 1)].ty).is_some_and(|it| it.scalar.width() != shape.scalar.width());
    is_promoted(shape)
        || is_shift(op) && shape.rows > 1 && has_other_count()
        || may_overflow(op)
            && signedness(module, id) == Some(true)
            && !module.has_decoration(id, Decoration::NoSignedWrap)
}

pub fn expression(printer: &mut Printer, id: Id, context: Precedence) -> bool {
    let module = printer.module;
    let Some(shape) = is_irregular(module, id).then(|| module.shape(module[id].ty)).flatten() else { return false };
    let scalar = match may_overflow(module[id].op) {
        true if is_promoted(shape) => Scalar::U32,
        true => shape.scalar.with_sign(false),
        false => shape.scalar.with_sign(signedness(module, id) == Some(true)),
    };
    match is_promoted(shape) {
        true => printer.construct(shape, |printer| operation(printer, id, scalar, Precedence::Argument)),
        false => printer.giving(id, scalar, context, |printer, context| operation(printer, id, scalar, context)),
    }
    true
}

/// Writes the operator of `id` on operands of `scalar`.
fn operation(printer: &mut Printer, id: Id, scalar: Scalar, context: Precedence) {
    let (module, op) = (printer.module, printer.module[id].op);
    // A run of such operations needs no cast between one and the next.
    let operand = |printer: &mut Printer, position: usize, context| {
        let value = module.argument(id, position);
        let is_run = may_overflow(op) && may_overflow(module[value].op) && module[value].ty == module[id].ty;
        match is_run && !printer.is_named(value) && !(is_shift(op) && position == 1) {
            true => operation(printer, value, scalar, context),
            false => printer.converted(value, scalar, context),
        }
    };
    match plain_row(module, id).map(|row| row.form) {
        Some(Form::Infix(symbol, own)) => printer.bracketed(own, context, |printer| {
            operand(printer, 0, if own == Precedence::Bitwise { Precedence::Prefix } else { own });
            printer.text.extend([" ", symbol, " "]);
            operand(printer, 1, if own == Precedence::Sum { Precedence::Product } else { Precedence::Prefix });
        }),
        Some(Form::Prefix(symbol)) => printer.bracketed(Precedence::Prefix, context, |printer| {
            printer.push(symbol);
            operand(printer, 0, Precedence::Postfix);
        }),
        _ => printer.refuse(op),
    }
}

//! Signed arithmetic wraps in SPIR-V, GLSL and WGSL, but DXC assumes that it does not overflow. So it is done without a
//! sign. One unsigned operand makes an operation unsigned, and a whole sum needs only one cast back: `int(i * 4u + j)`.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Precedence;
use shadewright_spirv::{Decoration, Op};

use crate::language::{Printer, Target};

#[inline]
pub fn needs_casts(module: &Module, id: Id, target: Target) -> bool {
    matches!(module[id].op, Op::IAdd | Op::ISub | Op::IMul | Op::SNegate)
        && !target.is_fxc()
        && module
            .shape(module[id].ty)
            .is_some_and(|it| (it.scalar.is_signed() || module[id].op == Op::SNegate) && !target.widens(it.scalar))
        && !module.has_decoration(id, Decoration::NoSignedWrap)
}

pub fn expression(printer: &mut Printer, id: Id) {
    if let Some(shape) = printer.module.shape(printer.module[id].ty) {
        printer.construct(shape, |printer| unsigned(printer, id, Precedence::Argument));
    }
}

fn is_nested(printer: &Printer, value: Id) -> bool {
    !printer.is_named(value) && needs_casts(printer.module, value, printer.language.target)
}

fn unsigned(printer: &mut Printer, id: Id, context: Precedence) {
    let (module, left, right) = (printer.module, printer.module.argument(id, 0), printer.module.argument(id, 1));
    let (symbol, own, after) = match module[id].op {
        Op::IAdd => (" + ", Precedence::Sum, Precedence::Product),
        Op::ISub => (" - ", Precedence::Sum, Precedence::Product),
        Op::IMul => (" * ", Precedence::Product, Precedence::Prefix),
        _ => {
            return printer.bracketed(Precedence::Prefix, context, |printer| {
                printer.push("-");
                operand(printer, left, true, Precedence::Postfix);
            });
        }
    };
    printer.bracketed(own, context, |printer| {
        operand(printer, left, !(module.is_constant(right) || is_nested(printer, right)), own);
        let number = module.bits(right).zip(module.scalar(module[right].ty));
        if let Some((bits, Scalar::I32)) = number.filter(|&(bits, _)| module[id].op == Op::IAdd && (bits as i32) < 0) {
            printer.push(" - ");
            return printer.number((bits as i32).unsigned_abs(), "u");
        }
        printer.push(symbol);
        operand(printer, right, false, after);
    });
}

fn operand(printer: &mut Printer, value: Id, is_cast: bool, context: Precedence) {
    match printer.module.shape(printer.module[value].ty) {
        _ if is_nested(printer, value) => unsigned(printer, value, context),
        Some(shape) if is_cast || printer.module.is_constant(value) => {
            printer.converted(value, shape.scalar.with_sign(false), context)
        }
        _ => printer.value(value, context),
    }
}

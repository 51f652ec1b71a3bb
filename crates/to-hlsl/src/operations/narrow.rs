//! Integers that HLSL lacks: those of 8 bits, and before shader model 6.2 those of 16. Each is held in 32 bits, extended
//! as its type's sign says, and a result that may have left its range is brought back into it.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::{Precedence, signedness};
use shadewright_spirv::{Class, Op};

use crate::language::{Printer, Target};

/// The components of the result of `id`, if they are such integers and the text of `id` may not fit them.
#[inline]
pub fn overflowing(module: &Module, id: Id, target: Target) -> Option<Scalar> {
    let scalar = module.shape(module[id].ty).filter(|it| target.widens(it.scalar))?.scalar;
    let may_overflow = match module[id].op {
        Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor => false,
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv | Op::UMod => {
            signedness(module, id) != Some(scalar.is_signed())
        }
        op => {
            op == Op::ExtInst
                || matches!(op.class(), Class::Arithmetic | Class::Bit | Class::Conversion | Class::NonUniform)
        }
    };
    may_overflow.then_some(scalar)
}

/// Writes the low bits of what `write` adds, extended as `scalar` says.
pub fn fitted(printer: &mut Printer, scalar: Scalar, context: Precedence, write: impl FnOnce(&mut Printer)) {
    printer.bracketed(Precedence::Bitwise, context, |printer| {
        if scalar.is_signed() {
            printer.push("(");
            write(printer);
            write!(printer, " << {0}) >> {0}", 32 - scalar.width());
        } else {
            write(printer);
            write!(printer, " & {:#x}u", scalar.mask());
        }
    });
}

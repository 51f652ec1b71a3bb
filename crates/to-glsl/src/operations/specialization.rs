//! Operations on specialization constants that GLSL has no operator for. Their operands are names or literals, so
//! each may be written many times.

use shadewright_ir::{Id, TypeId};
use shadewright_lift::{Language, Precedence};
use shadewright_spirv::Op;

use crate::language::{Glsl, Printer};

/// Writes the initializer of a constant that `operation` gives.
pub fn initializer(printer: &mut Printer, operation: Id) {
    let (module, ty) = (printer.module, printer.module[operation].ty);
    match (module[operation].op, module.shape(ty)) {
        (Op::SRem, Some(shape)) => {
            let scalar = shape.scalar.with_sign(true);
            printer.giving(operation, scalar, Precedence::Statement, |printer, _| {
                for (index, after) in [(0, " - "), (0, " / "), (1, " * "), (1, "")] {
                    printer.converted(module.argument(operation, index), scalar, Precedence::Prefix);
                    printer.push(after);
                }
            })
        }
        // Compilers do not take an array that is built of specialization constants as a constant.
        (Op::CompositeInsert, Some(_)) => {
            let whole = printer.capture(|printer| printer.value(module.argument(operation, 1), Precedence::Postfix));
            insert(printer, &whole, ty, module.literals_from(operation, 2), module.argument(operation, 0))
        }
        _ => printer.compute(operation, Precedence::Statement),
    }
}

/// Constructs the value whose text is `whole` anew, with `object` at the end of `path`.
fn insert(printer: &mut Printer, whole: &str, ty: TypeId, path: &[u32], object: Id) {
    let Some((&chosen, rest)) = path.split_first() else { return printer.value(object, Precedence::Argument) };
    let count = printer.module.member_count(ty).unwrap_or(0);
    Glsl::type_name(printer, ty);
    printer.push("(");
    printer.list(0..count, |printer, index| {
        let part = printer.capture(|printer| {
            printer.push(whole);
            printer.member(ty, index);
        });
        match index == chosen {
            true => insert(printer, &part, printer.module.member_type(ty, index), rest, object),
            false => printer.push(&part),
        }
    });
    printer.push(")");
}

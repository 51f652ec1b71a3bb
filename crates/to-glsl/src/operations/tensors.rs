//! Reading and writing ARM's tensors.

use shadewright_eval::Scalar;
use shadewright_ir::Id;
use shadewright_lift::Precedence;
use shadewright_spirv::Op;

use crate::language::Printer;

/// `Nontemporal` and `OutOfBoundsValue`, which have the same bits in GLSL. It has none for the memory model's.
const SPELT_OPERANDS: u32 = 0b11;

pub fn access(printer: &mut Printer, id: Id) {
    let (module, op) = (printer.module, printer.module[id].op);
    let (tensor, coordinates) = (module.argument(id, 0), module.argument(id, 1));
    let (function, data, position) = match op {
        Op::TensorReadARM => ("tensorReadARM(", id, 2),
        _ => ("tensorWriteARM(", module.argument(id, 2), 3),
    };
    let operands = module.literals_from(id, 0).get(position).copied().unwrap_or(0);
    if operands & !SPELT_OPERANDS != 0 {
        return printer.refuse(format_args!("{op} with the memory model's operands"));
    } else if module.scalar(module.innermost_element(module[coordinates].ty)) != Some(Scalar::U32) {
        return printer.refuse(format_args!("{op} at coordinates that are not `uint`"));
    }
    printer.push(function);
    printer.arguments(&[tensor, coordinates, data]);
    if operands != 0 {
        write!(printer, ", {operands}u");
    }
    if let Some(outside) = module.argument(id, position + 1).present() {
        printer.push(", ");
        printer.value(outside, Precedence::Argument);
    }
    printer.push(")");
}

//! NVIDIA's cooperative vectors: their loads, stores and products with matrices in memory.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::signedness;
use shadewright_spirv::Op;

use super::calls::{call, skip_memory_operands};
use crate::language::Printer;

/// The components of `value`, if it is a cooperative vector of integers.
fn integers(module: &Module, value: Id) -> Option<Scalar> {
    let ty = Some(module[value].ty).filter(|&ty| module[ty].op == Op::TypeVectorIdEXT)?;
    module.scalar(module.member_type(ty, 0)).filter(|scalar| scalar.is_integer())
}

/// Refuses an operation that takes a cooperative vector's integers with a sign that their type does not have.
pub fn check_signs(printer: &mut Printer, id: Id) {
    let module = printer.module;
    let mut scalars = module.uses(id).chain([id]).filter_map(|value| integers(module, value));
    if scalars.any(|scalar| signedness(module, id) == Some(!scalar.is_signed())) {
        printer.refuse(format_args!("{} on a cooperative vector of the other sign", module[id].op));
    }
}

pub fn statement(printer: &mut Printer, id: Id) -> bool {
    let module = printer.module;
    let at = |index| module.argument(id, index);
    match module[id].op {
        Op::CooperativeVectorLoadNV => {
            skip_memory_operands(printer, id, 2);
            call(printer, "coopVecLoadNV", "vpo", &[id, at(0), at(1)])
        }
        Op::CooperativeVectorStoreNV => {
            skip_memory_operands(printer, id, 3);
            call(printer, "coopVecStoreNV", "vpo", &[2, 0, 1].map(at))
        }
        Op::CooperativeVectorReduceSumAccumulateNV => {
            call(printer, "coopVecReduceSumAccumulateNV", "vpo", &[2, 0, 1].map(at))
        }
        Op::CooperativeVectorOuterProductAccumulateNV if at(6).is_some() => {
            call(printer, "coopVecOuterProductAccumulateNV", "vvpouii", &[2, 3, 0, 1, 6, 4, 5].map(at))
        }
        Op::CooperativeVectorMatrixMulNV => multiply(printer, id, "coopVecMatMulNV", "vvipoiuuivu"),
        Op::CooperativeVectorMatrixMulAddNV => multiply(printer, id, "coopVecMatMulAddNV", "vvipoipoiuuivu"),
        _ => return false,
    }
    true
}

/// The result is the first argument, and the operands follow in their order.
fn multiply(printer: &mut Printer, id: Id, name: &str, manners: &str) {
    const SIGNED_INPUT: u32 = 0x2;
    const SIGNED_RESULT: u32 = 0x8;
    let (module, count) = (printer.module, manners.len() - 1);
    let Some(operands) = module.arguments_from(id, 0).get(..count) else {
        return printer.refuse(format_args!("{} without a stride", module[id].op));
    };
    let bit = |value, bit| if integers(module, value).is_some_and(Scalar::is_signed) { bit } else { 0 };
    let implied = bit(operands[0], SIGNED_INPUT) | bit(id, SIGNED_RESULT);
    if module.literals_from(id, count).first().copied().unwrap_or(0) != implied {
        return printer.refuse(format_args!("{} with signs that its types do not have", module[id].op));
    }
    call(printer, name, manners, &[&[id], operands].concat());
}

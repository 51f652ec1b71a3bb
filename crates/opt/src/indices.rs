//! Folding can make an index a negative constant, as in the first copy of an unrolled `if (c) a[i - 1]`.
//! That is invalid even where it never runs. An unsigned constant with the same bits means the same, and is valid.

use shadewright_ir::{Function, Module};
use shadewright_spirv::Op;

pub fn respell_negative(module: &mut Module, function: &Function) {
    for id in function.instructions() {
        let Some(first) = module[id].op.first_chain_index() else { continue };
        for position in first..module.operands(id).len() {
            let index = module.argument(id, position);
            if module[index].op == Op::Constant
                && let Some((bits, scalar)) = module.bits(index).zip(module.scalar(module[index].ty))
                && scalar.is_signed()
                && bits & scalar.sign_bit() != 0
            {
                let unsigned = module.scalar_type(scalar.with_sign(false));
                let respelt = module.scalar_constant(unsigned, bits);
                module.set_operand(id, position, respelt);
            }
        }
    }
}

//! Binary operators, with the guards that make integer division and shifts total.

use super::*;
use crate::builtins::formula::Machine;
use crate::builtins::operator;
use crate::syntax::BinaryOp;

impl Emitter<'_> {
    /// `operands` are the values of `exprs`.
    #[inline]
    pub(super) fn binary(&mut self, op: BinaryOp, mut operands: [Id; 2], exprs: [ExprId; 2], result: Type) -> Id {
        let [left, right] = exprs.map(|expr| self.module.ty(expr));
        let instruction = operator::binary(op, left, right);
        match instruction {
            Op::VectorTimesScalar | Op::MatrixTimesScalar if left.is_scalar() => operands.reverse(),
            Op::VectorTimesScalar | Op::MatrixTimesScalar => {}
            Op::FAdd | Op::FSub if result.is_matrix() => {
                let (ty, column) = (self.ty(result), self.ty(result.column()));
                return self.b.by_column(ty, &operands, |builder, columns| builder.op(instruction, column, columns));
            }
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                operands[1] = self.shift_count(operands[1], exprs[1]);
            }
            _ if left.is_scalar() != right.is_scalar() => {
                let scalar = usize::from(right.is_scalar());
                operands[scalar] = self.splat(result, operands[scalar]);
            }
            _ => {}
        }
        match instruction {
            Op::UDiv | Op::UMod | Op::SDiv | Op::SRem => self.divide(instruction, operands, exprs, result),
            _ => self.op(instruction, result, &operands),
        }
    }

    fn shift_count(&mut self, count: Id, expr: ExprId) -> Id {
        let Info { ty, constant, .. } = *self.module.info(expr);
        if constant.is_some() || self.upper_bound(expr).is_some_and(|bound| bound < 32) {
            return count;
        }
        let mask = self.filled(ty, 31);
        self.op(Op::BitwiseAnd, ty, &[count, mask])
    }

    /// Dividing by 1 instead gives what WGSL asks of both `x / 0` and `MIN / -1`, and of their remainders.
    #[inline(never)]
    fn divide(&mut self, instruction: Op, [dividend, mut divisor]: [Id; 2], exprs: [ExprId; 2], ty: Type) -> Id {
        const MINUS_ONE: u64 = u32::MAX as u64;
        let (conditions, known) = (ty.with_scalar(Type::BOOL), self.module.components(exprs[1]));
        let is_signed = ty.scalar() == Type::I32;
        let equals = |emitter: &mut Self, value, bits| {
            let number = emitter.filled(ty, bits);
            emitter.op(Op::IEqual, conditions, &[value, number])
        };
        let mut is_undefined = known.is_none().then(|| equals(self, divisor, 0));
        if is_signed && known.is_none_or(|components| components.contains(&MINUS_ONE)) {
            let both = [equals(self, dividend, 1 << 31), equals(self, divisor, MINUS_ONE)];
            let overflows = self.op(Op::LogicalAnd, conditions, &both);
            is_undefined = Some(
                is_undefined.map_or(overflows, |is_zero| self.op(Op::LogicalOr, conditions, &[is_zero, overflows])),
            );
        }
        if let Some(is_undefined) = is_undefined {
            let one = self.filled(ty, 1);
            divisor = self.op(Op::Select, ty, &[is_undefined, one, divisor]);
        }
        if instruction != Op::SRem || exprs.iter().all(|&expr| self.upper_bound(expr).is_some()) {
            return self.op(instruction, ty, &[dividend, divisor]);
        }
        // Vulkan leaves `OpSRem` undefined for negative operands.
        let quotient = self.op(Op::SDiv, ty, &[dividend, divisor]);
        let multiple = self.op(Op::IMul, ty, &[quotient, divisor]);
        self.op(Op::ISub, ty, &[dividend, multiple])
    }
}

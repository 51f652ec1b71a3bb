//! Binary operators, and the mask that keeps a shift's count in range.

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
}

//! Values of expressions, and value constructors.

use shadewright_builder::Words;

use super::*;
use crate::builtins::operator;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::types::family;

impl Emitter<'_> {
    /// An expression's value, after the load rule.
    pub(super) fn value(&mut self, id: ExprId) -> Id {
        let &Info { ty, constant, .. } = self.module.info(id);
        if let Some(constant) = constant {
            let constant = self.constant(constant, ty);
            return if self.options.for_back_end { self.named_constant(id, constant) } else { constant };
        }
        match self.tree[id].kind {
            ExprKind::Ident(..) => self.identifier(id, ty),
            ExprKind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right) => {
                self.short_circuit(op, left, right)
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.value(left), self.value(right)];
                self.binary(op, operands, [left, right], ty)
            }
            ExprKind::Unary(op @ (UnaryOp::Negate | UnaryOp::Not | UnaryOp::Complement), operand) => {
                let operand = self.value(operand);
                self.op(operator::unary(op, ty), ty, &[operand])
            }
            ExprKind::Call(callee, arguments) => self.call(id, callee, &self.tree[arguments]),
            _ => self.value_of_view(id, ty),
        }
    }

    #[inline(never)]
    fn value_of_view(&mut self, id: ExprId, ty: Type) -> Id {
        let view = self.view(id);
        self.load(&view, ty)
    }

    pub(super) fn values(&mut self, list: &[ExprId]) -> Words {
        list.iter().map(|&id| self.value(id)).collect()
    }

    #[inline]
    fn identifier(&mut self, id: ExprId, ty: Type) -> Id {
        if let Symbol::Local(local) = self.module.symbol(id) {
            match self.locals[local] {
                Slot::Value(value) => return value,
                Slot::Memory(pointer) => return self.op(Op::Load, ty, &[pointer]),
                Slot::View(_) => {}
            }
        } else if let Some(Meaning::Override(it)) = self.module.meaning(id) {
            return self.override_value(id, it);
        }
        self.value_of_view(id, ty)
    }

    fn short_circuit(&mut self, op: BinaryOp, left: ExprId, right: ExprId) -> Id {
        let (is_and, first) = (op == BinaryOp::LogicalAnd, self.value(left));
        match self.module.integer(left) {
            Some(known) if (known != 0) == is_and => self.value(right),
            Some(_) => first,
            None if self.b.specializing || self.is_cheap(right, 2) => {
                let second = self.value(right);
                self.op(operator::binary(op, Type::BOOL, Type::BOOL), Type::BOOL, &[first, second])
            }
            None => {
                let choice = self.b.begin_short_circuit(first, is_and);
                let second = self.value(right);
                self.b.end_choice(choice, second)
            }
        }
    }

    /// Whether an expression is harmless, and costs less than branching around it.
    fn is_cheap(&self, id: ExprId, depth: u32) -> bool {
        match self.tree[id].kind {
            _ if self.module.info(id).constant.is_some() => true,
            ExprKind::Ident(..) => matches!(self.module.symbol(id), Symbol::Local(_)),
            ExprKind::Unary(UnaryOp::Not, operand) => depth > 0 && self.is_cheap(operand, depth - 1),
            ExprKind::Member(base, _) => {
                depth > 0 && self.module.ty(base).is_vector() && self.is_cheap(base, depth - 1)
            }
            ExprKind::Binary(op, left, right) => {
                op.is_comparison() && depth > 0 && self.is_cheap(left, depth - 1) && self.is_cheap(right, depth - 1)
            }
            _ => false,
        }
    }

    #[inline(never)]
    fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Id {
        let ty = self.module.ty(id);
        if let Some(overload) = self.module.overload(id) {
            return self.builtin_call(id, overload, arguments, ty);
        }
        if let Some(function) = self.module.callee(callee) {
            return self.user_call(function, arguments);
        }
        let values = self.values(arguments);
        match (self.types.kind(ty), arguments) {
            (_, []) => self.zero(ty),
            (Kind::SubgroupMatrix(matrix), _) => self.fill_subgroup_matrix(ty, matrix, values[0]),
            (Kind::Basic, &[only]) if self.module.ty(only).with_scalar(ty) == ty => {
                self.convert(values[0], self.module.ty(only), ty)
            }
            (Kind::Basic, [_]) => self.composite(ty, &[values[0]; 4][..ty.rows() as usize]),
            (Kind::Basic, _) if ty.is_matrix() && values.len() as u32 > ty.columns() => {
                let columns: Words =
                    values.chunks(ty.rows() as usize).map(|column| self.composite(ty.column(), column)).collect();
                self.composite(ty, &columns)
            }
            _ => self.composite(ty, &values),
        }
    }

    fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        let saturates = from.is_float() && to.is_in(family::INT32);
        if saturates { self.saturate(value, from, to) } else { self.b.convert(value, to.format()) }
    }
}

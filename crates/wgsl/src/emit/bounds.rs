//! What is plainly true of integers, so that needless guards can be left out.

use super::*;
use crate::builtins::Builtin;
use crate::syntax::{BinaryOp, Declaration, DeclarationKind, Loop, StatementKind};

/// How many expressions one question may look at.
const EFFORT: u32 = 24;

/// A `for` whose variable moves steadily towards a bound, and is written nowhere else.
pub(super) struct CountedLoop {
    pub counter: LocalId,
    /// The counter's greatest value in the body, if it is never negative there.
    pub greatest: Option<u32>,
}

impl Emitter<'_> {
    /// A number that an integer scalar never exceeds, if it is never negative either.
    pub(super) fn upper_bound(&self, id: ExprId) -> Option<u32> {
        self.bound(id, &mut { EFFORT })
    }

    fn bound(&self, id: ExprId, effort: &mut u32) -> Option<u32> {
        let ty = self.module.ty(id);
        *effort = effort.checked_sub(1).filter(|_| ty.is_integer_scalar())?;
        if let Some(value) = self.module.integer(id) {
            return u32::try_from(value).ok();
        }
        let bound = match (self.tree[id].kind, self.module.symbol(id)) {
            (_, Symbol::Local(local)) => match self.tree[local].declaration {
                Declaration { kind: DeclarationKind::Let, initializer, .. } => self.bound(initializer?, effort),
                _ => self.bounds.get(&local).map(|bounds| bounds[0]),
            },
            (ExprKind::Member(base, _), _) => match (self.module.symbol(base), self.module.info(id).detail) {
                (Symbol::Local(local), Detail::Swizzle(swizzle)) => {
                    self.bounds.get(&local)?.get(swizzle.get(0) as usize).copied()
                }
                _ => None,
            },
            (ExprKind::Binary(op, left, right), _) => self.operation_bound(op, left, right, effort),
            (ExprKind::Call(callee, arguments), _) => match (self.module.symbol(callee), &self.tree[arguments]) {
                (Symbol::Basic(_), &[converted]) => self.bound(converted, effort),
                (Symbol::Builtin(Builtin::Min), &[a, b]) if ty == Type::U32 => self.least_bound(a, b, effort),
                _ => None,
            },
            _ => None,
        };
        bound.filter(|&bound| ty == Type::U32 || i32::try_from(bound).is_ok())
    }

    fn least_bound(&self, a: ExprId, b: ExprId, effort: &mut u32) -> Option<u32> {
        [b, a].into_iter().filter_map(|operand| self.bound(operand, effort)).min()
    }

    fn operation_bound(&self, op: BinaryOp, left: ExprId, right: ExprId, effort: &mut u32) -> Option<u32> {
        let constant = || self.module.integer(right).and_then(|value| u32::try_from(value).ok());
        let left_bound =
            |effort: &mut u32| self.bound(left, effort).or((self.module.ty(left) == Type::U32).then_some(u32::MAX));
        match op {
            BinaryOp::And => self.least_bound(left, right, effort),
            BinaryOp::Add => self.bound(right, effort)?.checked_add(self.bound(left, effort)?),
            BinaryOp::Multiply => self.bound(right, effort)?.checked_mul(self.bound(left, effort)?),
            BinaryOp::Remainder => Some(constant()?.checked_sub(1)?.min(left_bound(effort)?)),
            BinaryOp::Divide => constant().and_then(|divisor| left_bound(effort)?.checked_div(divisor)),
            BinaryOp::ShiftRight => constant().and_then(|count| left_bound(effort)?.checked_shr(count)),
            _ => None,
        }
    }

    /// Recognises a loop that is sure to end: its counter cannot wrap around before the condition fails.
    pub(super) fn counted_loop(&self, it: &Loop) -> Option<CountedLoop> {
        let module = self.module;
        let StatementKind::Declare(counter) = self.tree[it.initializer?].kind else { return None };
        let is_counter = |id| module.symbol(id) == Symbol::Local(counter);
        let (target, op, amount) = match self.tree[it.update?].kind {
            StatementKind::Step { target, op } => (target, op, None),
            StatementKind::Assign { target, op: Some(op), value } => (target, op, Some(value)),
            StatementKind::Assign { target, op: None, value } => match self.tree[value].kind {
                ExprKind::Binary(op, left, right) if is_counter(left) => (target, op, Some(right)),
                _ => return None,
            },
            _ => return None,
        };
        let ExprKind::Binary(comparison, tested, limit) = self.tree[it.condition?].kind else { return None };
        let LocalInfo { info: Info { ty, .. }, writes, .. } = module.locals[counter];
        if !ty.is_integer_scalar() || writes != 1 || !is_counter(target) || !is_counter(tested) {
            return None;
        }
        let (least, most) = if ty == Type::I32 { (i32::MIN.into(), i32::MAX.into()) } else { (0, i64::from(u32::MAX)) };
        let step = amount.map_or(Some(1), |amount| module.integer(amount)).filter(|&step| step > 0)?;
        let start = self.tree[counter].declaration.initializer;
        let greatest = match (op, comparison) {
            (BinaryOp::Add, BinaryOp::Less | BinaryOp::LessEqual) => {
                let bound = self.upper_bound(limit).map(i64::from);
                let last = bound.unwrap_or(most) - i64::from(comparison == BinaryOp::Less);
                let is_natural = ty == Type::U32 || start.is_none_or(|start| self.upper_bound(start).is_some());
                (last + step <= most).then_some(u32::try_from(last).ok().filter(|_| is_natural))?
            }
            (BinaryOp::Subtract, BinaryOp::Greater | BinaryOp::GreaterEqual) => {
                let last = module.integer(limit).unwrap_or(least) + i64::from(comparison == BinaryOp::Greater);
                (last - step >= least).then(|| start.filter(|_| last >= 0).and_then(|start| self.upper_bound(start)))?
            }
            _ => return None,
        };
        Some(CountedLoop { counter, greatest })
    }
}

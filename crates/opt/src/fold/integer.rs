//! Identities of integer and Boolean arithmetic, selections and casts.

use shadewright_eval::Scalar;
use shadewright_ir::Id;
use shadewright_spirv::Op;

use super::{Folder, Step};

/// Each comparison beside its negation.
const NEGATIONS: [(Op, Op); 12] = [
    (Op::IEqual, Op::INotEqual),
    (Op::LogicalEqual, Op::LogicalNotEqual),
    (Op::ULessThan, Op::UGreaterThanEqual),
    (Op::UGreaterThan, Op::ULessThanEqual),
    (Op::SLessThan, Op::SGreaterThanEqual),
    (Op::SGreaterThan, Op::SLessThanEqual),
    (Op::FOrdEqual, Op::FUnordNotEqual),
    (Op::FOrdNotEqual, Op::FUnordEqual),
    (Op::FOrdLessThan, Op::FUnordGreaterThanEqual),
    (Op::FOrdGreaterThan, Op::FUnordLessThanEqual),
    (Op::FOrdLessThanEqual, Op::FUnordGreaterThan),
    (Op::FOrdGreaterThanEqual, Op::FUnordLessThan),
];

fn is_commutative(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd
            | Op::IMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::IEqual
            | Op::INotEqual
            | Op::LogicalAnd
            | Op::LogicalOr
            | Op::LogicalEqual
            | Op::LogicalNotEqual
            | Op::FAdd
            | Op::FMul
    )
}

impl Folder<'_> {
    /// `id` has the bits of `value`, whose signedness may differ.
    fn same_bits(&mut self, id: Id, value: Id) -> Option<Step> {
        if self.module[id].ty == self.module[value].ty {
            Some(Step::Equals(value))
        } else {
            self.rewrite_as(id, Op::Bitcast, [value])
        }
    }

    fn scalar_of(&self, id: Id) -> Option<Scalar> {
        Some(self.module.shape(self.module[id].ty)?.scalar)
    }

    pub(super) fn integer(&mut self, id: Id, a: Id, b: Id) -> Option<Step> {
        let op = self.module[id].op;
        // One order lets value numbering see that two are the same, and puts a constant on the right.
        if is_commutative(op) && (self.module.is_constant(a), a) > (self.module.is_constant(b), b) {
            self.module.set_operand(id, 0, b);
            self.module.set_operand(id, 1, a);
            return Some(Step::Changed);
        }
        match op {
            Op::Select => self.select(id, a, b, self.module.argument(id, 2)),
            Op::Bitcast => self.bitcast(id, a),
            Op::UConvert | Op::SConvert | Op::FConvert => self.narrowing(id, a),
            Op::Not | Op::SNegate => self.same_bits(id, self.unary(a, op)?),
            Op::LogicalNot => self.negation(id, a),
            Op::ExtInst => None,
            _ if a == b => self.with_itself(id, a),
            _ if self.module[id].is_id(1) && self.module.is_constant(b) => {
                self.splat(b).and_then(|bits| self.with_constant(id, a, b, bits)).or_else(|| self.reassociate(id, a, b))
            }
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::UDiv | Op::UMod
                if self.splat(a) == Some(0) =>
            {
                self.equals_splat(id, 0)
            }
            Op::ISub if self.splat(a) == Some(0) => self.rewrite_as(id, Op::SNegate, [b]),
            Op::ISub => match self.binary(a, Op::IAdd)? {
                (x, y) if y == b => self.same_bits(id, x),
                (x, y) if x == b => self.same_bits(id, y),
                _ => None,
            },
            Op::IAdd => {
                [(a, b), (b, a)].into_iter().find_map(|(difference, y)| match self.binary(difference, Op::ISub)? {
                    (x, subtracted) if subtracted == y => self.same_bits(id, x),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    fn with_itself(&mut self, id: Id, x: Id) -> Option<Step> {
        match self.module[id].op {
            Op::BitwiseAnd | Op::BitwiseOr | Op::LogicalAnd | Op::LogicalOr => self.same_bits(id, x),
            Op::ISub | Op::BitwiseXor | Op::INotEqual | Op::LogicalNotEqual => self.equals_splat(id, 0),
            Op::ULessThan | Op::UGreaterThan | Op::SLessThan | Op::SGreaterThan => self.equals_splat(id, 0),
            Op::IEqual | Op::LogicalEqual | Op::ULessThanEqual | Op::UGreaterThanEqual => self.equals_splat(id, 1),
            Op::SLessThanEqual | Op::SGreaterThanEqual => self.equals_splat(id, 1),
            _ => None,
        }
    }

    fn with_constant(&mut self, id: Id, x: Id, constant: Id, bits: u64) -> Option<Step> {
        let is_ones = Some(bits) == self.scalar_of(constant).map(Scalar::mask);
        match (self.module[id].op, bits) {
            (Op::IAdd | Op::ISub | Op::BitwiseOr | Op::BitwiseXor | Op::LogicalOr | Op::LogicalNotEqual, 0)
            | (Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic, 0)
            | (Op::IMul | Op::UDiv | Op::SDiv | Op::LogicalAnd | Op::LogicalEqual, 1) => self.same_bits(id, x),
            (Op::IMul | Op::BitwiseAnd | Op::LogicalAnd | Op::ULessThan, 0) | (Op::UMod | Op::SRem | Op::SMod, 1) => {
                self.equals_splat(id, 0)
            }
            (Op::UGreaterThanEqual, 0) | (Op::LogicalOr, 1) => self.equals_splat(id, 1),
            (Op::LogicalEqual, 0) | (Op::LogicalNotEqual, 1) => self.rewrite_as(id, Op::LogicalNot, [x]),
            (Op::BitwiseAnd, _) if is_ones => self.same_bits(id, x),
            (Op::BitwiseOr, _) if is_ones => self.equals_splat(id, bits),
            (op @ (Op::IEqual | Op::INotEqual), _) if self.module[x].op == Op::Select => {
                // A Boolean that was stored as a number and is read back.
                let condition = self.module.argument(x, 0);
                let [chosen, other] = [1, 2].map(|index| self.splat(self.module.argument(x, index)));
                let [chosen, other] = [chosen?, other?].map(|value| (value == bits) == (op == Op::IEqual));
                match (chosen, other) {
                    _ if chosen == other => self.equals_splat(id, chosen.into()),
                    _ if self.module[condition].ty != self.module[id].ty => None,
                    (true, _) => Some(Step::Equals(condition)),
                    (false, _) => self.rewrite_as(id, Op::LogicalNot, [condition]),
                }
            }
            _ => None,
        }
    }

    /// `(x op c) op d` becomes `x op (c op d)`.
    fn reassociate(&mut self, id: Id, inner: Id, d: Id) -> Option<Step> {
        let (outer, inner_op) = (self.module[id].op, self.module[inner].op);
        let (op, combine) = match (inner_op, outer) {
            (Op::IAdd, Op::IAdd | Op::ISub) => (Op::IAdd, outer),
            (Op::ISub, Op::IAdd) => (Op::ISub, Op::ISub),
            (Op::ISub, Op::ISub) => (Op::ISub, Op::IAdd),
            (Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor, _) if inner_op == outer => (outer, outer),
            _ => return None,
        };
        let (x, c) = self.binary(inner, inner_op).filter(|&(_, c)| self.module.is_constant(c))?;
        let combined = self.compute(combine.into(), self.module[id].ty, &[c, d])?;
        self.rewrite_as(id, op, [x, combined])
    }

    fn negation(&mut self, id: Id, a: Id) -> Option<Step> {
        let inner = self.module[a].op;
        if inner == Op::LogicalNot {
            return Some(Step::Equals(self.unary(a, inner)?));
        }
        let &(one, other) = NEGATIONS.iter().find(|&&(one, other)| one == inner || other == inner)?;
        let (x, y) = self.binary(a, inner)?;
        self.rewrite_as(id, if inner == one { other } else { one }, [x, y])
    }

    fn select(&mut self, id: Id, condition: Id, chosen: Id, other: Id) -> Option<Step> {
        if let Some(bits) = self.splat(condition) {
            return Some(Step::Equals(if bits != 0 { chosen } else { other }));
        } else if chosen == other || self.module[other].op == Op::Undef {
            return Some(Step::Equals(chosen));
        } else if self.module[chosen].op == Op::Undef {
            return Some(Step::Equals(other));
        } else if let Some(lanes) = self.module.value(condition) {
            let size = lanes.shape.count() as u32;
            let picks = (0..size).map(|lane| if lanes[lane as usize] != 0 { lane } else { size + lane });
            return self.rewrite_as(id, Op::VectorShuffle, (chosen, other, picks.collect::<Vec<_>>()));
        } else if let Some(negated) = self.unary(condition, Op::LogicalNot) {
            return self.rewrite_as(id, Op::Select, [negated, other, chosen]);
        } else if self.module[condition].ty != self.module[id].ty {
            return None;
        }
        match (self.splat(chosen), self.splat(other)) {
            (Some(0), Some(1)) => self.rewrite_as(id, Op::LogicalNot, [condition]),
            (Some(1), _) => self.rewrite_as(id, Op::LogicalOr, [condition, other]),
            (_, Some(0)) => self.rewrite_as(id, Op::LogicalAnd, [condition, chosen]),
            _ if other == condition => self.rewrite_as(id, Op::LogicalAnd, [condition, chosen]),
            _ if chosen == condition => self.rewrite_as(id, Op::LogicalOr, [condition, other]),
            _ => None,
        }
    }

    fn bitcast(&mut self, id: Id, a: Id) -> Option<Step> {
        if self.module[a].ty == self.module[id].ty {
            return Some(Step::Equals(a));
        }
        // A direct cast needs one number of components to divide the other, which widths in powers of two ensure.
        let source = self.unary(a, Op::Bitcast)?;
        self.scalar_of(source).and(self.scalar_of(id)).and_then(|_| self.same_bits(id, source))
    }

    /// Widening and then narrowing back changes nothing.
    fn narrowing(&mut self, id: Id, wide: Id) -> Option<Step> {
        let is_float = self.module[id].op == Op::FConvert;
        let widenings: &[Op] = if is_float { &[Op::FConvert] } else { &[Op::UConvert, Op::SConvert] };
        let source = widenings.iter().find_map(|&op| self.unary(wide, op))?;
        let (narrow, wide) = (self.scalar_of(id)?, self.scalar_of(wide)?);
        let is_lossless =
            wide.width() > narrow.width() && (!is_float || wide.width() >= 32 && !self.facts.exact_floats);
        (is_lossless && self.module[source].ty == self.module[id].ty).then_some(Step::Equals(source))
    }
}

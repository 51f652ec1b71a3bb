//! Identities of floating-point arithmetic.
//!
//! Vulkan lets these ignore the sign of zero, infinities and NaNs, and regroup products, unless an instruction is
//! `NoContraction` or the module asks for float controls. Sums are never regrouped: adding and subtracting a large
//! constant is a common way to round.

use shadewright_eval::Operation;
use shadewright_ir::{Id, Marks};
use shadewright_spirv::{GlslStd450, Op};

use super::{Folder, Step, operation};

impl Folder<'_> {
    /// The value of a constant whose components are all alike.
    fn number(&self, id: Id) -> Option<f64> {
        let bits = self.splat(id)?;
        Some(self.module.shape(self.module[id].ty)?.scalar.to_f64(bits))
    }

    pub(super) fn float(&mut self, id: Id, a: Id, b: Id) -> Option<Step> {
        if self.facts.exact_floats || self.module[id].marks.contains(Marks::NO_CONTRACTION) {
            return None;
        }
        let negated = |this: &Self, id| this.unary(id, Op::FNegate);
        match self.module[id].op {
            Op::FNegate => Some(Step::Equals(negated(self, a)?)),
            Op::FAdd | Op::FSub if self.number(b) == Some(0.0) => Some(Step::Equals(a)),
            Op::FSub if self.number(a) == Some(0.0) => self.rewrite_as(id, Op::FNegate, [b]),
            Op::FSub => self.rewrite_as(id, Op::FAdd, [a, negated(self, b)?]),
            Op::FAdd => match (negated(self, a), negated(self, b)) {
                (_, Some(b)) => self.rewrite_as(id, Op::FSub, [a, b]),
                (a, None) => self.rewrite_as(id, Op::FSub, [b, a?]),
            },
            Op::FDiv if self.number(b) == Some(1.0) => Some(Step::Equals(a)),
            Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => self.product(id, a, b),
            Op::ExtInst => match operation(self.module, id)? {
                (Operation::Glsl(GlslStd450::FMix), &[x, y, weight]) => match self.number(weight)? {
                    0.0 => Some(Step::Equals(x)),
                    1.0 => Some(Step::Equals(y)),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    fn product(&mut self, id: Id, a: Id, b: Id) -> Option<Step> {
        let op = self.module[id].op;
        match self.number(b) {
            Some(1.0) => return Some(Step::Equals(a)),
            Some(0.0) => return self.equals_splat(id, 0),
            _ if !self.module.is_constant(b) => return None,
            _ => {}
        }
        let (x, factor) = match (self.unary(a, Op::FNegate), self.binary(a, op)) {
            (Some(x), _) => (x, self.compute(Op::FNegate.into(), self.module[b].ty, &[b])?),
            (_, Some((x, c))) if self.module.is_constant(c) => {
                let product = self.compute(Op::FMul.into(), self.module[b].ty, &[c, b])?;
                // Two small factors may be there because their product is too small for the type.
                (
                    x,
                    Some(product).filter(|&product| {
                        self.module.value(product).is_some_and(|value| {
                            !value.components().iter().any(|&bits| value.shape.scalar.to_f64(bits) == 0.0)
                        })
                    })?,
                )
            }
            _ => return None,
        };
        self.rewrite_as(id, op, [x, factor])
    }
}

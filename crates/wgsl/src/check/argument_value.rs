//! The errors that the known value of an argument to a built-in function causes, whatever the others are.

use std::ops::RangeInclusive;

use super::*;
use crate::builtins::{Builtin, Lowering, Overload, Role};

impl Checker<'_> {
    pub(super) fn argument_values(&mut self, id: ExprId, overload: &Overload, arguments: &[ExprId]) -> Checked<()> {
        use Builtin::*;
        let span = self.span(id);
        match (overload.builtin, arguments) {
            (Clamp, &[_, low, high]) => {
                require!(self, !self.any_pair(low, high, |low, high| low > high), errors::clamp_bounds(span));
            }
            (Smoothstep, &[low, high, _]) => {
                require!(self, !self.any_pair(low, high, |low, high| low == high), errors::equal_edges(span));
            }
            (ExtractBits | InsertBits, &[.., offset, count]) => {
                require!(
                    self,
                    !self.any_pair(offset, count, |offset, count| offset + count > 32.0),
                    errors::bit_range(span)
                );
            }
            (Ldexp, &[fraction, exponent]) => {
                let format = self.ty(fraction).format();
                // The exponent of a format's largest number is its bias.
                let bias = (format.to_f64(format.largest()).to_bits() >> 52) as i64 - 1023;
                self.in_range(exponent, i64::MIN..=(bias + 1).min(1024), "the exponent")?;
            }
            (QuantizeToF16 | Pack2x16float, &[e]) if self.info(e).constant.is_some() && !self.unevaluated => {
                let Info { ty, constant, .. } = *self.info(e);
                self.convert_constant(constant.unwrap_or(Constant::ZERO), ty, ty.with_scalar(Type::F16), self.span(e))?;
            }
            (SubgroupBroadcast, &[_, lane]) => self.const_in_range(lane, 0..=127, "the invocation's id")?,
            (QuadBroadcast, &[_, lane]) => self.const_in_range(lane, 0..=3, "the invocation's id")?,
            (SubgroupShuffle | SubgroupShuffleDown | SubgroupShuffleUp | SubgroupShuffleXor, &[_, lane]) => {
                self.in_range(lane, 0..=127, "the second argument")?;
            }
            _ if matches!(overload.lowering, Lowering::Texture) => {
                for (role, argument) in self.roles(overload, arguments) {
                    match role {
                        Role::Offset => self.const_in_range(argument, -8..=7, "a texel offset")?,
                        Role::Component => self.const_in_range(argument, 0..=3, "the component to gather")?,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether corresponding components of two known values are related so.
    fn any_pair(&self, a: ExprId, b: ExprId, related: impl Fn(f64, f64) -> bool) -> bool {
        let format = self.ty(a).format();
        self.known_components(a).iter().zip(self.known_components(b)).any(|(&a, &b)| match format.width() {
            // Too wide for an `f64`, but only their order matters.
            64 if !format.is_float() => related(((a as i64).cmp(&(b as i64)) as i8).into(), 0.0),
            _ => related(format.to_f64(a), format.to_f64(b)),
        })
    }

    fn in_range(&mut self, id: ExprId, range: RangeInclusive<i64>, what: &str) -> Checked<()> {
        let format = self.ty(id).format();
        match self.known_components(id).iter().map(|&bits| format.to_i64(bits)).find(|value| !range.contains(value)) {
            Some(value) if value < *range.start() => {
                Err(self.report(errors::too_small(self.span(id), what, *range.start(), value)))
            }
            Some(value) => Err(self.report(errors::too_large(self.span(id), what, *range.end(), value))),
            None => Ok(()),
        }
    }

    fn const_in_range(&mut self, id: ExprId, range: RangeInclusive<i64>, what: &str) -> Checked<()> {
        require!(self, self.info(id).phase == Phase::Const, self.too_late(id, Phase::Const, what));
        self.in_range(id, range, what)
    }
}

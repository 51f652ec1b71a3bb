//! Kernels under SPIR-V's float controls: a rounding direction other than nearest, and subnormals flushed to zero.

use std::cmp::Ordering;

use shadewright_spirv::Op;

use crate::{Flagged, Kernel, Operation, Rounding, Scalar};

/// How a kernel departs from IEEE 754's default arithmetic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FloatControls {
    /// The direction for what Vulkan rounds correctly: sums, products, fused multiply-adds and conversions to floats.
    /// Quotients follow it too. Other functions have an error of their own, and stay as they are.
    pub rounding: Rounding,
    /// Whether a subnormal operand counts as zero.
    pub flushes_operands: bool,
    /// Whether a subnormal result becomes zero.
    pub flushes_result: bool,
}

fn flushed(scalar: Scalar, bits: u64) -> u64 {
    if scalar.is_subnormal(bits) { bits & scalar.sign_bit() } else { bits }
}

/// `a + b` rounded, and what that lost. This is Knuth's two-sum.
fn sum_and_error(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

impl Kernel {
    /// [`Kernel::apply`] under float controls.
    ///
    /// The nearest result is at most one step from the directed one, so it is enough to know on which side of it the
    /// exact result lies.
    pub fn apply_controlled(self, mut operands: [u64; 4], controls: FloatControls) -> Option<Flagged> {
        if controls.flushes_operands {
            // `Ldexp` alone takes both a float and an integer.
            let floats = if self.operation == shadewright_spirv::GlslStd450::Ldexp.into() { 1 } else { operands.len() };
            operands[..floats].iter_mut().for_each(|bits| *bits = flushed(self.from, *bits));
        }
        let (mut bits, flags) = self.apply(operands)?;
        if controls.rounding != Rounding::NearestEven && self.to.is_float() {
            let (side, is_negative) = (self.exact_side(operands, self.to.to_f64(bits)), bits & self.to.sign_bit() != 0);
            let is_outward = side == Some(if is_negative { Ordering::Less } else { Ordering::Greater });
            let moves = match (controls.rounding, side) {
                (_, None | Some(Ordering::Equal)) => false,
                (Rounding::TowardPositive, Some(side)) => side.is_gt(),
                (Rounding::TowardNegative, Some(side)) => side.is_lt(),
                _ => !is_outward,
            };
            // Apart from the sign, a float's bits count up with its size.
            bits = bits.wrapping_add_signed(i64::from(moves) * if is_outward { 1 } else { -1 });
        }
        Some((if controls.flushes_result { flushed(self.to, bits) } else { bits }, flags))
    }

    /// How the exact result compares with `nearest`; `None` for an operation that has no direction.
    fn exact_side(self, operands: [u64; 4], nearest: f64) -> Option<Ordering> {
        let Operation::Core(op) = self.operation else { return None };
        let [a, b, c, _] = operands.map(|bits| self.from.to_f64(bits & self.from.mask()));
        // The exact result is `value + error`.
        let ((value, error), used) = match op {
            Op::ConvertSToF | Op::ConvertUToF => {
                let exact = self.from.with_sign(op == Op::ConvertSToF).to_i128(operands[0]);
                return Some(exact.cmp(&(nearest as i128)));
            }
            Op::FConvert => ((a, 0.0), 1),
            Op::FAdd => (sum_and_error(a, b), 2),
            Op::FSub => (sum_and_error(a, -b), 2),
            Op::FMul => ((a * b, libm::fma(a, b, -(a * b))), 2),
            Op::FDiv if b != 0.0 => ((a / b, libm::fma(-(a / b), b, a) / b), 2),
            Op::FmaKHR => {
                let (sum, error) = sum_and_error(a * b, c);
                ((sum, error + libm::fma(a, b, -(a * b))), 3)
            }
            _ => return None,
        };
        if ![a, b, c][..used].iter().all(|operand| operand.is_finite()) {
            None
        } else if nearest.is_infinite() {
            0.0.partial_cmp(&nearest)
        } else {
            (value - nearest + error).partial_cmp(&0.0)
        }
    }
}

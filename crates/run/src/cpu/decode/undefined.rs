//! The operations whose result is undefined for some operands, as SPIR-V, `GLSL.std.450` and Vulkan list them.
//!
//! Following such a result to where it matters slows a shader down, and most never make one. So a shader is first
//! decoded only to watch for one. If it comes, the shader is decoded again to trace it, and the run starts over.

use shadewright_eval::{Machine, Operation, Scalar, Shape, Value, expand};
use shadewright_spirv::{GlslStd450 as Glsl, Op};

use super::Decoder;
use super::emit::Number;
use crate::cpu::program::{Action, Cause, Row, ZERO};

/// What is done about undefined results.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Undefined {
    /// The run stops at the first.
    Watched,
    /// Each is followed, and reported if it reaches a branch, an address or an output.
    Traced,
}

type Numbers = Value<Number>;

impl Decoder<'_> {
    /// Gives `result`, with the components marked that `operation` leaves undefined for these operands.
    pub(super) fn mark_undefined(
        &mut self,
        operation: Operation,
        operands: &[Numbers],
        mut result: Numbers,
    ) -> Numbers {
        for (deed, condition) in self.undefined_cases(operation, operands, result.shape.scalar).into_iter().flatten() {
            result = Value::from_fn(result.shape, |index| {
                let ([low, high], [is_undefined, _]) = (result[index], condition.broadcast(index));
                let mark = self.mark(deed, is_undefined);
                let mut marked = |row| mark.map_or(row, |mark| self.integer(Op::BitwiseOr, &[row, mark]));
                [marked(low), if result.shape.scalar.width() > 32 { marked(high) } else { high }]
            });
        }
        result
    }

    /// When tracing, a row of zeros that is tainted where `is_undefined` holds.
    fn mark(&mut self, deed: &'static str, is_undefined: Row) -> Option<Row> {
        if self.program.constant_in(is_undefined) == Some(0) {
            return None;
        } else if self.undefined == Undefined::Watched {
            self.effect(Action::Watch, &[is_undefined]);
            return None;
        }
        if self.program.causes.last().is_none_or(|last| (last.origin, last.deed) != (self.origin, deed)) {
            self.program.causes.push(Cause { origin: self.origin, deed });
        }
        let poison = self.compute(Action::Poison(self.program.causes.len() - 1), &[], 1)[0];
        Some(self.integer(Op::Select, &[is_undefined, poison, ZERO]))
    }

    /// Each way in which the result can be undefined, with where it is. `to` is the result's type.
    fn undefined_cases(
        &mut self,
        operation: Operation,
        operands: &[Numbers],
        to: Scalar,
    ) -> Option<Vec<(&'static str, Numbers)>> {
        use Operation::{Core, Glsl as Extended};
        const BY_ZERO: &str = "divides an integer by zero";
        let width = f64::from(to.width());
        let one = |deed, condition: Option<Numbers>| Some(vec![(deed, condition?)]);
        match (operation, operands) {
            (Core(Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic), [_, count]) => {
                one("shifts by the operand's width or more", self.compare(count, Op::UGreaterThanEqual, width))
            }
            (Core(Op::UDiv | Op::UMod), [_, divisor]) => one(BY_ZERO, self.compare(divisor, Op::IEqual, 0.0)),
            (Core(Op::SDiv), [dividend, divisor]) => {
                let is_least = self.compare(dividend, Op::IEqual, -(to.sign_bit() as f64))?;
                let is_minus_one = self.compare(divisor, Op::IEqual, -1.0)?;
                let overflows = self.test(Op::LogicalAnd, &is_least, &is_minus_one)?;
                Some(vec![
                    (BY_ZERO, self.compare(divisor, Op::IEqual, 0.0)?),
                    ("divides the least integer by -1", overflows),
                ])
            }
            // Vulkan defines this only with `maintenance8`, and drivers do differ without it.
            (Core(Op::SRem | Op::SMod), [dividend, divisor]) => {
                let is_negative =
                    [self.compare(dividend, Op::SLessThan, 0.0)?, self.compare(divisor, Op::SLessThan, 0.0)?];
                let either = self.test(Op::LogicalOr, &is_negative[0], &is_negative[1])?;
                Some(vec![
                    (BY_ZERO, self.compare(divisor, Op::IEqual, 0.0)?),
                    ("takes a remainder with a negative operand", either),
                ])
            }
            (Core(Op::FRem | Op::FMod), [_, divisor]) => {
                one("takes a remainder by zero", self.compare(divisor, Op::FOrdEqual, 0.0))
            }
            (Core(Op::BitFieldInsert | Op::BitFieldSExtract | Op::BitFieldUExtract), [.., offset, count]) => {
                // Each is limited first, so that their sum cannot wrap.
                let [offset, count] = [offset, count].map(|number| {
                    let limit = self.numbers_of(number.shape.scalar, width + 1.0);
                    expand(self, Glsl::UMin.into(), number.shape, &[*number, limit])
                });
                let end = expand(self, Op::IAdd.into(), Shape::scalar(Scalar::U32), &[offset?, count?].map(as_word))?;
                one("names bits beyond the operand's width", self.compare(&end, Op::UGreaterThan, width))
            }
            (Core(op @ (Op::ConvertFToS | Op::ConvertFToU)), [x]) => {
                let half = to.sign_bit() as f64;
                let (below, above) = match op {
                    Op::ConvertFToU => (self.compare(x, Op::FOrdLessThanEqual, -1.0)?, 2.0 * half),
                    _ => {
                        let whole = expand(self, Glsl::Trunc.into(), x.shape, &[*x])?;
                        (self.compare(&whole, Op::FOrdLessThan, -half)?, half)
                    }
                };
                let above = self.compare(x, Op::FUnordGreaterThanEqual, above)?;
                one("converts a float to an integer that cannot hold it", self.test(Op::LogicalOr, &below, &above))
            }
            (Extended(instruction), _) => Some(vec![self.undefined_function(instruction, operands)?]),
            _ => None,
        }
    }

    /// The same for a function of `GLSL.std.450`.
    fn undefined_function(&mut self, instruction: Glsl, operands: &[Numbers]) -> Option<(&'static str, Numbers)> {
        const CLAMPS: &str = "clamps to a minimum above the maximum";
        Some(match (instruction, operands) {
            (Glsl::Sqrt, [x]) => ("takes `sqrt` of a negative number", self.compare(x, Op::FOrdLessThan, 0.0)?),
            (Glsl::InverseSqrt, [x]) => {
                ("takes `inversesqrt` of zero or less", self.compare(x, Op::FOrdLessThanEqual, 0.0)?)
            }
            (Glsl::Log | Glsl::Log2, [x]) => {
                ("takes a logarithm of zero or less", self.compare(x, Op::FOrdLessThanEqual, 0.0)?)
            }
            (Glsl::Acosh, [x]) => ("takes `acosh` of less than 1", self.compare(x, Op::FOrdLessThan, 1.0)?),
            (Glsl::Asin | Glsl::Acos, [x]) => {
                let size = expand(self, Glsl::FAbs.into(), x.shape, &[*x])?;
                ("takes `asin` or `acos` of a number beyond 1", self.compare(&size, Op::FOrdGreaterThan, 1.0)?)
            }
            (Glsl::Atanh, [x]) => {
                let size = expand(self, Glsl::FAbs.into(), x.shape, &[*x])?;
                ("takes `atanh` of 1 or beyond", self.compare(&size, Op::FOrdGreaterThanEqual, 1.0)?)
            }
            (Glsl::Atan2, [y, x]) => {
                let is_zero = [self.compare(y, Op::FOrdEqual, 0.0)?, self.compare(x, Op::FOrdEqual, 0.0)?];
                ("takes `atan` of zero over zero", self.test(Op::LogicalAnd, &is_zero[0], &is_zero[1])?)
            }
            (Glsl::Pow, [x, y]) => {
                let (is_negative, is_zero) =
                    (self.compare(x, Op::FOrdLessThan, 0.0)?, self.compare(x, Op::FOrdEqual, 0.0)?);
                let is_not_positive = self.compare(y, Op::FOrdLessThanEqual, 0.0)?;
                let has_no_limit = self.test(Op::LogicalAnd, &is_zero, &is_not_positive)?;
                let deed = "takes `pow` of a negative number, or of zero to zero or less";
                (deed, self.test(Op::LogicalOr, &is_negative, &has_no_limit)?)
            }
            (Glsl::FClamp | Glsl::NClamp, [_, least, most]) => (CLAMPS, self.test(Op::FOrdGreaterThan, least, most)?),
            (Glsl::SClamp, [_, least, most]) => (CLAMPS, self.test(Op::SGreaterThan, least, most)?),
            (Glsl::UClamp, [_, least, most]) => (CLAMPS, self.test(Op::UGreaterThan, least, most)?),
            (Glsl::SmoothStep, [low, high, _]) => {
                ("gives `smoothstep` edges that do not rise", self.test(Op::FOrdGreaterThanEqual, low, high)?)
            }
            _ => return None,
        })
    }

    /// A scalar constant. An integer may be given as negative whatever its type's sign.
    fn numbers_of(&mut self, scalar: Scalar, value: f64) -> Numbers {
        let (bits, _) = scalar.with_sign(value < 0.0).of_f64(value);
        Value::scalar(scalar, self.constant(scalar, bits & scalar.mask()))
    }

    /// A comparison or a logical operation, component by component.
    fn test(&mut self, op: Op, left: &Numbers, right: &Numbers) -> Option<Numbers> {
        expand(self, op.into(), left.shape.with_scalar(Scalar::Bool), &[*left, *right])
    }

    fn compare(&mut self, left: &Numbers, op: Op, right: f64) -> Option<Numbers> {
        let right = self.numbers_of(left.shape.scalar, right);
        self.test(op, left, &right)
    }
}

/// A small integer of any width, as one of 32 bits.
fn as_word(number: Numbers) -> Numbers {
    let [low, _] = number[0];
    Value::scalar(Scalar::U32, [low, ZERO])
}

//! Operations on scalars.
//!
//! Each is written once, as a closure over a [`Type`]. Given a [`Scalar`], the closure serves every width. Given a
//! type that is fixed at compile time, it shrinks to a few instructions that a caller's loop can vectorise.

use shadewright_spirv::{GlslStd450, Op};

use crate::typed::{DoubleWord, Float, Type, Word};
use crate::{Flagged, Flags, Scalar, convert, float, integer};

/// An instruction that computes a value from values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// A core instruction; the first member, if it gives a structure (`OpIAddCarry`, `OpUMulExtended`...).
    Core(Op),
    /// A `GLSL.std.450` instruction; the fraction, for `Modf`, `Frexp` and their `Struct` forms.
    Glsl(GlslStd450),
    /// The second member: the carry, the borrow or the high half.
    CoreSecond(Op),
    /// The second result: `Modf`'s whole part or `Frexp`'s exponent.
    GlslSecond(GlslStd450),
}

impl Operation {
    /// The operation that gives this instruction's second result.
    #[must_use]
    pub fn second(self) -> Operation {
        match self {
            Operation::Core(op) => Operation::CoreSecond(op),
            Operation::Glsl(instruction) => Operation::GlslSecond(instruction),
            second => second,
        }
    }
}

impl From<Op> for Operation {
    fn from(op: Op) -> Operation {
        Operation::Core(op)
    }
}

impl From<GlslStd450> for Operation {
    fn from(instruction: GlslStd450) -> Operation {
        Operation::Glsl(instruction)
    }
}

/// An operation on up to four scalars, with the types of its first operand and of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel {
    /// What it computes.
    pub operation: Operation,
    /// The type of the first operand; for a selection, of the two choices.
    pub from: Scalar,
    /// The type of the result.
    pub to: Scalar,
}

/// Receives a kernel as a closure of its own type, so that a loop around it can be compiled for it.
pub trait Visitor: Sized {
    /// What the visitor makes of a kernel.
    type Output;

    /// Receives a kernel of `N` operands.
    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged + Closure) -> Self::Output;

    /// Receives a slow kernel on 32-bit floats, with a `shortcut` that vectorises. That gives the same result, or NaN.
    #[inline]
    fn visit_with_shortcut<const N: usize>(
        self,
        kernel: impl Fn([u64; N]) -> Flagged + Closure,
        _shortcut: impl Fn([f32; N]) -> f32 + Closure,
    ) -> Self::Output {
        self.visit(kernel)
    }
}

/// What a kernel is besides a function: something that threads can keep and share.
pub trait Closure: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Closure for T {}

struct Apply {
    operands: [u64; 4],
}

impl Visitor for Apply {
    type Output = Flagged;

    #[inline]
    fn visit<const N: usize>(self, kernel: impl Fn([u64; N]) -> Flagged) -> Flagged {
        kernel(std::array::from_fn(|index| self.operands[index]))
    }
}

impl Kernel {
    /// The result for these operands (spare ones are ignored), or `None` if there is no such kernel.
    pub fn apply(self, operands: [u64; 4]) -> Option<Flagged> {
        let (bits, flags) = self.visit(Apply { operands })?;
        Some((bits & self.to.mask(), flags))
    }

    #[inline]
    fn visit<V: Visitor>(self, visitor: V) -> Option<V::Output> {
        self.dispatch(self.from, self.to, self.from, self.to, visitor)
    }

    /// Whether its first operand and its result are 32-bit numbers or Booleans.
    pub fn is_narrow(self) -> bool {
        [self.from, self.to].iter().all(|scalar| matches!(scalar.width(), 1 | 32))
    }

    /// Hands `visitor` the kernel compiled for 32 bits, if it [is narrow](Kernel::is_narrow).
    /// The closure gives [`Kernel::apply`]'s bits in its low half, but takes all integers as unsigned for its flags.
    pub fn specialise<V: Visitor>(self, visitor: V) -> Option<V::Output> {
        self.is_narrow().then(|| self.dispatch(Float::<32>, Float::<32>, Word, Word, visitor))?
    }

    /// Hands `visitor` the kernel for any types, compiled for them as far as that makes it much faster. The closure
    /// gives [`Kernel::apply`]'s bits, perhaps with spare ones above the type's width, but not its flags.
    pub fn specialise_wide<V: Visitor + Copy>(self, visitor: V) -> Option<V::Output> {
        let compiled = match (self.operation, self.from) {
            (Operation::Core(op), _) if convert::is_conversion(op) => {
                convert::specialise(op, self.from, self.to, visitor)
            }
            (operation, Scalar::F16) => float::visit(operation, Float::<16>, visitor),
            (operation, Scalar::F64) => float::visit(operation, Float::<64>, visitor),
            (operation, Scalar::U64 | Scalar::I64) => integer::visit(operation, DoubleWord, DoubleWord, visitor),
            _ => None,
        };
        compiled.or_else(|| self.visit(visitor))
    }

    /// The operand and the result each come twice: as the type to use if a float, and as the one if an integer.
    #[inline]
    fn dispatch<F: Type, I: Type, V: Visitor>(
        self,
        from_float: F,
        to_float: F,
        from: I,
        to: I,
        visitor: V,
    ) -> Option<V::Output> {
        match self.operation {
            Operation::Core(Op::Select) => {
                Some(visitor.visit(|[test, a, b]| (if test != 0 { a } else { b }, Flags::empty())))
            }
            Operation::Core(op) if convert::is_conversion(op) => {
                convert::visit(op, [from_float, to_float], [from, to], visitor)
            }
            operation if self.from.is_float() => float::visit(operation, from_float, visitor),
            operation => integer::visit(operation, from, to, visitor),
        }
    }
}

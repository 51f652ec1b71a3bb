//! Number formats, and what each operation computes.
//!
//! A number is its bits in a `u64`, zero-extended, beside a [`Scalar`] that says how to read them. Every result comes
//! with [`Flags`], because callers differ: WGSL rejects an overflow, GLSL wraps, and the optimiser declines to fold.
//!
//! ```
//! use shadewright_eval::{Flags, Scalar, Value, evaluate};
//! use shadewright_spirv::Op;
//!
//! let big = Value::scalar(Scalar::I32, 0x7fff_ffff);
//! let (sum, flags) = evaluate(Op::IAdd, big.shape, &[big, big]).unwrap();
//! assert_eq!((Scalar::I32.to_i64(sum[0]), flags), (-2, Flags::OVERFLOW));
//! ```
//!
//! Operations on vectors and matrices are spelt out as scalar [`Kernel`]s by [`expand`]. A constant folder runs each
//! kernel at once, which is what [`evaluate`] does; an executor records them, to run over many invocations.

#![deny(missing_docs)]

mod controls;
mod convert;
mod estimate;
mod expand;
mod float;
mod format;
mod integer;
mod kernel;
mod linear;
mod literal;
mod pack;
mod parse;
mod scalar;
mod typed;
mod value;

pub use controls::FloatControls;
pub use convert::convert;
pub use expand::{Machine, evaluate, expand};
pub use format::Rounding;
pub use kernel::{Closure, Kernel, Operation, Visitor};
pub use literal::{Literal, parse_float_literal};
pub use parse::parse_float;
pub use scalar::{Scalar, whole_to_i64};
pub use value::{MAX_COMPONENTS, Shape, Value};

bitflags::bitflags! {
    /// What happened on the way to a result, intermediate steps included.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u8 {
        /// An integer wrapped (as its type's signedness sees it), or a converted or parsed number was out of range.
        const OVERFLOW = 1;
        /// A divisor was zero.
        const DIVISION_BY_ZERO = 1 << 1;
        /// SPIR-V leaves the result undefined: a shift by the width, `MIN / -1`, `clamp(x, 2, 1)`, `pow(-1, x)`.
        const UNDEFINED = 1 << 2;
        /// A floating-point result is infinite or NaN, whatever the cause.
        const NOT_FINITE = 1 << 3;
        /// A converted or parsed number was rounded. Arithmetic does not report this.
        const INEXACT = 1 << 4;
        /// A converted or parsed number was not zero, and became zero.
        const UNDERFLOW = 1 << 5;
    }
}

impl Flags {
    /// These flags if `condition` holds, else none.
    #[inline]
    #[must_use]
    pub fn when(self, condition: bool) -> Flags {
        if condition { self } else { Flags::empty() }
    }

    /// What happened if `value` became `rounded` in a narrower format.
    #[inline]
    fn of_rounding(value: f64, rounded: f64) -> Flags {
        Flags::NOT_FINITE.when(!rounded.is_finite())
            | Flags::OVERFLOW.when(rounded.is_infinite() && value.is_finite())
            | Flags::INEXACT.when(rounded != value && !value.is_nan())
            | Flags::UNDERFLOW.when(rounded == 0.0 && value != 0.0)
    }
}

/// The bits of a scalar result, with what happened on the way.
pub type Flagged = (u64, Flags);

/// The bits of a result, for a caller to whom it is all the same what happened on the way.
#[inline(always)]
pub fn unflagged((bits, _): Flagged) -> u64 {
    bits
}

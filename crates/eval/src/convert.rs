//! Conversions between scalar types.

use crate::{Flagged, Scalar};

/// Converts by value, as a constructor such as `float(x)` does, between any two types.
///
/// Floats round to nearest. A float becomes an integer by truncation and saturates; an integer becomes a narrower one
/// by wrapping; both report `OVERFLOW` if the value did not fit.
#[inline(always)]
pub fn convert(bits: u64, from: Scalar, to: Scalar) -> Flagged {
    if from == to {
        (bits, crate::Flags::empty())
    } else if from.is_float() || (to.is_float() && from.width() <= 32) {
        to.of_f64(from.to_f64(bits))
    } else {
        to.of_i128(from.to_i128(bits))
    }
}

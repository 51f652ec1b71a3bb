//! The floating-point formats: one table, and the one function that rounds into them.

use crate::{Flagged, Flags, Scalar};

/// IEEE 754's rounding directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest number; of two as near, to the one whose last bit is zero.
    #[default]
    NearestEven,
    /// To the nearest number that is no larger in size.
    TowardZero,
    /// Up.
    TowardPositive,
    /// Down.
    TowardNegative,
}

/// What the largest exponent is used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Top {
    InfinityAndNan,
    /// Numbers, except that all ones is NaN.
    NumbersAndNan,
    Numbers,
}

/// A sign, a biased exponent and a fraction.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    pub top: Top,
}

impl Format {
    #[inline]
    pub const fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    #[inline]
    const fn fraction_mask(self) -> u64 {
        (1 << self.fraction_bits) - 1
    }

    /// The largest exponent over a zero fraction: infinity, where there is one.
    #[inline]
    pub const fn top_exponent(self) -> u64 {
        (self.sign_bit() - 1) & !self.fraction_mask()
    }

    #[inline]
    pub const fn largest(self) -> u64 {
        match self.top {
            Top::InfinityAndNan => self.top_exponent() - 1,
            Top::NumbersAndNan => self.sign_bit() - 2,
            Top::Numbers => self.sign_bit() - 1,
        }
    }

    /// What a magnitude beyond the range becomes.
    #[inline]
    const fn beyond(self) -> u64 {
        match self.top {
            Top::InfinityAndNan => self.top_exponent(),
            _ => self.sign_bit() - 1,
        }
    }

    /// A magnitude as `significand * 2^exponent`, with the largest exponent read like any other.
    pub const fn split(self, bits: u64) -> (u64, i32) {
        let biased = ((bits & (self.sign_bit() - 1)) >> self.fraction_bits) as i32;
        let (hidden, biased) = if biased == 0 { (0, 1) } else { (1 << self.fraction_bits, biased) };
        (hidden | (bits & self.fraction_mask()), biased - self.bias() - self.fraction_bits as i32)
    }

    /// The value of a number's bits.
    #[inline(always)]
    pub fn decode(self, bits: u64) -> f64 {
        let unsigned = bits & (self.sign_bit() - 1);
        // Among a double's fields the bits have the right value but for the bias, subnormal or not.
        let finite = f64::from_bits(unsigned << (52 - self.fraction_bits)) * power_of_two(1023 - self.bias());
        let special = if unsigned == self.top_exponent() { f64::INFINITY } else { f64::NAN };
        let magnitude = if unsigned <= self.largest() { finite } else { special };
        if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
    }

    /// Rounds to nearest without a branch. The format must have infinities, and be narrower than a double.
    #[inline(always)]
    pub fn nearest(self, value: f64) -> Flagged {
        let (dropped, size) = (52 - self.fraction_bits, value.abs());
        // The last place of this double is that of a subnormal number, so adding to it does the rounding.
        let anchor = power_of_two(dropped as i32 + 1 - self.bias());
        let subnormal = (size + anchor).to_bits().wrapping_sub(anchor.to_bits());
        let rebased = size.to_bits().wrapping_sub(power_of_two(-self.bias()).to_bits());
        let normal = rebased.wrapping_add((1 << (dropped - 1)) - 1 + (rebased >> dropped & 1)) >> dropped;
        let magnitude = if size < power_of_two(1 - self.bias()) { subnormal } else { normal.min(self.beyond()) };
        let sign = (value.to_bits() >> 63) * self.sign_bit();
        let bits = if value.is_nan() { self.nan() } else { sign | magnitude };
        (bits, Flags::of_rounding(value, self.decode(bits)))
    }

    #[inline]
    const fn nan(self) -> u64 {
        self.beyond() | 1 << (self.fraction_bits - 1)
    }

    /// The bits of a magnitude as if exponents had no upper end, and whether it was rounded.
    pub fn unbounded(self, negative: bool, significand: u128, exponent: i32, rounding: Rounding) -> (u128, bool) {
        if significand == 0 {
            return (0, false);
        }
        let leading = (exponent + significand.ilog2() as i32).max(1 - self.bias());
        let dropped = leading - self.fraction_bits as i32 - exponent;
        let (kept, inexact) = shift_rounding(negative, significand, dropped, rounding);
        // The hidden bit adds one to the exponent field, and so does a carry out of the fraction.
        ((((leading + self.bias() - 1) as u128) << self.fraction_bits) + kept, inexact)
    }
}

#[inline(always)]
const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

/// `significand / 2^dropped` as an integer, and whether it was rounded.
fn shift_rounding(negative: bool, significand: u128, dropped: i32, rounding: Rounding) -> (u128, bool) {
    if dropped <= 0 {
        return (significand << -dropped, false);
    }
    // Significands stay below 2^126, so dropping more than 127 bits is like dropping 127.
    let dropped = dropped.min(127);
    let (kept, rest, half) = (significand >> dropped, significand & ((1 << dropped) - 1), 1 << (dropped - 1));
    let away = match rounding {
        Rounding::NearestEven => rest > half || (rest == half && kept & 1 == 1),
        Rounding::TowardZero => false,
        Rounding::TowardPositive => rest != 0 && !negative,
        Rounding::TowardNegative => rest != 0 && negative,
    };
    (kept + u128::from(away), rest != 0)
}

pub(crate) const HALF: Format = Format { exponent_bits: 5, fraction_bits: 10, top: Top::InfinityAndNan };
pub(crate) const DOUBLE: Format = Format { exponent_bits: 11, fraction_bits: 52, top: Top::InfinityAndNan };

impl Scalar {
    /// The layout of a float; `E8M0` and `MXInt8` have none.
    pub(crate) const fn format(self) -> Option<Format> {
        let (exponent_bits, fraction_bits, top) = match self {
            Scalar::F16 => return Some(HALF),
            Scalar::BF16 => (8, 7, Top::InfinityAndNan),
            Scalar::F32 => (8, 23, Top::InfinityAndNan),
            Scalar::F64 => return Some(DOUBLE),
            Scalar::E5M2 => (5, 2, Top::InfinityAndNan),
            Scalar::E4M3 => (4, 3, Top::NumbersAndNan),
            Scalar::E2M3 => (2, 3, Top::Numbers),
            Scalar::E3M2 => (3, 2, Top::Numbers),
            Scalar::E2M1 => (2, 1, Top::Numbers),
            _ => return None,
        };
        Some(Format { exponent_bits, fraction_bits, top })
    }

    /// The bits of the largest finite value.
    pub const fn largest(self) -> u64 {
        match (self, self.format()) {
            (_, Some(format)) => format.largest(),
            (Scalar::E8M0, _) => 0xfe,
            (Scalar::MXInt8, _) => 0x7f,
            _ => self.mask() >> self.is_signed() as u32,
        }
    }

    /// Whether these bits are a float too small to be normal, zero aside.
    pub const fn is_subnormal(self, bits: u64) -> bool {
        match self.format() {
            Some(format) => bits & format.top_exponent() == 0 && bits & format.fraction_mask() != 0,
            None => false,
        }
    }

    pub(crate) fn decode(self, bits: u64) -> f64 {
        match (self.format(), self, bits) {
            (Some(format), ..) => format.decode(bits),
            (_, Scalar::E8M0, 0xff) => f64::NAN,
            (_, Scalar::E8M0, _) => power_of_two(bits as i32 - 127),
            _ => self.sign_extend(bits) as f64 / 64.0,
        }
    }

    /// `value` in this floating-point type, rounded in the given direction.
    pub fn of_f64_rounded(self, value: f64, rounding: Rounding) -> Flagged {
        let negative = value.is_sign_negative();
        if let (Rounding::NearestEven, Some(format @ Format { top: Top::InfinityAndNan, .. })) =
            (rounding, self.format())
            && self != Scalar::F64
        {
            return format.nearest(value);
        }
        if value.is_finite() {
            let (significand, exponent) = DOUBLE.split(value.to_bits());
            return self.round(negative, significand.into(), exponent, rounding);
        }
        let bits = match self.format() {
            Some(format) if value.is_nan() => format.nan(),
            Some(format) => format.beyond() | if negative { format.sign_bit() } else { 0 },
            None if self == Scalar::E8M0 => 0xff,
            None => self.largest() + u64::from(negative),
        };
        (bits, Flags::NOT_FINITE)
    }

    /// `significand * 2^exponent`, negated if asked, in this floating-point type.
    pub(crate) fn round(self, negative: bool, significand: u128, exponent: i32, rounding: Rounding) -> Flagged {
        let Some(format) = self.format() else {
            return self.round_scale(negative, significand, exponent, rounding);
        };
        let sign = if negative { format.sign_bit() } else { 0 };
        let (magnitude, inexact) = format.unbounded(negative, significand, exponent, rounding);
        if magnitude <= format.largest().into() {
            return (
                sign | magnitude as u64,
                Flags::INEXACT.when(inexact) | Flags::UNDERFLOW.when(inexact && magnitude == 0),
            );
        }
        let inward = if negative { Rounding::TowardPositive } else { Rounding::TowardNegative };
        let flags = Flags::OVERFLOW | Flags::INEXACT;
        if rounding == Rounding::TowardZero || rounding == inward || format.top == Top::Numbers {
            (sign | format.largest(), flags)
        } else {
            (sign | format.beyond(), flags | Flags::NOT_FINITE)
        }
    }

    /// [`Scalar::round`] for the two types that are only an exponent or only a fraction. Both saturate.
    fn round_scale(self, negative: bool, significand: u128, exponent: i32, rounding: Rounding) -> Flagged {
        let Some(top) = significand.checked_ilog2().map(|top| top as i32) else {
            return (0, Flags::INEXACT.when(self == Scalar::E8M0));
        };
        let (wanted, inexact, range) = if self == Scalar::E8M0 {
            let (kept, inexact) = shift_rounding(false, significand, top, rounding);
            (i64::from(exponent + top + 126) + kept as i64, inexact || negative, 0..=0xfe)
        } else {
            let (kept, inexact) = shift_rounding(negative, significand, (-exponent - 6).max(top - 9), rounding);
            (if negative { -(kept as i64) } else { kept as i64 }, inexact, -128..=127)
        };
        let bits = wanted.clamp(*range.start(), *range.end());
        (bits as u64 & 0xff, Flags::INEXACT.when(inexact || bits != wanted) | Flags::OVERFLOW.when(bits != wanted))
    }
}

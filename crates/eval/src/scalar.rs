//! The scalar types, and moving between their bits and Rust's numbers.

use crate::format::{HALF, Rounding};
use crate::{Flagged, Flags, unflagged};

/// A scalar type. WGSL's abstract numbers are `I64` and `F64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    /// Zero or one.
    Bool,
    /// A signed integer of 8 bits.
    I8,
    /// An unsigned integer of 8 bits.
    U8,
    /// A signed integer of 16 bits.
    I16,
    /// An unsigned integer of 16 bits.
    U16,
    /// A signed integer of 32 bits.
    I32,
    /// An unsigned integer of 32 bits.
    U32,
    /// A signed integer of 64 bits.
    I64,
    /// An unsigned integer of 64 bits.
    U64,
    /// IEEE 754's half: 5 bits of exponent and 10 of fraction.
    F16,
    /// The upper half of an `F32`.
    BF16,
    /// An 8-bit float with a NaN but no infinity. Such names count the bits of exponent and fraction.
    E4M3,
    /// An 8-bit float with infinities and NaNs.
    E5M2,
    /// A 6-bit float that is always finite.
    E2M3,
    /// Another, with more range and less precision.
    E3M2,
    /// A 4-bit float that is always finite.
    E2M1,
    /// An unsigned power of two.
    E8M0,
    /// A two's complement count of 64ths, which SPIR-V declares as a float.
    MXInt8,
    /// IEEE 754's single.
    F32,
    /// IEEE 754's double.
    F64,
}

impl Scalar {
    /// The type that `OpTypeInt` declares.
    #[inline]
    pub const fn integer(width: u32, signed: bool) -> Option<Scalar> {
        let unsigned = match width {
            8 => Scalar::U8,
            16 => Scalar::U16,
            32 => Scalar::U32,
            64 => Scalar::U64,
            _ => return None,
        };
        Some(unsigned.with_sign(signed))
    }

    /// The type that `OpTypeFloat` declares.
    #[inline]
    pub const fn float(width: u32, encoding: Option<shadewright_spirv::FPEncoding>) -> Option<Scalar> {
        use shadewright_spirv::FPEncoding as Encoding;
        Some(match (width, encoding) {
            (16, None) => Scalar::F16,
            (32, None) => Scalar::F32,
            (64, None) => Scalar::F64,
            (16, Some(Encoding::BFloat16KHR)) => Scalar::BF16,
            (8, Some(Encoding::Float8E4M3EXT)) => Scalar::E4M3,
            (8, Some(Encoding::Float8E5M2EXT)) => Scalar::E5M2,
            (6, Some(Encoding::Float6E2M3EXT)) => Scalar::E2M3,
            (6, Some(Encoding::Float6E3M2EXT)) => Scalar::E3M2,
            (4, Some(Encoding::Float4E2M1EXT)) => Scalar::E2M1,
            (8, Some(Encoding::Float8UnsignedE8M0EXT)) => Scalar::E8M0,
            (8, Some(Encoding::MXInt8EXT)) => Scalar::MXInt8,
            _ => return None,
        })
    }

    /// The width in bits; 1 for `Bool`.
    #[inline]
    pub const fn width(self) -> u32 {
        use Scalar::*;
        match self {
            Bool => 1,
            E2M1 => 4,
            E2M3 | E3M2 => 6,
            I8 | U8 | E4M3 | E5M2 | E8M0 | MXInt8 => 8,
            I16 | U16 | F16 | BF16 => 16,
            I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// Whether it is a float of any format.
    #[inline]
    pub const fn is_float(self) -> bool {
        self as u8 >= Scalar::F16 as u8
    }

    /// Whether it is an integer, signed or not. A Boolean is not one.
    #[inline]
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Scalar::Bool)
    }

    /// Whether this is a signed integer type.
    #[inline]
    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    /// The integer type of this width with the given signedness. Other types stay as they are.
    #[inline]
    #[must_use]
    pub const fn with_sign(self, signed: bool) -> Scalar {
        use Scalar::*;
        let (with, without) = match self {
            I8 | U8 => (I8, U8),
            I16 | U16 => (I16, U16),
            I32 | U32 => (I32, U32),
            I64 | U64 => (I64, U64),
            _ => return self,
        };
        if signed { with } else { without }
    }

    /// Ones in every bit that the type has.
    #[inline]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    /// The most significant bit.
    #[inline]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    /// `bits` read as a two's complement number, whatever the type's signedness.
    #[inline]
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let spare = 64 - self.width();
        (bits << spare) as i64 >> spare
    }

    /// The value of an integer or a Boolean. A `U64` above `i64::MAX` wraps.
    #[inline]
    pub const fn to_i64(self, bits: u64) -> i64 {
        if self.is_signed() { self.sign_extend(bits) } else { bits as i64 }
    }

    /// The exact value of an integer or a Boolean.
    #[inline]
    pub const fn to_i128(self, bits: u64) -> i128 {
        if self.is_signed() { self.sign_extend(bits) as i128 } else { bits as i128 }
    }

    /// The value of a number of any type. Only a 64-bit integer can be rounded.
    #[inline(always)]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            Scalar::F16 => HALF.decode(bits),
            Scalar::F32 => f32::from_bits(bits as u32).into(),
            Scalar::F64 => f64::from_bits(bits),
            _ if self.is_float() => self.decode(bits),
            _ if self.is_signed() => self.sign_extend(bits) as f64,
            // A narrower number converts faster.
            Scalar::U32 => (bits as u32).into(),
            _ => bits as f64,
        }
    }

    /// `value` in this type: a float is rounded to nearest, an integer wraps, a Boolean is whether it is not zero.
    #[inline]
    pub fn of_i128(self, value: i128) -> Flagged {
        if self.is_float() {
            self.round(value < 0, value.unsigned_abs(), 0, Rounding::NearestEven)
        } else if self == Scalar::Bool {
            ((value != 0).into(), Flags::empty())
        } else {
            let bits = value as u64 & self.mask();
            (bits, Flags::OVERFLOW.when(self.to_i128(bits) != value))
        }
    }

    /// `value` in this type: a float is rounded to nearest; an integer is truncated and saturates, with NaN as zero.
    #[inline(always)]
    pub fn of_f64(self, value: f64) -> Flagged {
        match self {
            Scalar::F64 => (value.to_bits(), Flags::NOT_FINITE.when(!value.is_finite())),
            Scalar::F32 => ((value as f32).to_bits().into(), Flags::of_rounding(value, (value as f32).into())),
            Scalar::F16 => HALF.nearest(value),
            Scalar::Bool => ((value != 0.0).into(), Flags::empty()),
            _ if self.is_float() => self.of_f64_rounded(value, Rounding::NearestEven),
            _ => self.truncate(value),
        }
    }

    #[inline(always)]
    fn truncate(self, value: f64) -> Flagged {
        let (whole, half) = (value.trunc(), self.sign_bit() as f64);
        let (least, beyond) = if self.is_signed() { (-half, half) } else { (0.0, 2.0 * half) };
        let bits = match self {
            Scalar::I64 => value as i64 as u64,
            Scalar::U64 => value as u64,
            _ => whole_to_i64(whole.clamp(least, beyond - 1.0)) as u64 & self.mask(),
        };
        (bits, Flags::OVERFLOW.when(!(least..beyond).contains(&whole)) | Flags::INEXACT.when(whole != value))
    }

    /// A value as people read it: `true`, `-3` or `0.1`, with the fewest digits that tell it from its neighbours.
    pub fn show(self, bits: u64) -> String {
        match self {
            Scalar::Bool => (bits != 0).to_string(),
            Scalar::F64 => format!("{:?}", self.to_f64(bits)),
            _ if self.is_float() => format!("{:?}", self.to_f64(bits) as f32),
            _ => self.to_i128(bits).to_string(),
        }
    }

    /// The bits of the number one, or of `true`.
    #[inline]
    pub fn one(self) -> u64 {
        if self.is_float() { unflagged(self.of_f64(1.0)) } else { 1 }
    }
}

/// Adding this to a number below 2^51 rounds it to a whole one, which the sum has in its lowest bits.
pub(crate) const SHIFTER: f64 = (3u64 << 51) as f64;

/// `value as i64` for NaN or a whole number below 2^51, in a way that vectorises.
#[inline(always)]
pub fn whole_to_i64(value: f64) -> i64 {
    if value.is_nan() { 0 } else { (value + SHIFTER).to_bits().wrapping_sub(SHIFTER.to_bits()) as i64 }
}

//! Numbers as SPIR-V assembly spells them, which must match spirv-as and spirv-dis bit for bit.
//!
//! The notation differs from the languages': the exponent past the largest spells infinities and NaNs
//! (`0x1.8p+128`), and digits that do not fit are cut off rather than rounded.

use std::fmt::{self, Write};

use crate::Scalar;
use crate::format::{DOUBLE, Format, Rounding, Top};
use crate::parse::{decimal, hexadecimal, is_exact, split_sign};
use crate::unflagged;

/// The bits of an assembly literal of the floating-point type `scalar`; `None` if it is malformed or too large.
pub fn parse_float_literal(text: &str, scalar: Scalar) -> Option<u64> {
    let (negative, unsigned) = split_sign(text);
    let Some(format) = scalar.format() else {
        let (bits, flags) = crate::parse_float(text, scalar)?;
        return is_exact(flags).then_some(bits);
    };
    let magnitude = if let Some(digits) = unsigned.strip_prefix("0x") {
        let (significand, exponent) = hexadecimal(digits).filter(|_| digits.contains('p'))?;
        let (bits, _) = format.unbounded(negative, significand, exponent, Rounding::TowardZero);
        if bits < format.sign_bit().into() { bits as u64 } else { format.top_exponent() }
    } else {
        // Narrow types go through `f32`, as they do in spirv-as.
        let value = if scalar == Scalar::F64 { decimal::<f64>(unsigned)? } else { decimal::<f32>(unsigned)?.into() };
        let too_large = match format.top {
            Top::InfinityAndNan => value >= libm::scalbn(1.0, format.bias() + 1),
            _ => value > scalar.to_f64(format.largest()),
        };
        if too_large {
            return None;
        }
        unflagged(scalar.of_f64_rounded(value, Rounding::TowardZero))
    };
    Some(magnitude | if negative { format.sign_bit() } else { 0 })
}

/// A number that displays as spirv-dis prints it, and that [`parse_float_literal`] reads back exactly if it is a float.
#[derive(Clone, Copy, Debug)]
pub struct Literal(pub Scalar, pub u64);

impl fmt::Display for Literal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Literal(scalar, bits) = *self;
        if !scalar.is_float() {
            return write!(out, "{}", scalar.to_i128(bits));
        }
        let value = scalar.to_f64(bits);
        match (scalar, scalar.format()) {
            (Scalar::F32, _) if value.is_finite() && !scalar.is_subnormal(bits) => write_general(out, value, 9),
            (Scalar::F64, _) if value.is_finite() && !scalar.is_subnormal(bits) => write_general(out, value, 17),
            (_, Some(format)) => write_hexadecimal(out, format, bits),
            (_, None) if value.is_nan() => out.write_str("0x1p+128"),
            (_, None) => write_hexadecimal(out, DOUBLE, value.to_bits()),
        }
    }
}

fn write_hexadecimal(out: &mut impl Write, format: Format, bits: u64) -> fmt::Result {
    let sign = if bits & format.sign_bit() == 0 { "" } else { "-" };
    let (significand, exponent) = format.split(bits);
    let Some(top) = significand.checked_ilog2() else {
        return write!(out, "{sign}0x0p+0");
    };
    write!(out, "{sign}0x1")?;
    let fraction = significand << (63 - top) << 1;
    if fraction != 0 {
        let unused = fraction.trailing_zeros() / 4;
        write!(out, ".{:01$x}", fraction >> (4 * unused), 16 - unused as usize)?;
    }
    write!(out, "p{:+}", exponent + top as i32)
}

/// C's `%.{precision}g`.
fn write_general(out: &mut impl Write, value: f64, precision: usize) -> fmt::Result {
    if value.is_sign_negative() {
        out.write_char('-')?;
    }
    let value = value.abs();
    if value < 1e9 && f64::from(value as u32) == value {
        return write!(out, "{}", value as u32);
    }
    let scientific = format!("{value:.0$e}", precision - 1);
    let (digits, exponent) = scientific.split_once('e').expect("scientific notation has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is a small integer");
    let (first, rest) = (&digits[..1], digits[2..].trim_end_matches('0'));
    let whole = exponent.unsigned_abs() as usize;
    if !(-4..precision as i32).contains(&exponent) {
        write!(out, "{first}{}{rest}e{exponent:+03}", if rest.is_empty() { "" } else { "." })
    } else if exponent < 0 {
        write!(out, "0.{first:0>whole$}{rest}")
    } else if rest.len() <= whole {
        write!(out, "{first}{rest:0<whole$}")
    } else {
        write!(out, "{first}{}.{}", &rest[..whole], &rest[whole..])
    }
}

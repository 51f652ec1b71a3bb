//! Correctly rounded reading of decimal and hexadecimal floats.

use std::cmp::Ordering;

use crate::format::{DOUBLE, Rounding};
use crate::{Flagged, Flags, Scalar};

/// Far beyond every format's range, and far from overflowing an `i32`.
const EXPONENT_LIMIT: i64 = 1 << 20;

/// A double whose significand ends in fewer zeros is not half way between two values of a narrower type.
const FEWEST_ZEROS_OF_TIE: u32 = 27;

/// Reads `[+-]digits[.digits][e[+-]digits]` or `[+-]0xdigits[.digits][p[+-]digits]`, without a suffix, as the nearest
/// value of the floating-point type `scalar`. Either run of digits may be empty, but not both.
///
/// `OVERFLOW` and `UNDERFLOW` are always reported. `INEXACT` is reliable only for hexadecimal text.
pub fn parse_float(text: &str, scalar: Scalar) -> Option<Flagged> {
    let (negative, unsigned) = split_sign(text);
    if let Some(digits) = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        let (significand, exponent) = hexadecimal(digits).filter(|_| has_digits(digits))?;
        return Some(scalar.round(negative, significand, exponent, Rounding::NearestEven));
    }
    let double = decimal::<f64>(unsigned)?;
    if double.is_infinite() {
        return Some(scalar.round(negative, 1, EXPONENT_LIMIT as i32, Rounding::NearestEven));
    }
    let (significand, exponent) = DOUBLE.split(double.to_bits());
    let rounded @ (_, flags) = scalar.of_f64(if negative { -double } else { double });
    let is_zero = || unsigned.bytes().all(|byte| matches!(byte, b'0' | b'.'));
    if significand != 0 && (flags.is_empty() || significand.trailing_zeros() < FEWEST_ZEROS_OF_TIE) || is_zero() {
        return Some(rounded);
    }
    // Rounding twice goes wrong only where the double is a tie in the narrower type, and so has few bits.
    let nudge = if significand == 0 {
        significant_digits(unsigned).0.next().map_or(Ordering::Equal, |_| Ordering::Greater)
    } else if scalar != Scalar::F64 && is_tie(scalar, significand, exponent) {
        compare_decimals(unsigned, &format!("{double:.160e}"))
    } else {
        Ordering::Equal
    };
    let nudged = (u128::from(significand) << 2).wrapping_add_signed(nudge as i128);
    Some(scalar.round(negative, nudged, exponent - 2, Rounding::NearestEven))
}

fn is_tie(scalar: Scalar, significand: u64, exponent: i32) -> bool {
    let near = |step| {
        scalar
            .round(false, (u128::from(significand) << 2).wrapping_add_signed(step), exponent - 2, Rounding::NearestEven)
            .0
    };
    near(-1) != near(1)
}

pub(crate) fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['-', '+']).unwrap_or(text))
}

fn has_digits(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_hexdigit())
}

/// An unsigned decimal number: what the standard library reads, less its signs, `inf` and `nan`.
pub(crate) fn decimal<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.starts_with(|c: char| c.is_ascii_digit() || c == '.').then(|| text.parse().ok())?
}

fn exponent_value(text: &str) -> Option<i64> {
    let (negative, digits) = split_sign(text);
    let magnitude =
        digits.chars().try_fold(0, |sum: i64, c| Some((sum * 10 + i64::from(c.to_digit(10)?)).min(1 << 40)))?;
    (!digits.is_empty()).then_some(if negative { -magnitude } else { magnitude })
}

/// What follows `0x`, as `significand * 2^exponent`. Digits that do not fit leave their trace in the lowest bit.
pub(crate) fn hexadecimal(text: &str) -> Option<(u128, i32)> {
    let (digits, mut exponent) = match text.split_once(['p', 'P']) {
        Some((digits, exponent)) => (digits, exponent_value(exponent)?),
        None => (text, 0),
    };
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    exponent -= 4 * fraction.len() as i64;
    let mut significand = 0u128;
    for character in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(character.to_digit(16)?);
        if significand >> 112 == 0 {
            significand = significand << 4 | digit;
        } else {
            significand |= u128::from(digit != 0);
            exponent += 4;
        }
    }
    Some((significand, exponent.clamp(-EXPONENT_LIMIT, EXPONENT_LIMIT) as i32))
}

/// A well-formed decimal's digits from the first to the last that is not zero, and the first one's power of ten.
fn significant_digits(text: &str) -> (impl Iterator<Item = u8>, i64) {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let point = digits.find('.').unwrap_or(digits.len()) as i64;
    let zeros = digits.bytes().filter(|&byte| byte != b'.').take_while(|&byte| byte == b'0').count() as i64;
    let significant = digits.trim_matches(['0', '.']).bytes().filter(|&byte| byte != b'.');
    (significant, exponent_value(exponent).unwrap_or(0) + point - zeros)
}

fn compare_decimals(left: &str, right: &str) -> Ordering {
    let ((left, left_power), (right, right_power)) = (significant_digits(left), significant_digits(right));
    left_power.cmp(&right_power).then_with(|| left.cmp(right))
}

/// Whether a parse kept the whole value.
pub(crate) fn is_exact(flags: Flags) -> bool {
    !flags.intersects(Flags::INEXACT | Flags::OVERFLOW)
}

//! The values of numeric literals (section 3.5.2). The lexer has already found where each one ends.

use shadewright_eval::{Flags, Scalar, parse_float};

use super::LiteralType;

/// A literal's type and bits, or what is wrong with it.
type Read = Result<(LiteralType, u64), &'static str>;

const TOO_LARGE: &str = "is too large for its type";

fn is_hex(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'x' | b'X', ..])
}

fn has_leading_zero(digits: &str) -> bool {
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The value of a hexadecimal digit, and 255 for any other byte.
#[inline(always)]
pub(super) fn digit_value(byte: u8) -> u8 {
    static VALUES: [u8; 256] = {
        let (mut table, mut byte) = ([u8::MAX; 256], 0u8);
        while byte.is_ascii() {
            if let Some(value) = (byte as char).to_digit(16) {
                table[byte as usize] = value as u8;
            }
            byte += 1;
        }
        table
    };
    VALUES[usize::from(byte)]
}

#[inline]
pub(super) fn integer(text: &str) -> Read {
    let (ty, largest, number) = match text.as_bytes() {
        [number @ .., b'i'] => (LiteralType::I32, i32::MAX as u64, number),
        [number @ .., b'u'] => (LiteralType::U32, u32::MAX.into(), number),
        number => (LiteralType::AbstractInt, i64::MAX as u64, number),
    };
    let (radix, digits) = match number {
        [b'0', b'x' | b'X'] => return Err("has no digits"),
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', _, ..] => return Err("has a leading zero"),
        digits => (10, digits),
    };
    let append = |value: u64, &digit| value.checked_mul(radix)?.checked_add(digit_value(digit).into());
    digits.iter().try_fold(0, append).filter(|&value| value <= largest).map(|value| (ty, value)).ok_or(TOO_LARGE)
}

pub(super) fn float(text: &str) -> Read {
    let may_have_suffix = !is_hex(text) || text.contains(['p', 'P']);
    let (ty, scalar, text) = match text.split_at(text.len() - 1) {
        (digits, "f") if may_have_suffix => (LiteralType::F32, Scalar::F32, digits),
        (digits, "h") => (LiteralType::F16, Scalar::F16, digits),
        _ => (LiteralType::AbstractFloat, Scalar::F64, text),
    };
    if has_leading_zero(text) {
        return Err("has a leading zero");
    }
    let (bits, flags) = parse_float(text, scalar).ok_or("lacks the digits of its significand or exponent")?;
    if flags.intersects(Flags::OVERFLOW | Flags::NOT_FINITE) {
        Err(TOO_LARGE)
    } else if is_hex(text) && scalar != Scalar::F64 && flags.intersects(Flags::INEXACT | Flags::UNDERFLOW) {
        Err("is not exactly representable in its type")
    } else {
        Ok((ty, bits))
    }
}

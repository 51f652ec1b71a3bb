//! Literal numbers as assembly spells them. Floats are `eval`'s business.

use std::io::Write;

use shadewright_eval::{Literal, Scalar, parse_float_literal};
use shadewright_spirv::{NumberKind, NumberType};

pub const UINT: NumberType = NumberType { kind: NumberKind::Unsigned, width: 32 };
pub const INT: NumberType = NumberType { kind: NumberKind::Signed, width: 32 };
pub const FLOAT: NumberType = NumberType { kind: NumberKind::Float, width: 32 };

fn float_scalar(ty: NumberType) -> Option<Scalar> {
    match ty.kind {
        NumberKind::Float => Scalar::float(ty.width, None),
        NumberKind::Encoded(encoding) => Scalar::float(ty.width, Some(encoding)),
        _ => None,
    }
}

/// "a 32-bit unsigned integer"
pub fn describe(ty: NumberType) -> String {
    let article = if ty.width == 8 { "an" } else { "a" };
    match ty.kind {
        NumberKind::Unsigned => format!("{article} {}-bit unsigned integer", ty.width),
        NumberKind::Signed => format!("{article} {}-bit signed integer", ty.width),
        NumberKind::Float => format!("{article} {}-bit float", ty.width),
        NumberKind::Encoded(encoding) => format!("a {encoding} float"),
    }
}

/// The value of at most nine decimal digits without a leading zero, which is how nearly every number is written.
#[inline(always)]
pub fn plain_decimal(text: &[u8]) -> Option<u32> {
    if !text.first()?.is_ascii_digit() || text.len() > 9 || text[0] == b'0' && text.len() > 1 {
        return None;
    }
    text.iter().try_fold(0, |value, byte| byte.is_ascii_digit().then(|| value * 10 + u32::from(byte - b'0')))
}

/// The bits of a literal, a signed one sign-extended. Integers are as in C: decimal, octal or hexadecimal.
#[inline(always)]
pub fn parse(text: &[u8], ty: NumberType) -> Option<u64> {
    match plain_decimal(text) {
        Some(value) if ty.is_integer() && ty.width == 32 => Some(value.into()),
        _ => parse_other(text, ty),
    }
}

fn parse_other(text: &[u8], ty: NumberType) -> Option<u64> {
    if !ty.is_integer() {
        return parse_float_literal(str::from_utf8(text).ok()?, float_scalar(ty)?);
    }
    let unused = 64u32.checked_sub(ty.width).filter(|&unused| unused < 64)?;
    let (negative, unsigned) = match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let (radix, magnitude) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => (16, value_of::<16>(digits)?),
        [b'0', _, ..] => (8, value_of::<8>(unsigned)?),
        _ => (10, value_of::<10>(unsigned)?),
    };
    let all = u64::MAX >> unused;
    match (ty.kind, negative) {
        (NumberKind::Unsigned, _) => (!negative && magnitude <= all).then_some(magnitude),
        (_, true) => (magnitude <= all / 2 + 1).then_some(magnitude.wrapping_neg()),
        // Hexadecimal spells the bits, the sign bit included.
        _ if radix == 16 => (magnitude <= all).then_some(((magnitude << unused) as i64 >> unused) as u64),
        _ => (magnitude <= all / 2).then_some(magnitude),
    }
}

#[inline(always)]
fn value_of<const RADIX: u32>(digits: &[u8]) -> Option<u64> {
    let append =
        |value: u64, &digit| value.checked_mul(RADIX.into())?.checked_add(char::from(digit).to_digit(RADIX)?.into());
    digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())
}

pub fn decimal_length(value: u32) -> usize {
    value.checked_ilog10().unwrap_or(0) as usize + 1
}

#[inline]
pub fn push_decimal(out: &mut Vec<u8>, value: u32) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

pub fn push_formatted(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("a vector takes any text");
}

/// Prints a literal of one or more words.
#[inline]
pub fn push_number(out: &mut Vec<u8>, words: &[u32], ty: NumberType) {
    match (ty.kind, words) {
        (NumberKind::Unsigned, &[word]) | (NumberKind::Signed, &[word @ ..=0x7fff_ffff]) => push_decimal(out, word),
        _ => push_other_number(out, words, ty),
    }
}

fn push_other_number(out: &mut Vec<u8>, words: &[u32], ty: NumberType) {
    let bits = words.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
    match (ty.kind, words, float_scalar(ty)) {
        (_, _, Some(scalar)) => push_formatted(out, format_args!("{}", Literal(scalar, bits & scalar.mask()))),
        (NumberKind::Signed, &[word], _) => push_formatted(out, format_args!("{}", word as i32)),
        (NumberKind::Signed, [_, _], _) => push_formatted(out, format_args!("{}", bits as i64)),
        (NumberKind::Unsigned, [_, _], _) => push_formatted(out, format_args!("{bits}")),
        // No notation exists for other formats, but raw words assemble again.
        _ => {
            for (index, word) in words.iter().enumerate() {
                push_formatted(out, format_args!("{}!{word:#x}", if index == 0 { "" } else { " " }));
            }
        }
    }
}

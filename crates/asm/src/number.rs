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

/// The bits of a literal, a signed one sign-extended. Integers are as in C: decimal, octal or hexadecimal.
pub fn parse(text: &str, ty: NumberType) -> Option<u64> {
    if !matches!(ty.kind, NumberKind::Signed | NumberKind::Unsigned) {
        return parse_float_literal(text, float_scalar(ty)?);
    }
    let unused = 64u32.checked_sub(ty.width).filter(|&unused| unused < 64)?;
    let (negative, unsigned) =
        text.strip_prefix('-').map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest));
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let all = u64::MAX >> unused;
    match (ty.kind, negative) {
        (NumberKind::Unsigned, _) => (!negative && magnitude <= all).then_some(magnitude),
        (_, true) => (magnitude <= all / 2 + 1).then_some(magnitude.wrapping_neg()),
        // Hexadecimal spells the bits, the sign bit included.
        _ if radix == 16 => (magnitude <= all).then_some(((magnitude << unused) as i64 >> unused) as u64),
        _ => (magnitude <= all / 2).then_some(magnitude),
    }
}

#[inline(never)]
pub fn push_decimal(out: &mut Vec<u8>, value: u32) {
    if value >= 10_000 {
        push_decimal(out, value / 10_000);
        let low = value % 10_000;
        return out.extend([low / 1000, low / 100 % 10, low / 10 % 10, low % 10].map(|digit| b'0' + digit as u8));
    }
    // Two pairs of digits are split at once, one in each half of the word.
    let pairs = (value / 100) | ((value % 100) << 16);
    let tens = ((pairs * 103) >> 10) & 0x000f_000f;
    let digits = tens | ((pairs - tens * 10) << 8);
    let zeros = (digits | 1 << 24).trailing_zeros() / 8;
    push_prefix(out, &((digits | 0x3030_3030) >> (8 * zeros)).to_le_bytes(), 4 - zeros as usize);
}

/// Appending a fixed number of bytes and cutting back is cheaper than a copy of varying length.
#[inline]
pub fn push_prefix<const N: usize>(out: &mut Vec<u8>, bytes: &[u8; N], count: usize) {
    let end = out.len() + count;
    out.extend_from_slice(bytes);
    out.truncate(end);
}

pub fn push_formatted(out: &mut Vec<u8>, text: std::fmt::Arguments) {
    out.write_fmt(text).expect("a vector takes any text");
}

/// Prints a literal of one or more words.
pub fn push_number(out: &mut Vec<u8>, words: &[u32], ty: NumberType) {
    let bits = words.iter().rev().fold(0, |bits: u64, &word| bits << 32 | u64::from(word));
    match (ty.kind, words, float_scalar(ty)) {
        (_, _, Some(scalar)) => push_formatted(out, format_args!("{}", Literal(scalar, bits & scalar.mask()))),
        (NumberKind::Signed, &[word], _) if (word as i32) < 0 => push_formatted(out, format_args!("{}", word as i32)),
        (NumberKind::Signed | NumberKind::Unsigned, &[word], _) => push_decimal(out, word),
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

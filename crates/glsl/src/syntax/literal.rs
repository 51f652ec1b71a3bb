//! The values of numbers and strings.

use shadewright_eval::{Scalar, parse_float};

/// How Microsoft's tools print infinity. Shaders that were converted from HLSL have it.
pub const INFINITY: &str = "1.#INF";

/// Longest first, since one may end with another.
const FLOAT_SUFFIXES: [(&str, Scalar); 11] = [
    ("fmxint8", Scalar::MXInt8),
    ("fue8m0", Scalar::E8M0),
    ("fe4m3", Scalar::E4M3),
    ("fe5m2", Scalar::E5M2),
    ("fe2m1", Scalar::E2M1),
    ("fe2m3", Scalar::E2M3),
    ("fe3m2", Scalar::E3M2),
    ("lf", Scalar::F64),
    ("hf", Scalar::F16),
    ("bf", Scalar::BF16),
    ("f", Scalar::F32),
];

/// The type and bits of a number, or what is wrong with it.
pub fn number(text: &str) -> Result<(Scalar, u64), &'static str> {
    let (radix, start) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', ..] => (8, 0),
        _ => (10, 0),
    };
    // The value is `None` past 64 bits.
    let (mut end, mut value, mut highest) = (start, Some(0u64), 0);
    while let Some(digit) = text.as_bytes().get(end).and_then(|&byte| char::from(byte).to_digit(radix.max(10))) {
        value = value.and_then(|value| value.checked_mul(radix.into())?.checked_add(digit.into()));
        (end, highest) = (end + 1, highest.max(digit));
    }
    let suffix = &text[end..];
    let scalar = match suffix {
        "" => Scalar::I32,
        "u" | "U" => Scalar::U32,
        "l" | "L" => Scalar::I64,
        "ul" | "UL" | "uL" | "Ul" => Scalar::U64,
        "s" | "S" => Scalar::I16,
        "us" | "US" | "uS" | "Us" => Scalar::U16,
        _ if text == INFINITY => return Ok((Scalar::F32, f32::INFINITY.to_bits().into())),
        _ => return float(text, radix == 16),
    };
    match value {
        _ if end == start || highest >= radix => Err("this is not a valid integer"),
        Some(value) if value <= scalar.mask() => Ok((scalar, value)),
        _ => Err("this integer is too large for its type"),
    }
}

/// A float with a suffix of its own; see [`is_suffixed`].
fn float(text: &str, is_hex: bool) -> Result<(Scalar, u64), &'static str> {
    let (digits, scalar) = split_suffix(text).unwrap_or((text, Scalar::F32));
    let has_mark = digits
        .bytes()
        .any(|byte| if is_hex { matches!(byte, b'p' | b'P') } else { matches!(byte, b'.' | b'e' | b'E') });
    if !has_mark && digits.len() < text.len() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("a floating-point number needs a decimal point or an exponent");
    }
    let value = has_mark.then(|| parse_float(digits, scalar)).flatten();
    value.map(|(bits, _)| (scalar, bits)).ok_or("this is not a valid number")
}

/// Whether a floating-point number has a suffix.
pub fn is_suffixed(text: &str) -> bool {
    split_suffix(text).is_some()
}

fn split_suffix(text: &str) -> Option<(&str, Scalar)> {
    // The last two bytes rule out all suffixes, or all but the last.
    let candidates = match text.as_bytes() {
        [.., b'0'..=b'9' | b'.', b'0'..=b'9' | b'.'] => return None,
        [.., b'0'..=b'9' | b'.', _] => &FLOAT_SUFFIXES[FLOAT_SUFFIXES.len() - 1..],
        _ => &FLOAT_SUFFIXES,
    };
    candidates.iter().find_map(|&(suffix, scalar)| {
        let (digits, end) = text.split_at_checked(text.len().checked_sub(suffix.len())?)?;
        end.eq_ignore_ascii_case(suffix).then_some((digits, scalar))
    })
}

/// The text of a string token, without its quotes and escapes.
pub fn string(token: &str) -> Result<String, &'static str> {
    let (mut text, mut chars) = (String::new(), token.chars().skip(1).peekable());
    loop {
        let character = match chars.next().ok_or("this string has no closing quote")? {
            '"' => return Ok(text),
            '\\' => match chars.next_if(|next| !next.is_digit(8)) {
                Some('x') => code(&mut chars, 16, 2)?,
                None => code(&mut chars, 8, 3)?,
                Some(quoted @ ('\'' | '"' | '?' | '\\')) => quoted,
                Some(letter) => "abtnvfr".find(letter).map(|index| char::from(7 + index as u8)).ok_or(BAD_ESCAPE)?,
            },
            plain => plain,
        };
        text.push(character);
    }
}

const BAD_ESCAPE: &str = "this string has an invalid escape sequence";

fn code(
    chars: &mut std::iter::Peekable<impl Iterator<Item = char>>,
    radix: u32,
    most: usize,
) -> Result<char, &'static str> {
    let digits: String = std::iter::from_fn(|| chars.next_if(|next| next.is_digit(radix))).take(most).collect();
    u8::from_str_radix(&digits, radix).map(char::from).map_err(|_| BAD_ESCAPE)
}

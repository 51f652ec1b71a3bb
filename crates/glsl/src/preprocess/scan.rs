//! Where a token ends and what kind it is, from its bytes alone.

use super::token::Kind;
use crate::syntax::literal::INFINITY;

pub const IS_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// What a token's first byte says of it.
#[derive(Clone, Copy)]
enum Start {
    Single(Kind),
    Word,
    Digit,
    /// One that depends on what follows.
    Punctuator,
    Other,
}

const STARTS: [Start; 256] = {
    let (mut table, mut byte) = ([Start::Other; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match byte {
            b'0'..=b'9' => Start::Digit,
            _ if IS_WORD[byte as usize] => Start::Word,
            b'(' => Start::Single(Kind::OpenParen),
            b')' => Start::Single(Kind::CloseParen),
            b'[' => Start::Single(Kind::OpenBracket),
            b']' => Start::Single(Kind::CloseBracket),
            b'{' => Start::Single(Kind::OpenBrace),
            b'}' => Start::Single(Kind::CloseBrace),
            b',' => Start::Single(Kind::Comma),
            b';' => Start::Single(Kind::Semicolon),
            b':' => Start::Single(Kind::Colon),
            b'?' => Start::Single(Kind::Question),
            b'~' => Start::Single(Kind::Tilde),
            b'.' | b'#' | b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b'^' | b'*' | b'/' | b'%' | b'!' | b'=' => {
                Start::Punctuator
            }
            _ => Start::Other,
        };
        byte += 1;
    }
    table
};

/// For each first byte, the token that it is by itself, and the classes of second bytes that may make it something else.
const MARKS: [(Kind, u8); 256] = {
    let (mut table, mut byte) = ([(Kind::Stray, ANY); 256], 0u8);
    while byte < 128 {
        table[byte as usize] = match (STARTS[byte as usize], byte) {
            (Start::Single(kind), _) => (kind, 0),
            (_, b'.') => (Kind::Dot, DIGIT),
            (_, b'/') => (Kind::Slash, SIGN | COMMENT),
            (Start::Punctuator, ..=b'"' | b'$'..) => (punctuator(byte, 0, 0).0, SIGN),
            _ => (Kind::Stray, ANY),
        };
        byte += 1;
    }
    table
};

const ANY: u8 = 1;
const DIGIT: u8 = 1 << 1;
const SIGN: u8 = 1 << 2;
const COMMENT: u8 = 1 << 3;

const CLASSES: [u8; 256] = {
    let (mut table, mut byte) = ([ANY; 256], 0u8);
    while byte < 128 {
        table[byte as usize] |= match byte {
            b'0'..=b'9' => DIGIT,
            b'=' | b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b'^' => SIGN,
            b'/' | b'*' => COMMENT,
            b'\\' => u8::MAX,
            _ => 0,
        };
        byte += 1;
    }
    table
};

/// The punctuator that `first` is, if `second` shows at a glance that it is the whole token. `#` never is.
#[inline(always)]
pub fn lone_mark(first: u8, second: u8) -> Option<Kind> {
    let (kind, joins) = MARKS[usize::from(first)];
    (joins & CLASSES[usize::from(second)] == 0).then_some(kind)
}

/// The kind and length of the operator that starts a window, if one does.
#[inline(always)]
pub fn operator(&[first, second, third, ..]: &[u8; 16]) -> Option<(Kind, usize)> {
    let is_operator = MARKS[usize::from(first)].1 & SIGN != 0 && !is_comment(&[first, second]);
    is_operator.then(|| punctuator(first, second, third))
}

/// The length of a backslash and line break at the start of `bytes`, or 0.
#[inline]
pub fn continuation(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\n' | b'\r', ..] => 2,
        _ => 0,
    }
}

#[inline]
pub fn is_comment(bytes: &[u8]) -> bool {
    matches!(bytes, [b'/', b'/' | b'*', ..])
}

pub fn ends_line(before: &[u8]) -> bool {
    matches!(before, [.., b'\n' | b'\r']) && !matches!(before, [.., b'\\', b'\n' | b'\r'] | [.., b'\\', b'\r', b'\n'])
}

#[inline(always)]
pub fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| IS_WORD[usize::from(byte)]).count()
}

/// The kind and the end of the token that starts at `at`.
#[inline(always)]
pub fn scan(bytes: &[u8], at: usize) -> (Kind, usize) {
    let (second, third) = (bytes.get(at + 1).copied().unwrap_or(0), bytes.get(at + 2).copied().unwrap_or(0));
    let (kind, length) = match STARTS[usize::from(bytes[at])] {
        Start::Single(kind) => (kind, 1),
        Start::Word => return (Kind::Identifier, word_end(bytes, at)),
        Start::Punctuator if bytes[at] != b'.' || !second.is_ascii_digit() => punctuator(bytes[at], second, third),
        Start::Punctuator | Start::Digit => return (Kind::Number, number_end(bytes, at)),
        Start::Other if bytes[at] == b'"' => return (Kind::String, string_end(bytes, at)),
        Start::Other => (Kind::Stray, 1 + bytes[at + 1..].iter().take_while(|&&byte| byte & 0xC0 == 0x80).count()),
    };
    (kind, at + length)
}

/// The kind and length of a punctuator whose first byte does not decide it.
#[inline(always)]
const fn punctuator(first: u8, second: u8, third: u8) -> (Kind, usize) {
    use Kind::*;
    // Alone, doubled, and before `=`.
    let kinds = match first {
        b'#' => [Hash, HashHash, Hash],
        b'<' => [Less, ShiftLeft, LessEqual],
        b'>' => [Greater, ShiftRight, GreaterEqual],
        b'+' => [Plus, PlusPlus, PlusEqual],
        b'-' => [Minus, MinusMinus, MinusEqual],
        b'&' => [And, AndAnd, AndEqual],
        b'|' => [Or, OrOr, OrEqual],
        b'^' => [Caret, CaretCaret, CaretEqual],
        b'*' => [Star, Star, StarEqual],
        b'/' => [Slash, Slash, SlashEqual],
        b'%' => [Percent, Percent, PercentEqual],
        b'!' => [Bang, Bang, BangEqual],
        b'=' => [Equal, EqualEqual, EqualEqual],
        _ => [Dot; 3],
    };
    match kinds[if second == b'=' { 2 } else { (second == first) as usize }] {
        ShiftLeft if third == b'=' => (ShiftLeftEqual, 3),
        ShiftRight if third == b'=' => (ShiftRightEqual, 3),
        kind => (kind, 1 + (kind as u8 != kinds[0] as u8) as usize),
    }
}

/// A number runs on through its suffix, but a dot after the fraction or the suffix starts a swizzle.
pub fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let mut end = word_end(bytes, start);
    if bytes.get(end) == Some(&b'.') && (is_hex || bytes[start..end].iter().all(u8::is_ascii_digit)) {
        end = word_end(bytes, end + 1);
        if bytes.get(end) == Some(&b'#') && bytes[start..].starts_with(INFINITY.as_bytes()) {
            return start + INFINITY.len();
        }
    }
    if let [digits @ .., b'l', b'f'] = &bytes[start..end]
        && digits.iter().all(u8::is_ascii_digit)
    {
        // `l` is an integer's whole suffix.
        return end - 1;
    }
    let exponent = if is_hex { b'p' } else { b'e' };
    if bytes[end - 1] | 0x20 == exponent && matches!(bytes[end..], [b'+' | b'-', ..]) {
        end = word_end(bytes, end + 1);
    }
    end
}

/// After the closing quote; or, if there is none, at the end of the line.
pub fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    loop {
        match bytes[at..] {
            [] | [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', escaped, ..] if escaped.is_ascii() => at += 2,
            _ => at += 1,
        }
    }
}

/// Whether text ends with `*` once its lines are joined.
pub fn ends_with_star(mut text: &[u8]) -> bool {
    while let Some(before) = [&b"\\\n"[..], b"\\\r\n", b"\\\r"].iter().find_map(|end| text.strip_suffix(*end)) {
        text = before;
    }
    text.ends_with(b"*")
}

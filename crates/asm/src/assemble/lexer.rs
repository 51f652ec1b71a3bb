//! Splits assembly into words. Line ends mean nothing: an instruction ends where the next begins.
//!
//! Nearly all of a listing is short names and runs of spaces, so both are measured sixteen bytes at a time.

use shadewright_source::Span;
use wide::u8x16;

/// A word, which is empty at the end of the text.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub bytes: &'a [u8],
    pub start: usize,
}

impl<'a> Token<'a> {
    pub fn text(self) -> &'a str {
        str::from_utf8(self.bytes).expect("words end at ASCII characters")
    }

    pub fn span(self) -> Span {
        Span::new(self.start as u32, (self.start + self.bytes.len()) as u32)
    }
}

#[inline]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b';' | b',' | b'(' | b')')
}

/// Whether a word starts here, and no blank or comment.
#[inline]
fn starts_word(byte: u8) -> bool {
    byte > b' ' && byte != b';'
}

/// A name of up to sixteen bytes, padded with zeros, so that it is hashed and compared without a loop.
/// [`Key::NONE`] stands for any other word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key(pub [u8; 16]);

impl Key {
    pub const NONE: Key = Key([0; 16]);

    #[inline(always)]
    fn new(window: u8x16, length: usize) -> Key {
        static MASKS: [[u8; 16]; 2] = [[0xff; 16], [0; 16]];
        Key((window & load(&MASKS.as_flattened()[16 - length..])).to_array())
    }

    pub fn of(word: &[u8]) -> Key {
        let mut key = Key::NONE;
        if word.len() <= 16 && is_name(word) {
            key.0[..word.len()].copy_from_slice(word);
        }
        key
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let [low, high] = bytemuck::cast::<_, [u64; 2]>(self.0);
        let product = u128::from(low ^ 0x243f_6a88_85a3_08d3) * u128::from(high ^ 0x9e37_79b9_7f4a_7c15);
        product as u64 ^ (product >> 64) as u64
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    /// From the next word to the end of the text.
    rest: &'a [u8],
    length: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Lexer { rest: skip_blanks(text.as_bytes()), length: text.len() }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn starts_with(&self, byte: u8) -> bool {
        self.rest.first() == Some(&byte)
    }

    #[inline]
    pub fn starts_opcode(&self) -> bool {
        matches!(self.rest, [b'O', b'p', b'A'..=b'Z', ..])
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Token<'a> {
        self.advance_with_key::<0>().0
    }

    /// The next word, and the key of what follows its first `PREFIX` bytes, which must not be separators.
    #[inline(always)]
    pub fn advance_with_key<const PREFIX: usize>(&mut self) -> (Token<'a>, Key) {
        let (text, start) = (self.rest, self.length - self.rest.len());
        if let Some(window) = text.first_chunk::<40>() {
            let name = load(&window[PREFIX..]);
            let length = leading_count(name_bytes(name));
            let end = PREFIX + length;
            let next = match window[end] {
                b' ' => end + 1,
                b'\n' => end + 1 + leading_spaces(&window[end + 1..]),
                b'\r' if window[end + 1] == b'\n' => end + 2 + leading_spaces(&window[end + 2..]),
                _ => 0,
            };
            if next != 0 {
                self.rest = if starts_word(window[next]) { &text[next..] } else { skip_blanks(&text[next..]) };
                return (Token { bytes: &text[..end], start }, Key::new(name, length));
            }
        }
        let (bytes, rest) = text.split_at(word_length(text));
        self.rest = skip_blanks(rest);
        (Token { bytes, start }, if PREFIX == 0 { Key::NONE } else { Key::of(&bytes[PREFIX..]) })
    }

    /// Moves past a word that is `=`, if that is next.
    #[inline(always)]
    pub fn skip_equals(&mut self) -> bool {
        self.rest = match self.rest {
            [b'=', b' ', b'O', ..] => &self.rest[2..],
            [b'=', rest @ ..] if rest.first().is_none_or(|&byte| is_separator(byte)) => skip_blanks(rest),
            _ => return false,
        };
        true
    }

    /// The next word, unless the instruction being read has no more.
    #[inline(always)]
    pub fn operand(&mut self) -> Option<Token<'a>> {
        if self.starts_with(b'%') {
            return self.id_operand().map(|(token, _)| token);
        }
        (!self.is_done() && !self.starts_opcode()).then(|| self.advance())
    }

    /// The next word, if it is an id and not the result of the next instruction.
    #[inline(always)]
    pub fn id_operand(&mut self) -> Option<(Token<'a>, Key)> {
        if !self.starts_with(b'%') {
            return None;
        }
        let before = self.rest;
        let id = self.advance_with_key::<1>();
        if self.starts_with(b'=') && self.skip_equals() {
            self.rest = before;
            return None;
        }
        Some(id)
    }
}

#[inline(always)]
fn load(bytes: &[u8]) -> u8x16 {
    u8x16::from(*bytes.first_chunk::<16>().expect("the caller has sixteen bytes"))
}

/// Letters, digits and underscores.
#[inline(always)]
fn name_bytes(bytes: u8x16) -> u8x16 {
    let within = |bytes: u8x16, first: u8, last: u8| {
        let above = bytes - u8x16::splat(first);
        above.min(u8x16::splat(last - first)).simd_eq(above)
    };
    within(bytes | u8x16::splat(0x20), b'a', b'z') | within(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'))
}

/// How many of the first lanes are set.
#[inline(always)]
fn leading_count(lanes: u8x16) -> usize {
    (!(lanes.to_bitmask() as u16)).trailing_zeros() as usize
}

/// Up to sixteen.
#[inline(always)]
fn leading_spaces(bytes: &[u8]) -> usize {
    leading_count(load(bytes).simd_eq(u8x16::splat(b' ')))
}

pub fn is_name(word: &[u8]) -> bool {
    !word.is_empty() && word.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Quotes and backslashes hide separators. A bracket or a comma is a word of its own.
#[inline(never)]
fn word_length(bytes: &[u8]) -> usize {
    let (mut at, mut in_quotes) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_quotes = !in_quotes,
            _ if is_separator(byte) && !in_quotes => return at.max(1),
            _ => {}
        }
        at += 1;
        while let Some(rest) = bytes.get(at..).filter(|rest| rest.len() >= 16) {
            let (window, splat) = (load(rest), u8x16::splat);
            let plain = leading_count(match in_quotes {
                true => !(window.simd_eq(splat(b'"')) | window.simd_eq(splat(b'\\'))),
                false => name_bytes(window),
            });
            at += plain;
            if plain < 16 {
                break;
            }
        }
    }
    bytes.len()
}

#[inline(never)]
fn skip_blanks(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes {
            [b' ', ..] if bytes.len() >= 16 => &bytes[leading_spaces(bytes)..],
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => rest,
            [b';', ..] => &bytes[memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())..],
            _ => return bytes,
        };
    }
}

/// The contents of a quoted string, in which a backslash makes the next byte ordinary.
pub fn unquote(word: &[u8]) -> Option<std::borrow::Cow<'_, [u8]>> {
    let mut rest = word.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    let mut contents = Vec::new();
    while let Some(backslash) = memchr::memchr(b'\\', rest) {
        contents.extend_from_slice(&rest[..backslash]);
        contents.push(*rest.get(backslash + 1)?);
        rest = &rest[backslash + 2..];
    }
    Some(if contents.is_empty() { rest.into() } else { [&contents, rest].concat().into() })
}

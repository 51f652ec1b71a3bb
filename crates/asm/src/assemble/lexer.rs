//! Splits assembly into words. Line ends mean nothing: an instruction ends where the next begins.
//!
//! Nearly all of a listing is short words and runs of spaces, so both are measured eight bytes at a time.

use shadewright_source::Span;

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

    #[inline]
    pub fn is_opcode(self) -> bool {
        starts_opcode(self.bytes)
    }
}

#[inline]
fn starts_opcode(bytes: &[u8]) -> bool {
    matches!(bytes, [b'O', b'p', b'A'..=b'Z', ..])
}

#[inline]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b';' | b',' | b'(' | b')')
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    /// From the next word to the end of the text.
    rest: &'a [u8],
    length: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Lexer { rest: skip_blanks_slowly(text.as_bytes()), length: text.len() }
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    #[inline]
    pub fn starts_with(&self, byte: u8) -> bool {
        self.rest.first() == Some(&byte)
    }

    #[inline(always)]
    pub fn advance(&mut self) -> Token<'a> {
        let start = self.length - self.rest.len();
        let (bytes, rest) = self.rest.split_at(word_length(self.rest));
        self.rest = skip_blanks(rest);
        Token { bytes, start }
    }

    /// Moves past a word that is `=`, if that is next.
    #[inline(always)]
    pub fn skip_equals(&mut self) -> bool {
        match self.rest {
            [b'=', rest @ ..] if rest.first().is_none_or(|&byte| is_separator(byte)) => self.rest = skip_blanks(rest),
            _ => return false,
        }
        true
    }

    /// The next word, unless the instruction being read has no more.
    #[inline(always)]
    pub fn operand(&mut self) -> Option<Token<'a>> {
        if self.is_done() || starts_opcode(self.rest) {
            return None;
        }
        let before = self.rest;
        let token = self.advance();
        if self.starts_with(b'=') && token.bytes[0] == b'%' && self.skip_equals() {
            self.rest = before;
            return None;
        }
        Some(token)
    }
}

pub const fn splat(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The lowest set bit is in the first byte that is below `limit`.
#[inline]
fn below(chunk: u64, limit: u8) -> u64 {
    chunk.wrapping_sub(splat(limit)) & !chunk & splat(0x80)
}

#[inline(always)]
fn word_length(bytes: &[u8]) -> usize {
    let mut length = usize::from(bytes.first() == Some(&b'%'));
    while let Some(&chunk) = bytes[length..].first_chunk() {
        let chunk = u64::from_le_bytes(chunk);
        let stops = below(chunk, b'-') | below(chunk ^ splat(b';'), 1) | below(chunk ^ splat(b'\\'), 1);
        if stops != 0 {
            length += stops.trailing_zeros() as usize / 8;
            if matches!(bytes[length], b' ' | b'\n' | b'\r') {
                return length;
            }
            break;
        }
        length += 8;
    }
    word_length_slowly(bytes)
}

/// Quotes and backslashes hide separators. A bracket or a comma is a word of its own.
#[inline(never)]
fn word_length_slowly(bytes: &[u8]) -> usize {
    let (mut at, mut in_quotes) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_quotes = !in_quotes,
            _ if !in_quotes && is_separator(byte) => return at.max(1),
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

#[inline(always)]
fn skip_blanks(bytes: &[u8]) -> &[u8] {
    let rest = match bytes {
        [b' ', b'<'..=b'z' | b'!'..=b':', ..] => return &bytes[1..],
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => match rest.first_chunk() {
            Some(&chunk) => {
                &rest[(u128::from_le_bytes(chunk) ^ u128::from_le_bytes([b' '; 16])).trailing_zeros() as usize / 8..]
            }
            None => rest,
        },
        _ => bytes,
    };
    if rest.first().is_some_and(|&byte| byte > b' ' && byte != b';') { rest } else { skip_blanks_slowly(rest) }
}

#[inline(never)]
fn skip_blanks_slowly(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes {
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => rest,
            [b';', ..] => &bytes[memchr::memchr(b'\n', bytes).unwrap_or(bytes.len())..],
            _ => return bytes,
        };
    }
}

/// The contents of a quoted string, in which a backslash makes the next byte ordinary.
pub fn unquote(word: &[u8]) -> Option<std::borrow::Cow<'_, [u8]>> {
    let inside = word.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    if !inside.contains(&b'\\') {
        return Some(inside.into());
    }
    let (mut bytes, mut contents) = (inside.iter().copied(), Vec::with_capacity(inside.len()));
    while let Some(byte) = bytes.next() {
        contents.push(if byte == b'\\' { bytes.next()? } else { byte });
    }
    Some(contents.into())
}

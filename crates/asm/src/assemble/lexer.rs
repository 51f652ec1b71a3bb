//! Splits assembly into words. Line ends mean nothing: an instruction ends where the next begins.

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
}

#[inline]
fn is_separator(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r' | b';' | b',' | b'(' | b')')
}

#[inline]
pub fn starts_opcode(text: &[u8]) -> bool {
    matches!(text, [b'O', b'p', b'A'..=b'Z', ..])
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    /// From the next word to the end of the text.
    pub rest: &'a [u8],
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

    pub fn advance(&mut self) -> Token<'a> {
        let token = Token { bytes: &self.rest[..word_length(self.rest)], start: self.length - self.rest.len() };
        self.rest = skip_blanks(&self.rest[token.bytes.len()..]);
        token
    }

    /// Moves past a word that is `=`, if that is next.
    #[inline]
    pub fn skip_equals(&mut self) -> bool {
        let is_equals = matches!(self.rest, [b'=', rest @ ..] if rest.first().is_none_or(|&byte| is_separator(byte)));
        if is_equals {
            self.advance();
        }
        is_equals
    }

    /// The next word, unless the instruction being read has no more.
    pub fn operand(&mut self) -> Option<Token<'a>> {
        if self.is_done() || starts_opcode(self.rest) {
            return None;
        }
        let (before, token) = (self.rest, self.advance());
        if token.bytes[0] == b'%' && self.skip_equals() {
            self.rest = before;
            return None;
        }
        Some(token)
    }
}

/// Quotes and backslashes hide separators. A bracket or a comma is a word of its own.
fn word_length(bytes: &[u8]) -> usize {
    let (mut at, mut in_quotes) = (0, false);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_quotes = !in_quotes,
            _ if in_quotes => at += memchr::memchr2(b'"', b'\\', &bytes[at + 1..]).unwrap_or(bytes.len()),
            _ if is_separator(byte) => return at.max(1),
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

#[inline(never)]
pub fn skip_blanks(mut bytes: &[u8]) -> &[u8] {
    loop {
        bytes = match bytes {
            [b' ' | b'\t' | b'\n' | b'\r', rest @ ..] => rest.strip_prefix(b"    ").unwrap_or(rest),
            [b';', ..] => &bytes[memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())..],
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

//! Splits assembly into words. Line ends mean nothing: an instruction ends where the next begins.

use shadewright_source::Span;

/// A word, which is empty at the end of the text.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub bytes: &'a [u8],
    /// Its offset in the text.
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

/// Reads one word ahead, since only the word after `%name` tells whether that is an operand or starts an instruction.
pub struct Lexer<'a> {
    /// The word that [`Self::advance`] will return.
    next: Token<'a>,
    /// From the word after that to the end of the text.
    rest: &'a [u8],
    text_length: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let nothing = Token { bytes: &[], start: 0 };
        let mut lexer = Lexer { next: nothing, rest: skip_blanks(text.as_bytes()), text_length: text.len() };
        lexer.advance();
        lexer
    }

    #[inline]
    pub fn is_done(&self) -> bool {
        self.next.bytes.is_empty()
    }

    #[inline]
    pub fn is_at_opcode(&self) -> bool {
        matches!(self.next.bytes, [b'O', b'p', b'A'..=b'Z', ..])
    }

    #[inline]
    fn is_at_id(&self) -> bool {
        matches!(self.next.bytes, [b'%', ..])
    }

    /// Whether `%name =` is next.
    #[inline]
    pub fn is_at_result(&self) -> bool {
        self.is_at_id() && matches!(self.rest, [b'=', after @ ..] if after.first().is_none_or(|&it| is_separator(it)))
    }

    /// Takes the next word.
    #[inline(always)]
    pub fn advance(&mut self) -> Token<'a> {
        let (bytes, after) = self.rest.split_at(word_length(self.rest));
        let following = Token { bytes, start: self.text_length - self.rest.len() };
        self.rest = skip_blanks(after);
        std::mem::replace(&mut self.next, following)
    }

    /// Takes `%name =`, which must be next, and returns the name.
    #[inline]
    pub fn result(&mut self) -> Token<'a> {
        self.rest = skip_blanks(&self.rest["=".len()..]);
        self.advance()
    }

    /// Takes the next word if it is an id among the operands.
    #[inline(always)]
    pub fn id(&mut self) -> Option<Token<'a>> {
        if self.is_at_id() && !self.is_at_result() { Some(self.advance()) } else { None }
    }

    /// Takes the next word, unless the instruction being read has no more.
    #[inline(always)]
    pub fn operand(&mut self) -> Option<Token<'a>> {
        let has_ended = if self.is_at_id() { self.is_at_result() } else { self.is_at_opcode() || self.is_done() };
        if has_ended { None } else { Some(self.advance()) }
    }
}

/// A number with `byte` in each of its eight bytes.
const fn eight_of(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The length of the word that `text` starts with. A bracket or a comma is a word of its own.
///
/// Most of the assembler's time goes here, so it skips eight bytes at a time to the first that might end the word.
/// Subtracting a number from each byte borrows, and so sets the top bit, in those that are less.
#[inline(always)]
fn word_length(text: &[u8]) -> usize {
    let below = |bytes: u64, limit: u8| bytes.wrapping_sub(eight_of(limit)) & !bytes & eight_of(0x80);
    let mut at = usize::from(text.starts_with(b"%"));
    while let Some(&chunk) = text[at..].first_chunk() {
        let bytes = u64::from_le_bytes(chunk);
        // Blanks, quotes, brackets and the comma all come before `-`.
        let stops = below(bytes, b'-') | below(bytes ^ eight_of(b';'), 1) | below(bytes ^ eight_of(b'\\'), 1);
        if stops != 0 {
            at += stops.trailing_zeros() as usize / 8;
            break;
        }
        at += 8;
    }
    match text[at..] {
        [] | [b' ' | b'\n', ..] => at,
        _ => (at + rest_of_word(&text[at..])).max(1),
    }
}

/// How many bytes come before the next separator. Quotes and backslashes hide separators.
#[inline(never)]
fn rest_of_word(text: &[u8]) -> usize {
    let (mut at, mut in_quotes) = (0, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_quotes = !in_quotes,
            _ if in_quotes => at += memchr::memchr2(b'"', b'\\', &text[at + 1..]).unwrap_or(text.len()),
            _ if is_separator(byte) => return at,
            _ => {}
        }
        at += 1;
    }
    text.len()
}

/// What follows the white space and comments that `text` starts with.
#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    if let [b' ', b'%' | b'='.., ..] = text {
        return &text[1..];
    }
    loop {
        text = match text {
            [b' ' | b'\t' | b'\r', rest @ ..] => rest,
            [b'\n', rest @ ..] => &rest[indentation(rest)..],
            [b';', ..] => &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..],
            _ => return text,
        };
    }
}

/// How many spaces a line starts with, as far as one look at 16 bytes can tell.
#[inline(always)]
fn indentation(line: &[u8]) -> usize {
    let others = |&start| u128::from_le_bytes(start) ^ u128::from_le_bytes([b' '; 16]);
    line.first_chunk().map_or(0, |start| others(start).trailing_zeros() as usize / 8)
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

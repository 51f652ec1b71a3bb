//! Splits text into tokens, and finds template lists (section 3.9) on the way.
//!
//! Tokens come in batches, so that the buffer stays in the cache. A batch never ends while a `<` is undecided.

use shadewright_source::limits::wgsl as limits;
use shadewright_source::{Diagnostic, Idx, Interner, Name, Span};
use wide::{i8x16, u8x16};

use super::BinaryOp as Op;
use super::literal::digit_value;
use super::token::{Keyword, Kind, Token};
use crate::errors;
use crate::words::{Word, is_reserved};

const BATCH: usize = 192;

/// How many of the first bytes are ASCII letters, digits and underscores.
#[inline(always)]
fn word_length(bytes: &[u8; 16]) -> usize {
    let bytes = u8x16::from_array(*bytes);
    let within = |bytes: u8x16, first, last: u8| (bytes - u8x16::splat(first)).simd_le(u8x16::splat(last - first));
    let letters = within(bytes | u8x16::splat(0x20), b'a', b'z');
    (letters | within(bytes, b'0', b'9') | bytes.simd_eq(u8x16::splat(b'_'))).to_bitmask().trailing_ones() as usize
}

/// A `<` that may yet turn out to open a template list.
struct Candidate {
    token: usize,
    depth: u32,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    base: u32,
    at: usize,
    pub names: Interner,
    pub diagnostics: Vec<Diagnostic>,
    /// The token kind of each name, so that a word is classified only once.
    kinds: Vec<Kind>,
    candidates: Vec<Candidate>,
    depth: u32,
    /// Whether `::` is one token.
    has_paths: bool,
}

/// The names of all the files of a WESL shader, and the token kind of each.
#[derive(Default)]
pub(crate) struct Words {
    pub names: Interner,
    kinds: Vec<Kind>,
}

impl Words {
    pub fn intern(&mut self, word: &str) -> Name {
        let name = self.names.intern(word);
        self.kinds.resize_with(self.names.len(), || classify(word));
        name
    }

    /// All the tokens of one more file. The last is [`Kind::End`].
    pub fn tokens(&mut self, text: &str, base: u32, diagnostics: &mut Vec<Diagnostic>) -> Vec<Token> {
        let mut lexer = Lexer { has_paths: true, ..Lexer::knowing(std::mem::take(self), text, base) };
        let (mut all, mut batch) = (Vec::<Token>::with_capacity(text.len() / 6), Vec::with_capacity(2 * BATCH));
        while all.last().is_none_or(|last| last.kind != Kind::End) {
            lexer.refill(&mut batch);
            all.extend_from_slice(&batch);
        }
        diagnostics.extend(lexer.diagnostics.into_iter().take(limits::ERRORS.most));
        *self = Self { names: lexer.names, kinds: lexer.kinds };
        all
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, base: u32) -> Self {
        let expected_names = 32 + text.len().isqrt() * 2;
        let (names, kinds) = (Interner::with_capacity(expected_names), Vec::with_capacity(expected_names));
        Self::knowing(Words { names, kinds }, text, base)
    }

    #[inline(always)]
    fn knowing(Words { names, kinds }: Words, text: &'a str, base: u32) -> Self {
        let (diagnostics, candidates) = Default::default();
        let mut lexer = Self { text, base, at: 0, names, diagnostics, kinds, candidates, depth: 0, has_paths: false };
        if let Some(at) = memchr::memchr(0, text.as_bytes()) {
            lexer.diagnostics.push(errors::invalid_character(lexer.span(at, at + 1), '\0'));
            lexer.at = text.len();
        }
        lexer
    }

    pub fn spelling(&self, span: Span) -> &'a str {
        &self.text[(span.start - self.base) as usize..(span.end - self.base) as usize]
    }

    pub fn intern(&mut self, word: &str) -> Name {
        let name = self.names.intern(word);
        self.kinds.resize(self.names.len(), Kind::Invalid);
        name
    }

    /// Skips the rest of the text.
    pub fn give_up(&mut self) {
        self.at = self.text.len();
    }

    /// Replaces `tokens` by the next batch, which is never empty.
    pub fn refill(&mut self, tokens: &mut Vec<Token>) {
        tokens.clear();
        let (bytes, base) = (self.text.as_bytes(), self.base);
        loop {
            // One space or none, which no branch could predict.
            let mut start = self.at + usize::from(bytes.get(self.at) == Some(&b' '));
            if matches!(bytes.get(start), Some(..=b' ' | b'/' | 0x80..)) {
                self.at = start;
                self.skip_blanks();
                start = self.at;
            }
            self.at = start;
            let (kind, name) = match bytes.get(start) {
                None => {
                    self.candidates.clear();
                    return tokens.push(Token { kind: Kind::End, name: None, span: self.span(start, start) });
                }
                Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80..) => self.word(),
                Some(b'0'..=b'9') => (self.number(), None),
                Some(&byte) => (self.punctuation(byte, tokens), None),
            };
            tokens.push(Token { kind, name, span: Span { start: base + start as u32, end: base + self.at as u32 } });
            if tokens.len() >= BATCH && name.is_none() && self.candidates.is_empty() {
                return;
            }
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span { start: self.base + start as u32, end: self.base + end as u32 }
    }

    #[inline]
    fn peek(&self, ahead: usize) -> u8 {
        self.text.as_bytes().get(self.at + ahead).copied().unwrap_or(0)
    }

    #[inline]
    fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);
        while at < bytes.len() && wanted(bytes[at]) {
            at += 1;
        }
        self.at = at;
    }

    #[inline(never)]
    fn skip_blanks(&mut self) {
        loop {
            match self.peek(0) {
                b' ' | b'\t'..=b'\r' => {
                    let next = self.text.as_bytes()[self.at + 1..].first_chunk().copied().unwrap_or_default();
                    self.at +=
                        1 + u8x16::from_array(next).simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones() as usize;
                }
                b'/' if self.peek(1) == b'/' => self.skip_line_comment(),
                b'/' if self.peek(1) == b'*' => self.skip_block_comment(),
                0xC2 | 0xE2 => match self.text[self.at..].chars().next() {
                    Some(c @ ('\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')) => self.at += c.len_utf8(),
                    _ => return,
                },
                _ => return,
            }
        }
    }

    fn skip_line_comment(&mut self) {
        let rest = &self.text[self.at..];
        // Printable ASCII is most of a comment, and has no line break.
        let is_unusual = |&bytes: &[u8; 16]| {
            i8x16::splat(b' ' as i8).simd_gt(i8x16::from_array(bytes.map(u8::cast_signed))).to_bitmask()
        };
        let mut chunks = rest.as_bytes().as_chunks().0.iter().map(is_unusual).enumerate();
        let plain =
            chunks.find(|&(_, mask)| mask != 0).map_or(0, |(at, mask)| 16 * at + mask.trailing_zeros() as usize);
        let is_break = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
        self.at += plain + rest[plain..].find(is_break).unwrap_or(rest.len() - plain);
    }

    fn skip_block_comment(&mut self) {
        let (start, mut depth) = (self.at, 0usize);
        while let Some(skipped) = memchr::memchr2(b'/', b'*', &self.text.as_bytes()[self.at..]) {
            self.at += skipped;
            match [self.peek(0), self.peek(1)] {
                [b'/', b'*'] => (depth, self.at) = (depth + 1, self.at + 2),
                [b'*', b'/'] => (depth, self.at) = (depth - 1, self.at + 2),
                _ => self.at += 1,
            }
            if depth == 0 {
                return;
            }
        }
        self.diagnostics.push(errors::unclosed_comment(self.span(start, start + 2)));
        self.give_up();
    }

    #[inline(always)]
    fn word(&mut self) -> (Kind, Option<Name>) {
        if let Some(window) = self.text.as_bytes()[self.at..].first_chunk::<16>()
            && let length = word_length(window)
            && window.get(length).is_some_and(u8::is_ascii)
            && let Some(name) = self.names.get_prefix(window, length)
        {
            self.at += length;
            return (self.kinds[name.index()], Some(name));
        }
        self.long_or_new_word()
    }

    #[inline(never)]
    fn long_or_new_word(&mut self) -> (Kind, Option<Name>) {
        let start = self.at;
        while let Some(length) = self.text.as_bytes()[self.at..].first_chunk().map(word_length) {
            self.at += length;
            if length < 16 {
                break;
            }
        }
        self.skip_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if self.peek(0) >= 0x80 && !self.finish_unicode_word(start) {
            return (self.invalid_character(), None);
        }
        let text = &self.text[start..self.at];
        let name = self.names.intern(text);
        if name.index() == self.kinds.len() {
            self.kinds.push(classify(text));
        }
        (self.kinds[name.index()], Some(name))
    }

    #[cold]
    fn finish_unicode_word(&mut self, start: usize) -> bool {
        let rest = &self.text[self.at..];
        if self.at == start && !rest.starts_with(unicode_ident::is_xid_start) {
            return false;
        }
        self.at += rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len());
        true
    }

    #[cold]
    fn invalid_character(&mut self) -> Kind {
        let c = self.text[self.at..].chars().next().expect("the caller saw a byte");
        self.diagnostics.push(errors::invalid_character(self.span(self.at, self.at + c.len_utf8()), c));
        self.at += c.len_utf8();
        Kind::Invalid
    }

    /// Takes the longest text that looks like a number. The parser reads it, and reports a malformed one.
    #[inline(always)]
    fn number(&mut self) -> Kind {
        let is_hex = self.peek(0) == b'0' && self.peek(1) | 0x20 == b'x';
        self.at += 2 * usize::from(is_hex);
        let radix = if is_hex { 16 } else { 10 };
        let is_digit = |byte| digit_value(byte) < radix;
        let mut kind = Kind::Int;
        self.skip_while(is_digit);
        if self.peek(0) == b'.' {
            (kind, self.at) = (Kind::Float, self.at + 1);
            self.skip_while(is_digit);
        }
        let has_exponent = self.peek(0) | 0x20 == if is_hex { b'p' } else { b'e' };
        if has_exponent {
            (kind, self.at) = (Kind::Float, self.at + 1 + usize::from(matches!(self.peek(1), b'+' | b'-')));
            self.skip_while(|byte| byte.is_ascii_digit());
        }
        match self.peek(0) {
            b'f' | b'h' if has_exponent || !is_hex => (kind, self.at) = (Kind::Float, self.at + 1),
            b'i' | b'u' if kind == Kind::Int => self.at += 1,
            _ => {}
        }
        kind
    }

    #[inline]
    fn punctuation(&mut self, byte: u8, tokens: &mut [Token]) -> Kind {
        let next = self.peek(1);
        let (kind, length) = match (byte, next) {
            (b'(', _) => (self.open(Kind::OpenParen), 1),
            (b'[', _) => (self.open(Kind::OpenBracket), 1),
            (b')', _) => (self.close(Kind::CloseParen), 1),
            (b']', _) => (self.close(Kind::CloseBracket), 1),
            (b'{', _) => (self.end_expression(Kind::OpenBrace), 1),
            (b';', _) => (self.end_expression(Kind::Semicolon), 1),
            (b':', b':') if self.has_paths => (Kind::PathSeparator, 2),
            (b':', _) => (self.end_expression(Kind::Colon), 1),
            (b'}', _) => (Kind::CloseBrace, 1),
            (b',', _) => (Kind::Comma, 1),
            (b'@', _) => (Kind::At, 1),
            (b'~', _) => (Kind::Tilde, 1),
            (b'.', b'0'..=b'9') => return self.number(),
            (b'.', _) => (Kind::Period, 1),
            (b'=', b'=') => (Kind::Operator(Op::Equal), 2),
            (b'=', _) => (self.end_expression(Kind::Assign), 1),
            (b'!', b'=') => (Kind::Operator(Op::NotEqual), 2),
            (b'!', _) => (Kind::Bang, 1),
            (b'+', b'+') => (Kind::Increment, 2),
            (b'-', b'-') => (Kind::Decrement, 2),
            (b'-', b'>') => (Kind::Arrow, 2),
            (b'&', b'&') => (self.drop_candidates(Kind::Operator(Op::LogicalAnd)), 2),
            (b'|', b'|') => (self.drop_candidates(Kind::Operator(Op::LogicalOr)), 2),
            (b'+', _) => self.operator(Op::Add, 1),
            (b'-', _) => self.operator(Op::Subtract, 1),
            (b'*', _) => self.operator(Op::Multiply, 1),
            (b'/', _) => self.operator(Op::Divide, 1),
            (b'%', _) => self.operator(Op::Remainder, 1),
            (b'&', _) => self.operator(Op::And, 1),
            (b'|', _) => self.operator(Op::Or, 1),
            (b'^', _) => self.operator(Op::Xor, 1),
            (b'<', b'<') => self.operator(Op::ShiftLeft, 2),
            (b'<', b'=') => (Kind::Operator(Op::LessEqual), 2),
            (b'<', _) => {
                if tokens.last().is_some_and(|last| matches!(last.kind, Kind::Ident | Kind::Keyword(Keyword::Var))) {
                    self.candidates.push(Candidate { token: tokens.len(), depth: self.depth });
                }
                (Kind::Operator(Op::Less), 1)
            }
            (b'>', _) => match self.candidates.pop_if(|candidate| candidate.depth == self.depth) {
                Some(candidate) => {
                    tokens[candidate.token].kind = Kind::OpenTemplate;
                    (Kind::CloseTemplate, 1)
                }
                None if next == b'>' => self.operator(Op::ShiftRight, 2),
                None if next == b'=' => (Kind::Operator(Op::GreaterEqual), 2),
                None => (Kind::Operator(Op::Greater), 1),
            },
            _ => return self.invalid_character(),
        };
        self.at += length;
        kind
    }

    fn operator(&mut self, op: Op, length: usize) -> (Kind, usize) {
        match self.peek(length) {
            b'=' => (self.end_expression(Kind::CompoundAssign(op)), length + 1),
            _ => (Kind::Operator(op), length),
        }
    }

    fn open(&mut self, kind: Kind) -> Kind {
        self.depth += 1;
        kind
    }

    fn close(&mut self, kind: Kind) -> Kind {
        self.drop_candidates(kind);
        self.depth = self.depth.saturating_sub(1);
        kind
    }

    fn drop_candidates(&mut self, kind: Kind) -> Kind {
        while self.candidates.pop_if(|candidate| candidate.depth >= self.depth).is_some() {}
        kind
    }

    fn end_expression(&mut self, kind: Kind) -> Kind {
        self.depth = 0;
        self.candidates.clear();
        kind
    }
}

#[inline(never)]
fn classify(word: &str) -> Kind {
    match Keyword::from_name(word) {
        Some(keyword) => Kind::Keyword(keyword),
        None if word == "_" => Kind::Underscore,
        None if is_reserved(word) || word.starts_with("__") => Kind::Reserved,
        None => Kind::Ident,
    }
}

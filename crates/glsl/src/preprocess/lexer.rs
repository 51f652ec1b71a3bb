//! From one file's text to tokens.

use std::sync::Arc;

use shadewright_source::{FileId, Span, limits};

use super::block::{Block, Bytes};
use super::integer::Spelling;
use super::token::{Kind, Spacing, Token};
use crate::dialect::Dialect;
use crate::session::Session;
use crate::tables::Feature;

pub struct Lexer {
    pub file: FileId,
    text: Arc<str>,
    base: u32,
    at: usize,
    /// The text around `at`, as it was last classified.
    block: Block,
    /// While set, a line's end is a token, and is never passed.
    pub in_directive: bool,
}

const IS_WORD: [bool; 256] = {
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

impl Lexer {
    pub fn new(session: &Session, file: FileId) -> Self {
        let source = &session.sources[file];
        Self {
            file,
            text: source.text.clone(),
            base: source.start,
            at: 0,
            block: Block::default(),
            in_directive: false,
        }
    }

    pub fn position(&self) -> u32 {
        self.base + self.at as u32
    }

    pub fn rewind(&mut self) {
        (self.at, self.in_directive) = (0, false);
    }

    #[inline(never)]
    pub fn next(&mut self, session: &mut Session, dialect: &Dialect) -> Token {
        let mut next = None;
        self.read_simple(
            session,
            #[inline(always)]
            |token, _| {
                next = Some(token);
                false
            },
        );
        next.unwrap_or_else(|| self.next_bytewise(session, dialect))
    }

    /// Hands tokens to `take` until it returns false, or until anything but a word, a number or a punctuator comes.
    #[inline(always)]
    pub fn read_simple(&mut self, session: &mut Session, mut take: impl FnMut(Token, &Session) -> bool) {
        loop {
            let from = self.at.wrapping_sub(self.block.start);
            if from < self.block.limit {
                let (block, text) = (self.block, &*self.text);
                let bytes: &Bytes = text.as_bytes()[block.start..].first_chunk().expect("a block is whole");
                let line_end = if self.in_directive { block.line_end(from) } else { usize::MAX };
                let (mut starts, base, mut end) = (block.starts(from), self.base + block.start as u32, from);
                starts &= u64::MAX.unbounded_shl(block.limit.min(line_end) as u32) ^ u64::MAX;
                let is_over = loop {
                    if starts == 0 {
                        break line_end < block.limit;
                    }
                    let at = starts.trailing_zeros() as usize;
                    starts &= starts - 1;
                    let window: &[u8; 16] = bytes[at..].first_chunk().expect("a window follows the block");
                    let span = |length: usize| Span::new(base + at as u32, base + (at + length) as u32);
                    let flags = spacing(block.follows_blank(at), block.starts_line(at));
                    // Each arm calls `take` itself, so that `take` is compiled for that kind of token.
                    let goes_on = match STARTS[usize::from(window[0])] {
                        Start::Single(kind) => {
                            end = at + 1;
                            take(Token { flags, ..Token::new(kind, 0, span(1)) }, session)
                        }
                        Start::Word => {
                            let length = block.word_length(at);
                            if at + length >= block.limit {
                                break false;
                            }
                            let name = session.names.get_prefix(window, length);
                            let name = name.unwrap_or_else(|| session.intern(&text[block.start + at..][..length]));
                            end = at + length;
                            take(Token { flags, ..Token::named(Kind::Identifier, name, span(length)) }, session)
                        }
                        Start::Digit => {
                            let length = block.word_length(at);
                            if at + length >= block.limit {
                                break false;
                            }
                            let is_whole = window
                                .get(length)
                                .is_some_and(|&next| next != b'.' && window[length - 1] | 0x20 != b'e');
                            let Some(token) = is_whole.then(|| integer(&window[..length], span(length))).flatten()
                            else {
                                break true;
                            };
                            end = at + length;
                            take(Token { flags, ..token }, session)
                        }
                        Start::Punctuator if !is_comment(window) && !matches!(window, [b'.', b'0'..=b'9', ..]) => {
                            let (kind, length) = punctuator(window[0], window[1], window[2]);
                            if at + length >= block.limit {
                                break false;
                            }
                            end = at + length;
                            starts &= u64::MAX << end;
                            take(Token { flags, ..Token::new(kind, 0, span(length)) }, session)
                        }
                        Start::Punctuator | Start::Other => break true,
                    };
                    if !goes_on {
                        break true;
                    }
                };
                self.at = block.start + end;
                if is_over || end == 0 {
                    return;
                }
            }
            if !self.read_block() {
                return;
            }
        }
    }

    /// No block ends a file. Nor does one start it, since the first token starts a line without a line break.
    #[inline(never)]
    fn read_block(&mut self) -> bool {
        let Some(bytes) = self.text.as_bytes()[self.at..].first_chunk().filter(|_| self.at != 0) else { return false };
        self.block = Block::new(bytes, self.at);
        self.block.limit != 0
    }

    #[inline(never)]
    pub fn next_bytewise(&mut self, session: &mut Session, dialect: &Dialect) -> Token {
        let (before, mut starts_line) = (self.at, self.at == 0);
        let (mut bytes, mut at) = (self.text.as_bytes(), self.at);
        let (kind, end) = loop {
            match bytes.get(at) {
                Some(b' ' | b'\t' | 0x0b | 0x0c) => at += 1,
                Some(&first) if IS_WORD[usize::from(first)] && first > b'9' => {
                    break (Kind::Identifier, word_end(bytes, at + 1));
                }
                None | Some(b'\n' | b'\r') if self.in_directive => break (Kind::Newline, at),
                Some(b'\n' | b'\r') => (at, starts_line) = (at + 1, true),
                Some(b'/' | b'\\') if is_comment(&bytes[at..]) || continuation(&bytes[at..]) != 0 => {
                    at = self.skip_comment(at, session, dialect);
                    bytes = self.text.as_bytes();
                }
                Some(_) => break scan(bytes, at),
                None => break (Kind::End, at),
            }
        };
        let flags = spacing(at != before, starts_line);
        self.at = end;
        if bytes.get(end) == Some(&b'\\') && continuation(&bytes[end..]) != 0 {
            return Token { flags, ..self.spliced(at, session, dialect) };
        }
        Token { flags, ..make(kind, &self.text, at..end, self.span(at, end), session) }
    }

    /// The name in an `#include` directive and whether it is in angle brackets, if one comes next.
    pub fn header_name(&mut self) -> Option<(Result<String, Span>, bool)> {
        let rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        let close = match rest.as_bytes().first()? {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let start = self.text.len() - rest.len();
        let length = rest[1..].find([close, '\n', '\r']).unwrap_or(rest.len() - 1);
        let is_closed = rest[1 + length..].starts_with(close);
        self.at = start + 1 + length + usize::from(is_closed);
        Some((
            if is_closed { Ok(rest[1..][..length].to_owned()) } else { Err(self.span(start, self.at)) },
            close == '>',
        ))
    }

    /// Moves to just after the next `#` that starts a line. Returns false at the end of the file.
    pub fn skip_to_directive(&mut self, session: &mut Session, dialect: &Dialect) -> bool {
        // Where the last comment ended, and whether only comments and spaces are before that on its line.
        let mut comment = (0, true);
        while let Some(found) = memchr::memchr2(b'#', b'/', &self.text.as_bytes()[self.at..]) {
            let (bytes, at) = (self.text.as_bytes(), self.at + found);
            self.at = at + 1;
            if bytes[at] == b'/' && !is_comment(&bytes[at..]) {
                continue;
            }
            let blank = bytes[comment.0..at].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            let starts_line = blank.map_or(comment.1, |last| ends_line(&bytes[..=comment.0 + last]));
            if bytes[at] == b'/' {
                self.at = self.skip_comment(at, session, dialect);
                comment = (self.at, starts_line);
            } else if starts_line {
                return true;
            }
        }
        self.at = self.text.len();
        false
    }

    /// Moves to the end of a directive's line without making tokens.
    pub fn skip_line(&mut self, session: &mut Session, dialect: &Dialect) {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            let found = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r' | b'/' | b'\\')).unwrap_or(rest.len());
            self.at += found;
            match rest.get(found) {
                None | Some(b'\n' | b'\r') => return,
                _ if is_comment(&rest[found..]) => self.at = self.skip_comment(self.at, session, dialect),
                _ => self.at += continuation(&rest[found..]).max(1),
            }
        }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.base + start as u32, self.base + end as u32)
    }

    /// The end of the comment or line continuation at `start`.
    #[inline(never)]
    fn skip_comment(&self, start: usize, session: &mut Session, dialect: &Dialect) -> usize {
        let bytes = self.text.as_bytes();
        if bytes[start] == b'\\' {
            session.require(dialect, Feature::LineContinuation, self.span(start, start + 1));
            return start + continuation(&bytes[start..]);
        }
        if bytes[start + 1] == b'*' {
            let inside = &bytes[start + 2..];
            let end = memchr::memchr_iter(b'/', inside).find(|&at| ends_with_star(&inside[..at]));
            if end.is_none() {
                error!(session, self.span(start, start + 2), "unclosed-comment", "this comment has no `*/`");
            }
            return end.map_or(bytes.len(), |end| start + end + 3);
        }
        let mut at = start;
        loop {
            at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at);
            if at == bytes.len() || bytes[at - 1] != b'\\' || !dialect.has(Feature::LineContinuation) {
                return at;
            }
            at += continuation(&bytes[at - 1..]) - 1;
        }
    }

    /// The token at `start`, which a line continuation follows and may split.
    #[cold]
    fn spliced(&mut self, start: usize, session: &mut Session, dialect: &Dialect) -> Token {
        let bytes = self.text.as_bytes();
        // The joined bytes, and where each of them ends in the file.
        let (mut joined, mut ends, mut at) = (Vec::new(), Vec::new(), start);
        while at < bytes.len() && joined.len() <= limits::glsl::TOKEN_LENGTH.most && !matches!(bytes[at], b'\n' | b'\r')
        {
            if continuation(&bytes[at..]) != 0 {
                at += continuation(&bytes[at..]);
            } else {
                joined.push(bytes[at]);
                at += 1;
                ends.push(at);
            }
        }
        let (kind, length) = scan(&joined, 0);
        let end = ends[length - 1];
        if end > self.at {
            session.require(dialect, Feature::LineContinuation, self.span(self.at, self.at + 1));
        }
        self.at = end;
        let text = String::from_utf8_lossy(&joined[..length]);
        make(kind, &text, 0..text.len(), self.span(start, end), session)
    }
}

/// The one token that `text` spells, if it does.
pub fn single_token(text: &str, span: Span, session: &mut Session) -> Option<Token> {
    let (kind, end) = scan(text.as_bytes(), 0);
    (end == text.len()).then(|| make(kind, text, 0..end, span, session))
}

#[inline(always)]
fn spacing(follows_space: bool, starts_line: bool) -> Spacing {
    let bit = |flag: Spacing, is_set: bool| Spacing::from_bits_retain(flag.bits() * u8::from(is_set));
    bit(Spacing::AFTER_SPACE, follows_space) | bit(Spacing::STARTS_LINE, starts_line)
}

#[inline(always)]
fn integer(text: &[u8], span: Span) -> Option<Token> {
    let (value, spelling) = Spelling::read(text)?;
    Some(Token { integer: Some(spelling), ..Token::new(Kind::Number, value, span) })
}

#[inline(always)]
fn make(kind: Kind, text: &str, range: std::ops::Range<usize>, span: Span, session: &mut Session) -> Token {
    match kind {
        Kind::Number if let Some(token) = integer(&text.as_bytes()[range.clone()], span) => token,
        Kind::Identifier | Kind::Number | Kind::String => {
            if range.len() > limits::glsl::TOKEN_LENGTH.most && kind != Kind::String {
                session.report(limits::glsl::TOKEN_LENGTH.exceeded().at(span));
            }
            Token::named(kind, session.intern(&text[range]), span)
        }
        Kind::Stray => Token::new(kind, text[range].chars().next().map_or(0, u32::from), span),
        _ => Token::new(kind, 0, span),
    }
}

/// The length of a backslash and line break at the start of `bytes`, or 0.
#[inline]
fn continuation(bytes: &[u8]) -> usize {
    match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\n' | b'\r', ..] => 2,
        _ => 0,
    }
}

#[inline]
fn is_comment(bytes: &[u8]) -> bool {
    matches!(bytes, [b'/', b'/' | b'*', ..])
}

fn ends_line(before: &[u8]) -> bool {
    matches!(before, [.., b'\n' | b'\r']) && !matches!(before, [.., b'\\', b'\n' | b'\r'] | [.., b'\\', b'\r', b'\n'])
}

#[inline(always)]
fn word_end(bytes: &[u8], from: usize) -> usize {
    from + bytes[from..].iter().take_while(|&&byte| IS_WORD[usize::from(byte)]).count()
}

/// The kind and the end of the token that starts at `at`.
#[inline(always)]
fn scan(bytes: &[u8], at: usize) -> (Kind, usize) {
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
fn punctuator(first: u8, second: u8, third: u8) -> (Kind, usize) {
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
    match kinds[if second == b'=' { 2 } else { usize::from(second == first) }] {
        ShiftLeft if third == b'=' => (ShiftLeftEqual, 3),
        ShiftRight if third == b'=' => (ShiftRightEqual, 3),
        kind => (kind, 1 + usize::from(kind != kinds[0])),
    }
}

/// A number runs on through its suffix, but a dot after the fraction or the suffix starts a swizzle.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let mut end = word_end(bytes, start);
    if bytes.get(end) == Some(&b'.') && (is_hex || bytes[start..end].iter().all(u8::is_ascii_digit)) {
        end = word_end(bytes, end + 1);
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
fn string_end(bytes: &[u8], start: usize) -> usize {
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
fn ends_with_star(mut text: &[u8]) -> bool {
    while let Some(before) = [&b"\\\n"[..], b"\\\r\n", b"\\\r"].iter().find_map(|end| text.strip_suffix(*end)) {
        text = before;
    }
    text.ends_with(b"*")
}

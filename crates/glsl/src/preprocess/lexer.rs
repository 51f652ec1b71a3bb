//! From one file's text to tokens.
//!
//! There are three ways to read a token, and all give the same one. [`Lexer::next_bytewise`] can read anything.
//! [`Lexer::next`] tries a shortcut for a known word or a bracket first. [`Lexer::copy_plain`] reads whole runs of
//! ordinary code, which is most of a shader, and stops at whatever it is unsure of.

use std::sync::Arc;

use shadewright_source::{FileId, Idx, Name, Span, limits};

use super::block::{self, Block, Bytes};
use super::integer::Spelling;
use super::scan::{self, IS_WORD, continuation, ends_line, ends_with_star, is_comment, scan, word_end};
use super::token::{Kind, Spacing, Token};
use crate::dialect::Dialect;
use crate::messages;
use crate::session::Session;
use crate::tables::Feature;

/// A position in one file. `at` counts from the file's start, and `base` turns that into a span's offset.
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

    /// Moves to a position where a token ends.
    pub fn seek(&mut self, position: u32) {
        self.at = (position - self.base) as usize;
    }

    pub fn rewind(&mut self) {
        (self.at, self.in_directive) = (0, false);
    }

    /// Appends words, numbers and punctuators to `tokens`. Returns the macro or `#` that follows, if one does.
    /// Not for use inside a directive.
    ///
    /// A loop over bytes mispredicts a branch at the end of each word and each run of spaces. So this classifies 64
    /// bytes at once into bit masks (a [`Block`]), and takes from them a mask of the places where tokens start. Each
    /// round takes the lowest of those bits, and counts zeros to find the end of a word.
    ///
    /// A token that touches the block's limit may be longer than it looks, so it is left for the next block, which
    /// starts where the last whole token ended. A comment, a string or a stray byte ends the run; so does a block with
    /// no whole token. The caller then reads one token with [`Self::next`], and comes back.
    #[inline(always)]
    pub fn copy_plain(
        &mut self,
        session: &mut Session,
        tokens: &mut Vec<Token>,
        mut is_macro: impl FnMut(Name, &Session) -> bool,
    ) -> Option<Token> {
        while tokens.len() <= limits::glsl::TOKENS.most
            && (self.at.wrapping_sub(self.block.start) < self.block.limit || self.read_block())
        {
            let (block, text) = (self.block, &*self.text);
            let bytes: &Bytes = text.as_bytes()[block.start..].first_chunk().expect("a block is whole");
            // From here on, places count from the block's start. `end` is that of the last token that was taken.
            let (base, mut end) = (self.base + block.start as u32, self.at - block.start);
            let mut starts = block.starts(end);
            let needs_slow_path = loop {
                if starts == 0 {
                    break false;
                }
                let at = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let window: &[u8; 16] = bytes[at..].first_chunk().expect("a window follows the block");
                let (flags, start) = (spacing(block.follows_blank(at), block.starts_line(at)), base + at as u32);
                let span = |length: usize| Span::new(start, start + length as u32);
                if block.is_word(at) {
                    let length = block.word_length(at);
                    if at + length >= block.limit {
                        break false;
                    }
                    if window[0] > b'9' {
                        // A name. One that is short and known is found from the window, without making a string.
                        let name = session.names.get_prefix(window, length);
                        let name = name.unwrap_or_else(|| session.intern(&text[block.start + at..][..length]));
                        let token = Token { flags, ..Token::named(Kind::Identifier, name, span(length)) };
                        if is_macro(name, session) {
                            self.at = block.start + at + length;
                            return Some(token);
                        }
                        tokens.push(token);
                    } else {
                        // A number. A plain integer carries its value. Any other may run on past the word, through a
                        // point or an exponent's sign, so the starts after it are worked out again.
                        let is_whole = window.get(length).is_some_and(|&next| next != b'.');
                        let Some(token) = is_whole.then(|| integer(&window[..length], span(length))).flatten() else {
                            let length = scan::number_end(bytes, at) - at;
                            if at + length >= block.limit {
                                break false;
                            }
                            tokens.push(Token {
                                flags,
                                ..other_number(&text[block.start + at..][..length], span(length), session)
                            });
                            end = at + length;
                            starts = block.starts(end);
                            continue;
                        };
                        tokens.push(Token { flags, ..token });
                    }
                    end = at + length;
                } else if let Some(kind) = scan::lone_mark(window[0], window[1]) {
                    tokens.push(Token { flags, ..Token::new(kind, 0, span(1)) });
                    end = at + 1;
                } else if let [b'#', b'a'..=b'z', ..] = window {
                    self.at = block.start + at + 1;
                    return Some(Token { flags, ..Token::new(Kind::Hash, 0, span(1)) });
                } else {
                    // An operator of two or three bytes, each of which has a bit among the starts.
                    let Some((kind, length)) = scan::operator(window) else { break true };
                    if at + length >= block.limit {
                        break false;
                    }
                    tokens.push(Token { flags, ..Token::new(kind, 0, span(length)) });
                    end = at + length;
                    starts &= u64::MAX << end;
                }
            };
            self.at = block.start + end;
            if needs_slow_path || end == 0 {
                break;
            }
            // The next block starts where the last token ended.
            self.block.limit = 0;
        }
        None
    }

    /// No block ends a file. Nor does one start it, since the first token starts a line without a line break.
    #[inline(never)]
    fn read_block(&mut self) -> bool {
        let Some(bytes) = self.text.as_bytes()[self.at..].first_chunk().filter(|_| self.at != 0) else { return false };
        self.block = Block::new(bytes, self.at);
        self.block.limit != 0
    }

    #[inline(always)]
    pub fn next(&mut self, session: &mut Session, dialect: &Dialect) -> Token {
        // Most tokens of a directive are a known word or a bracket, after one space or none.
        let bytes = self.text.as_bytes();
        let at = self.at + usize::from(bytes.get(self.at) == Some(&b' '));
        if let Some(window) = bytes.get(at..).and_then(|rest| rest.first_chunk::<16>()).filter(|_| self.at != 0) {
            let (kind, value, length) = if window[0] > b'9' && IS_WORD[usize::from(window[0])] {
                let length = block::word_length(window);
                match window
                    .get(length)
                    .filter(|&&next| next != b'\\')
                    .and_then(|_| session.names.get_prefix(window, length))
                {
                    Some(name) => (Kind::Identifier, name.index() as u32, length),
                    None => return self.next_bytewise(session, dialect),
                }
            } else if let Some(kind) = scan::lone_mark(window[0], window[1]) {
                (kind, 0, 1)
            } else if window[0] == b'\n' && self.in_directive {
                (Kind::Newline, 0, 0)
            } else {
                return self.next_bytewise(session, dialect);
            };
            let flags = spacing(at != self.at, false);
            self.at = at + length;
            return Token { flags, ..Token::new(kind, value, self.span(at, self.at)) };
        }
        self.next_bytewise(session, dialect)
    }

    #[inline(never)]
    fn next_bytewise(&mut self, session: &mut Session, dialect: &Dialect) -> Token {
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

    /// Moves to just after the next `#` that starts a line and may be a conditional. Returns false at the end of the file.
    pub fn skip_to_conditional(&mut self, session: &mut Session, dialect: &Dialect) -> bool {
        // Where the last comment ended, and whether only comments and spaces are before that on its line.
        let (mut comment_end, mut comment_starts_line) = (0, true);
        while let Some(found) = memchr::memchr3(b'#', b'/', b'"', &self.text.as_bytes()[self.at..]) {
            let (bytes, at) = (self.text.as_bytes(), self.at + found);
            self.at = at + 1;
            match bytes[at..] {
                [b'#', b'a'..=b'd' | b'f'..=b'h' | b'j'..=b'z', ..] => continue,
                [b'/', ..] if !is_comment(&bytes[at..]) => continue,
                // Lines for C++ are often left out, and their strings may hold `/*`.
                [b'"', ..] => {
                    self.at = scan::string_end(bytes, at);
                    continue;
                }
                _ => {}
            }
            let blank = bytes[comment_end..at].iter().rposition(|byte| !matches!(byte, b' ' | b'\t' | 0x0b | 0x0c));
            let starts_line = blank.map_or(comment_starts_line, |last| ends_line(&bytes[..=comment_end + last]));
            if bytes[at] == b'/' {
                self.at = self.skip_comment(at, session, dialect);
                (comment_end, comment_starts_line) = (self.at, starts_line);
            } else if starts_line {
                return true;
            }
        }
        self.at = self.text.len();
        false
    }

    /// Moves to the end of a directive's line without making tokens.
    #[inline(always)]
    pub fn skip_line(&mut self, session: &mut Session, dialect: &Dialect) {
        while self.text.as_bytes().get(self.at) != Some(&b'\n') {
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
                session.report(messages::unclosed_comment(self.span(start, start + 2)));
            }
            return end.map_or(bytes.len(), |end| start + end + 3);
        }
        let mut at = start;
        loop {
            at += memchr::memchr2(b'\n', b'\r', &bytes[at..]).unwrap_or(bytes.len() - at);
            if at == bytes.len() || bytes[at - 1] != b'\\' || !dialect.has(Feature::LineContinuation) {
                return at;
            }
            let backslash = self.span(at - 1, at);
            at += continuation(&bytes[at - 1..]) - 1;
            // No harm is done to a line that is empty, or a comment itself.
            let next =
                bytes[at..].iter().position(|byte| !matches!(byte, b' ' | b'\t')).map(|indent| &bytes[at + indent..]);
            if !matches!(next, None | Some([b'\n' | b'\r', ..] | [b'/', b'/', ..])) {
                session.report(messages::comment_takes_next_line(backslash));
            }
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

#[inline(never)]
fn other_number(text: &str, span: Span, session: &mut Session) -> Token {
    make(Kind::Number, text, 0..text.len(), span, session)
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

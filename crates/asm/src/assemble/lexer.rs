//! Splits assembly into words. Line ends mean nothing: an instruction ends where the next begins.

use shadewright_source::Span;

/// A word, which is empty at the end of the text.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start as u32, (self.start + self.text.len()) as u32)
    }

    #[inline]
    pub fn is_opcode(self) -> bool {
        matches!(self.text.as_bytes(), [b'O', b'p', b'A'..=b'Z', ..])
    }
}

const PLAIN: u8 = 0;
const BLANK: u8 = 1;
const PUNCTUATION: u8 = 2;
const QUOTING: u8 = 3;

const CLASSES: [u8; 256] = {
    let mut classes = [PLAIN; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t' | b'\n' | b'\r' => BLANK,
            b';' | b',' | b'(' | b')' => PUNCTUATION,
            b'"' | b'\\' => QUOTING,
            _ => PLAIN,
        };
        byte += 1;
    }
    classes
};

#[derive(Clone)]
pub struct Lexer<'a> {
    text: &'a str,
    position: usize,
    pub current: Token<'a>,
    pub following: Token<'a>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let empty = Token { text: "", start: 0 };
        let mut lexer = Lexer { text, position: 0, current: empty, following: empty };
        lexer.advance();
        lexer.advance();
        lexer
    }

    /// Returns the current token and moves past it.
    #[inline]
    pub fn advance(&mut self) -> Token<'a> {
        let token = self.current;
        self.current = self.following;
        self.following = self.scan();
        token
    }

    /// Whether the instruction being read has no more operands.
    #[inline]
    pub fn at_instruction_end(&self) -> bool {
        match self.current.text.as_bytes() {
            [] => true,
            [b'%', ..] => self.following.text == "=",
            _ => self.current.is_opcode(),
        }
    }

    #[inline]
    fn scan(&mut self) -> Token<'a> {
        let bytes = self.text.as_bytes();
        let class = |at: usize| bytes.get(at).map_or(PUNCTUATION, |&byte| CLASSES[usize::from(byte)]);
        let mut start = self.position;
        loop {
            while class(start) == BLANK {
                start += 1;
            }
            if bytes.get(start) != Some(&b';') {
                break;
            }
            start = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length);
        }
        let mut end = start;
        while class(end) == PLAIN {
            end += 1;
        }
        if class(end) == QUOTING {
            end = quoted_end(bytes, end);
        } else if end == start {
            end = bytes.len().min(start + 1);
        }
        self.position = end;
        Token { text: &self.text[start..end], start }
    }
}

/// The end of a word that has quotes or backslashes, which hide separators.
fn quoted_end(bytes: &[u8], mut at: usize) -> usize {
    let mut in_quotes = false;
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 1,
            b'"' => in_quotes = !in_quotes,
            _ if !in_quotes && CLASSES[usize::from(byte)] != PLAIN => return at,
            _ => {}
        }
        at += 1;
    }
    bytes.len()
}

/// The contents of a quoted string, in which a backslash makes the next byte ordinary.
pub fn unquote(text: &str) -> Option<Vec<u8>> {
    let mut bytes = text.strip_prefix('"')?.strip_suffix('"')?.bytes();
    let mut contents = Vec::with_capacity(text.len());
    while let Some(byte) = bytes.next() {
        contents.push(if byte == b'\\' { bytes.next()? } else { byte });
    }
    Some(contents)
}

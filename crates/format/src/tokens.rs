//! Text as it is written: every comment and directive is a token, and any text at all can be split.

use shadewright_source::Span;

use crate::Syntax;

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    /// A number, with its suffix.
    Number,
    /// A string, with its quotes.
    String,
    /// An operator, a bracket or another mark.
    Sign,
    /// The `<` of a template list.
    OpenTemplate,
    /// Its `>`.
    CloseTemplate,
    /// From `//` to the end of the line.
    LineComment,
    /// From `/*` to its `*/`.
    BlockComment,
    /// From `/*` to the end of a text that has no `*/` for it.
    UnclosedComment,
    /// From a `#` that starts a line to the end of that line, and of those that continue it.
    Directive,
    /// A backslash that joins two lines, and the indentation of the second.
    Continuation,
    /// A character that belongs in no token.
    Stray,
}

/// A piece of the text, and the white space before it.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    /// What it is.
    pub kind: Kind,
    /// How it is spelt.
    pub text: &'a str,
    /// Its offset in the text.
    pub start: usize,
    /// The number of line breaks between it and the token before.
    pub breaks: usize,
    /// Whether no white space is before it.
    pub is_glued: bool,
}

impl Token<'_> {
    /// Its offsets in the text.
    pub fn span(&self) -> Span {
        Span::new(self.start as u32, (self.start + self.text.len()) as u32)
    }

    /// Whether a compiler's parser would see it.
    pub fn is_code(&self) -> bool {
        use Kind::*;
        !matches!(self.kind, LineComment | BlockComment | UnclosedComment | Directive | Continuation)
    }

    /// Whether two tokens are the same, whatever ends the lines inside them.
    pub fn is_like(&self, other: &Token) -> bool {
        self.kind == other.kind && (self.text == other.text || lines(self.text).eq(lines(other.text)))
    }
}

/// The lines of a text, which end with LF, CR LF or a lone CR.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r']))
}

/// The signs of more than one character, longest first.
const SIGNS: &str = "<<= >>= << >> <= >= == != && || ^^ ++ -- += -= *= /= %= &= |= ^= -> ::";

/// GLSL's types that take parameters in angle brackets. In WGSL any name may.
const GENERIC_TYPES: &str =
    "coopmat fcoopmatNV icoopmatNV ucoopmatNV coopvecNV vector tensorARM tensorLayoutNV tensorViewNV";

/// All the tokens of a text.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token<'_>> {
    let (mut tokens, mut templates) = (Vec::<Token>::with_capacity(text.len() / 4), Templates::default());
    let (mut at, mut starts_line) = (0, true);
    loop {
        let rest = text[at..].trim_start_matches(|character| is_blank(character, syntax));
        let (start, blanks) = (text.len() - rest.len(), &text[at..text.len() - rest.len()]);
        if rest.is_empty() {
            return tokens;
        }
        let breaks = blanks.matches(|it| is_line_break(it, syntax)).count() - blanks.matches("\r\n").count();
        starts_line |= breaks > 0;
        let (mut kind, mut length) = scan(rest, syntax, starts_line);
        if kind == Kind::Sign && templates.closes_one(&rest[..length], &mut tokens, syntax) {
            (kind, length) = (Kind::CloseTemplate, 1);
        }
        tokens.push(Token { kind, text: &rest[..length], start, breaks, is_glued: blanks.is_empty() });
        starts_line &= kind == Kind::BlockComment;
        at = start + length;
    }
}

fn is_line_break(character: char, syntax: Syntax) -> bool {
    matches!(character, '\n' | '\r')
        || syntax == Syntax::Wgsl && matches!(character, '\x0b' | '\x0c' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(character: char, syntax: Syntax) -> bool {
    matches!(character, ' ' | '\t'..='\r')
        || syntax == Syntax::Wgsl && (is_line_break(character, syntax) || matches!(character, '\u{200e}' | '\u{200f}'))
}

/// Any character beyond ASCII is taken for a letter, unless it is a kind of space or stands for a stray byte.
fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !character.is_ascii()
            && !character.is_whitespace()
            && !matches!(character, '\u{200e}' | '\u{200f}' | '\u{fffd}')
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_in_word(character)).unwrap_or(text.len())
}

/// The kind and the length of the token that `text` starts with.
pub(crate) fn scan(text: &str, syntax: Syntax, starts_line: bool) -> (Kind, usize) {
    match text.as_bytes() {
        [b'/', b'/', ..] => (Kind::LineComment, without_trailing_blanks(text, line_length(text, syntax))),
        [b'/', b'*', ..] => {
            comment_length(text, syntax).map_or((Kind::UnclosedComment, text.len()), |it| (Kind::BlockComment, it))
        }
        [b'#', b'{', ..] | [b'{', b'{', ..] if let Some(length) = placeholder_length(text, syntax) => {
            (Kind::Word, length)
        }
        [b'#', ..] if starts_line => (Kind::Directive, without_trailing_blanks(text, directive_length(text, syntax))),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number_length(text)),
        [b'"', ..] => (Kind::String, without_trailing_blanks(text, string_length(text))),
        [b'\\', b'\n' | b'\r', ..] if syntax == Syntax::Glsl => {
            let next_line = &text[if text[1..].starts_with("\r\n") { 3 } else { 2 }..];
            (Kind::Continuation, text.len() - next_line.trim_start_matches([' ', '\t']).len())
        }
        _ if text.starts_with(is_in_word) => (Kind::Word, word_length(text)),
        [first, ..] if b"(){}[],;.?~@".contains(first) => (Kind::Sign, 1),
        [first, ..] if b"<>=!&|^+-*/%:".contains(first) => {
            (Kind::Sign, SIGNS.split(' ').find(|sign| text.starts_with(sign)).map_or(1, str::len))
        }
        _ => (Kind::Stray, text.ceil_char_boundary(1)),
    }
}

/// Blanks after a backslash stay, since without them it would join the next line.
fn without_trailing_blanks(text: &str, length: usize) -> usize {
    let trimmed = text[..length].trim_end_matches([' ', '\t']);
    if trimmed.ends_with('\\') { length } else { trimmed.len() }
}

/// Whether the line break at `at` ends a line, rather than follows a backslash.
fn ends_line(text: &str, at: usize, syntax: Syntax) -> bool {
    let is_joined = text[..at].ends_with('\\') || text[..at].ends_with("\\\r") && text[at..].starts_with('\n');
    !(is_joined && (syntax == Syntax::Glsl || text.starts_with('#')))
}

fn line_length(text: &str, syntax: Syntax) -> usize {
    let mut breaks = text.match_indices(|it| is_line_break(it, syntax)).map(|(at, _)| at);
    breaks.find(|&at| ends_line(text, at, syntax)).unwrap_or(text.len())
}

/// WGSL's block comments nest.
fn comment_length(text: &str, syntax: Syntax) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"*/" => (at + 2, depth - 1),
            b"/*" if syntax == Syntax::Wgsl => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

/// A directive goes on through a block comment, and Bevy's old `#import` through its braces.
fn directive_length(text: &str, syntax: Syntax) -> usize {
    let (mut at, mut braces) = (0, 0usize);
    while let Some(character) = text[at..].chars().next() {
        at += match (character, &text[at..]) {
            _ if is_line_break(character, syntax) && braces == 0 && ends_line(text, at, syntax) => break,
            ('/', rest) if rest.starts_with("//") => line_length(rest, syntax),
            ('/', rest) if rest.starts_with("/*") => comment_length(rest, syntax).unwrap_or(rest.len()),
            ('"', rest) => string_length(rest),
            ('{' | '}', _) if text.starts_with("#import") => {
                braces = if character == '{' { braces + 1 } else { braces.saturating_sub(1) };
                1
            }
            _ => character.len_utf8(),
        };
    }
    at
}

/// `{{NAME}}` or `#{NAME}`, which a program fills in before WGSL sees it.
fn placeholder_length(text: &str, syntax: Syntax) -> Option<usize> {
    let (name, close) = (word_length(&text[2..]), if text.starts_with('#') { "}" } else { "}}" });
    (syntax == Syntax::Wgsl && name > 0 && text[2 + name..].starts_with(close)).then_some(2 + name + close.len())
}

/// As in C's preprocessor, a number takes all the letters, digits and dots after it, and the sign of an exponent.
fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let goes_on = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1] | 0x20 == exponent,
        b'#' => text[at..].starts_with("#INF"),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.'),
    };
    1 + (1..bytes.len()).take_while(goes_on).count()
}

/// Up to the closing quote; or, if there is none, to the end of the line.
fn string_length(text: &str) -> usize {
    let mut at = 1;
    loop {
        match text.as_bytes()[at..] {
            [] | [b'\n' | b'\r', ..] | [b'\\', b'\n' | b'\r', ..] => return at,
            [b'"', ..] => return at + 1,
            [b'\\', escaped, ..] if escaped.is_ascii() => at += 2,
            _ => at += 1,
        }
    }
}

/// Tells template lists from comparisons as WGSL does (section 3.9): a `<` after a name opens one if a `>` follows at
/// the same depth of brackets, before the expression must have ended.
#[derive(Default)]
struct Templates {
    /// Each undecided `<`: its index, and its depth.
    candidates: Vec<(usize, usize)>,
    depth: usize,
}

impl Templates {
    /// Takes the next sign, and returns whether its first character closes a list.
    fn closes_one(&mut self, sign: &str, before: &mut [Token], syntax: Syntax) -> bool {
        match sign {
            "<" => {
                let name = before.iter().rfind(|it| it.is_code()).filter(|it| it.kind == Kind::Word);
                if name.is_some_and(|name| syntax == Syntax::Wgsl || GENERIC_TYPES.split(' ').any(|it| it == name.text))
                {
                    self.candidates.push((before.len(), self.depth));
                }
            }
            _ if sign.starts_with('>')
                && let Some((index, _)) = self.candidates.pop_if(|it| it.1 == self.depth) =>
            {
                before[index].kind = Kind::OpenTemplate;
                return true;
            }
            "(" | "[" => self.depth += 1,
            ")" | "]" | "&&" | "||" => {
                while self.candidates.pop_if(|&mut (_, depth)| depth >= self.depth).is_some() {}
                self.depth = self.depth.saturating_sub(usize::from(sign.len() == 1));
            }
            "==" | "!=" | "<=" | ">=" => {}
            _ if sign.ends_with('=') || matches!(sign, ";" | "{") || sign == ":" && syntax == Syntax::Wgsl => {
                *self = Self::default();
            }
            _ => {}
        }
        false
    }
}

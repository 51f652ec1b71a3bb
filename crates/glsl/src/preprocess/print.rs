//! Preprocessed tokens as text that compiles as the original does, with the same line numbers.

use std::fmt::Write;

use shadewright_source::Span;

use super::lexer::single_token;
use super::{Kind, PREAMBLE, Spacing, Token, Unit};
use crate::messages;
use crate::session::Session;

/// Longer gaps are bridged by `#line`.
const MOST_BLANK_LINES: u32 = 10_000;

/// Allows the `#line` directives with names that mark included text.
pub const ENABLE_INCLUDES: &str = "#extension GL_GOOGLE_include_directive : enable";

pub fn print(session: &mut Session, unit: &Unit) -> String {
    let mut text = String::with_capacity(4 * unit.tokens.len());
    let (mut file, mut line) = (unit.file, 1);
    let mut previous: Option<Token> = None;
    let has_includes = session.sources.files().any(|(id, it)| !session.inputs.contains(&id) && it.name != PREAMBLE);
    let mut skips_enabling = session.options.always_include && !has_includes;
    // The line of the source that the token before was on.
    let mut same_line = Span::default();
    for &token in unit.tokens.iter().filter(|token| token.kind != Kind::End) {
        if skips_enabling && token.kind == Kind::Directive && token.text(&session.names) == ENABLE_INCLUDES {
            skips_enabling = false;
            continue;
        }
        if token.kind == Kind::Hash {
            session.report(messages::stray_hash(token.span));
        }
        let directive = previous.filter(|it| it.kind == Kind::Directive);
        let is_apart = token.kind == Kind::Directive || directive.is_some();
        if is_apart || !(same_line.start..same_line.end).contains(&token.span.start) {
            same_line = session.sources.line_around(token.span.start);
            let (token_file, (name, token_line)) =
                (session.sources.file_at(token.span.start), session.sources.line_of(token.span.start));
            let follows_renumbering = directive.is_some_and(|it| it.text(&session.names).starts_with("#line "));
            if previous.is_some() && (is_apart || token_file != file || token_line > line) {
                text.push('\n');
                (line, previous) = (line.wrapping_add(1), None);
            }
            if token_file != file && session.options.always_include {
                writeln!(text, "#line {token_line} {name:?}").expect("writing to a string");
            } else if token_file == file && !follows_renumbering && token_line > line {
                text.extend(std::iter::repeat_n('\n', (token_line - line).min(MOST_BLANK_LINES) as usize));
            }
            if previous.is_none() {
                (file, line) = (token_file, token_line);
            }
        }
        if previous.is_some_and(|it| token.flags.contains(Spacing::AFTER_SPACE) || would_join(it, token, session)) {
            text.push(' ');
        }
        let spelling = token.text(&session.names);
        text += if token.kind == Kind::Directive { spelling.trim_end() } else { &spelling };
        previous = Some(token);
    }
    text + "\n"
}

/// Whether two tokens that a macro brought together would be read as something else without a space.
fn would_join(left: Token, right: Token, session: &mut Session) -> bool {
    use Kind::{CloseBracket, CloseParen, Comma, Identifier, Number, OpenBracket, OpenParen, Semicolon};
    let stands_alone = |kind| matches!(kind, OpenParen | CloseParen | OpenBracket | CloseBracket | Comma | Semicolon);
    let is_word = |kind| matches!(kind, Identifier | Number);
    let is_name_and_mark = |name, mark| name == Identifier && !is_word(mark);
    if stands_alone(left.kind)
        || stands_alone(right.kind)
        || is_name_and_mark(left.kind, right.kind)
        || is_name_and_mark(right.kind, left.kind)
    {
        return false;
    }
    let (left_text, right_text) = (left.text(&session.names), right.text(&session.names));
    let joined: String = left_text.chars().chain(right_text.chars().take(1)).collect();
    (left.kind, right.kind) == (Number, Identifier)
        || joined == "//"
        || joined == "/*"
        || single_token(&joined, left.span, session).is_some()
}

//! Preprocessed tokens as text that compiles as the original does, with the same line numbers.

use std::fmt::Write;

use super::lexer::single_token;
use super::{Kind, PREAMBLE, Spacing, Token, Unit};
use crate::session::Session;

/// Longer gaps are bridged by `#line`.
const MOST_BLANK_LINES: u32 = 10_000;

/// Allows the `#line` directives with names that mark included text.
pub const ENABLE_INCLUDES: &str = "#extension GL_GOOGLE_include_directive : enable";

pub fn print(session: &mut Session, unit: &Unit) -> String {
    let mut text = String::new();
    let (mut file, mut line) = (unit.file, 1);
    let mut previous: Option<Token> = None;
    let has_includes = session.sources.files().any(|(id, it)| !session.inputs.contains(&id) && it.name != PREAMBLE);
    let mut skips_enabling = session.options.always_include && !has_includes;
    for &token in unit.tokens.iter().filter(|token| token.kind != Kind::End) {
        if skips_enabling && token.text(&session.names) == ENABLE_INCLUDES {
            skips_enabling = false;
            continue;
        }
        let (token_file, (name, token_line)) =
            (session.sources.file_at(token.span.start), session.sources.line_of(token.span.start));
        let is_apart = token.kind == Kind::Directive || previous.is_some_and(|it| it.kind == Kind::Directive);
        let follows_renumbering = previous.is_some_and(|it| it.text(&session.names).starts_with("#line "));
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
        if previous.is_some_and(|it| token.flags.contains(Spacing::AFTER_SPACE) || would_join(it, token, session)) {
            text.push(' ');
        }
        text += token.text(&session.names).trim_end();
        previous = Some(token);
    }
    text + "\n"
}

/// Whether two tokens that a macro brought together would be read as something else without a space.
fn would_join(left: Token, right: Token, session: &mut Session) -> bool {
    let (left_text, right_text) = (left.text(&session.names), right.text(&session.names));
    let joined: String = left_text.chars().chain(right_text.chars().take(1)).collect();
    (left.kind, right.kind) == (Kind::Number, Kind::Identifier)
        || joined == "//"
        || joined == "/*"
        || single_token(&joined, left.span, session).is_some()
}

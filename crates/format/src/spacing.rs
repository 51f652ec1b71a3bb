//! What part a token plays, and whether a space goes between two on one line.

use crate::Syntax;
use crate::tokens::{Kind, Token, scan};

/// What a token of code is, as far as layout goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// A name, a literal, or whatever else can end an operand: a closing bracket, or `++` after one.
    Operand,
    /// A word that an operand or a bracket follows after a space, such as `return` or `if`.
    Keyword,
    /// The end of `if (...)` or of an attribute, after which an operand starts afresh.
    Header,
    Prefix,
    Infix,
    /// `.` or `::`.
    Selector,
    /// `(`, `[`, the `<` of a template list, or the `{` of a list.
    Open,
    Comma,
    /// A colon after a name or a label.
    Colon,
    /// `;`, a block's brace, or the start of the text.
    #[default]
    End,
}

const KEYWORDS: &str = "if else for while do switch case return const_assert import";

/// The role of a token that is neither a bracket nor a colon, after one whose role is `previous`.
pub fn role_of(token: &Token, previous: Role, next: Option<&Token>, syntax: Syntax) -> Role {
    let follows_operand = previous == Role::Operand;
    // In WGSL `a--b` is a subtraction.
    let ends_statement = syntax == Syntax::Glsl || next.is_none_or(|next| matches!(next.text, ";" | ")"));
    match (token.kind, token.text) {
        (Kind::Word, word) if previous != Role::Selector && KEYWORDS.split(' ').any(|it| it == word) => Role::Keyword,
        (Kind::Sign, ",") => Role::Comma,
        (Kind::Sign, ";") => Role::End,
        (Kind::Sign, "." | "::") => Role::Selector,
        (Kind::Sign, "++" | "--") if follows_operand && ends_statement => Role::Operand,
        (Kind::Sign, "!" | "~" | "@") => Role::Prefix,
        (Kind::Sign, "++" | "--" | "+" | "-" | "*" | "&") if !follows_operand => Role::Prefix,
        (Kind::Sign, _) => Role::Infix,
        (Kind::OpenTemplate, _) => Role::Open,
        _ => Role::Operand,
    }
}

/// Whether a space goes between two tokens of code.
pub fn has_space((left, left_role): (&Token, Role), (right, right_role): (&Token, Role), syntax: Syntax) -> bool {
    let is_word = |token: &Token| matches!(token.kind, Kind::Word | Kind::Number);
    let wanted = match (left_role, right.text) {
        // What another language or another tool reads is left as close as it is.
        _ if [left.kind, right.kind].contains(&Kind::Stray) || is_word(left) && is_word(right) => {
            return !right.is_glued;
        }
        _ if syntax == Syntax::Glsl && (left.text == "->" || right.text == "->") => !right.is_glued,
        _ if right.kind == Kind::CloseTemplate => return false,
        (Role::End, "}") => left.text != "{",
        (_, "}") => right_role == Role::End,
        (_, ")" | "]" | "," | ";") | (Role::Open | Role::Prefix | Role::Selector, _) => false,
        (Role::Operand, "(" | "[") => false,
        (Role::Operand, "++" | "--") => right_role != Role::Operand,
        (Role::Keyword, ":") | (Role::Operand | Role::Header, _)
            if matches!(right_role, Role::Selector | Role::Colon) =>
        {
            false
        }
        _ => right.kind != Kind::OpenTemplate,
    };
    wanted || would_join(left, right, syntax)
}

/// Whether two tokens would be read differently with nothing between them, as `- -` would.
fn would_join(left: &Token, right: &Token, syntax: Syntax) -> bool {
    left.kind != Kind::OpenTemplate && left.kind != Kind::CloseTemplate && {
        let (_, length) = scan(&[left.text, right.text].concat(), syntax, false);
        length != left.text.len()
    }
}

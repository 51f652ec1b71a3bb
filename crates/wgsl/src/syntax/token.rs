//! Tokens.

use shadewright_source::{Name, Span};

use super::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Ident,
    /// A reserved word, or a name that starts with two underscores.
    Reserved,
    Keyword(Keyword),
    Int,
    Float,
    Underscore,
    /// An operator that can stand between two operands.
    Operator(BinaryOp),
    /// `+=` and its kin.
    CompoundAssign(BinaryOp),
    Assign,
    Increment,
    Decrement,
    Bang,
    Tilde,
    Arrow,
    At,
    Comma,
    Colon,
    /// `::`, which only WESL has.
    PathSeparator,
    Semicolon,
    Period,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    OpenTemplate,
    CloseTemplate,
    /// Text that the lexer has already reported.
    Invalid,
    End,
}

crate::words::words! {
    Keyword {
        Alias = "alias", Break = "break", Case = "case", Const = "const", ConstAssert = "const_assert",
        Continue = "continue", Continuing = "continuing", Default = "default", Diagnostic = "diagnostic",
        Discard = "discard", Else = "else", Enable = "enable", False = "false", Fn = "fn", For = "for", If = "if",
        Let = "let", Loop = "loop", Override = "override", Requires = "requires", Return = "return",
        Struct = "struct", Switch = "switch", True = "true", Var = "var", While = "while",
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    /// The spelling of any word, keywords included.
    pub name: Option<Name>,
    pub span: Span,
}

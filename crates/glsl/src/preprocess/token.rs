//! Tokens.

use shadewright_eval::Scalar;
use shadewright_source::{Idx, Interner, Name, Span};

use super::integer::Spelling;

/// A token of the preprocessor and of the parser. It is 16 bytes, and holds no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub flags: Spacing,
    /// Set for a number whose `value` is the number itself.
    pub integer: Option<Spelling>,
    /// A [`Name`] for identifiers, other numbers and strings; otherwise as the kind says.
    pub value: u32,
    /// For a token from a macro's body, the macro's invocation.
    pub span: Span,
}

bitflags::bitflags! {
    /// What came before a token, which directives and printing depend on.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Spacing: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 1 << 1;
        /// It named a macro inside that macro's own expansion, so it is never expanded.
        const PAINTED = 1 << 2;
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $special:ident,)* ; $($mark:ident $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind {
            $($(#[$doc])* $special,)*
            $($mark,)*
        }

        impl Kind {
            /// How a punctuator is written.
            pub fn text(self) -> &'static str {
                match self {
                    $(Self::$mark => $text,)*
                    _ => "",
                }
            }
        }
    };
}

#[rustfmt::skip]
kinds! {
    Identifier,
    Number,
    /// With its quotes and escapes.
    String,
    /// A character that belongs in no token; the value is its code.
    Stray,
    /// A directive that preprocessed output keeps; the value is its text.
    Directive,
    /// The end of a directive's line.
    Newline,
    End,
    /// In a macro's body; the value is the parameter's position.
    Parameter,
    /// Follows a macro's expansion; the value is the macro.
    EndOfMacro,
    /// Follows an argument that is being expanded.
    EndOfArgument,
    ;
    OpenParen "(", CloseParen ")", OpenBracket "[", CloseBracket "]", OpenBrace "{", CloseBrace "}",
    Dot ".", Comma ",", Colon ":", Semicolon ";", Question "?", Hash "#", HashHash "##",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", Bang "!", Tilde "~", PlusPlus "++", MinusMinus "--",
    Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", EqualEqual "==", BangEqual "!=",
    And "&", Or "|", Caret "^", AndAnd "&&", OrOr "||", CaretCaret "^^", ShiftLeft "<<", ShiftRight ">>",
    Equal "=", PlusEqual "+=", MinusEqual "-=", StarEqual "*=", SlashEqual "/=", PercentEqual "%=",
    AndEqual "&=", OrEqual "|=", CaretEqual "^=", ShiftLeftEqual "<<=", ShiftRightEqual ">>=",
}

impl Kind {
    /// How tightly a binary operator binds, from 1 up; 0 for any other token.
    #[inline]
    pub fn precedence(self) -> u8 {
        match self {
            Self::OrOr => 1,
            Self::CaretCaret => 2,
            Self::AndAnd => 3,
            Self::Or => 4,
            Self::Caret => 5,
            Self::And => 6,
            Self::EqualEqual | Self::BangEqual => 7,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 8,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::Plus | Self::Minus => 10,
            Self::Star | Self::Slash | Self::Percent => 11,
            _ => 0,
        }
    }
}

impl Token {
    #[inline]
    pub fn new(kind: Kind, value: u32, span: Span) -> Self {
        Self { kind, flags: Spacing::empty(), integer: None, value, span }
    }

    #[inline]
    pub fn named(kind: Kind, name: Name, span: Span) -> Self {
        Self::new(kind, name.index() as u32, span)
    }

    #[inline]
    pub fn name(self) -> Name {
        Name::at(self.value as usize)
    }

    #[inline]
    pub fn rename(&mut self, name: Name) {
        self.value = name.index() as u32;
    }

    /// The name of an identifier; [`names::NONE`](crate::names::NONE) for any other token.
    #[inline]
    pub fn identifier(self) -> Name {
        if self.kind == Kind::Identifier { self.name() } else { crate::names::NONE }
    }

    /// The type and bits of a number, or what is wrong with it.
    #[inline]
    pub fn number(self, names: &Interner) -> Result<(Scalar, u64), &'static str> {
        match self.integer {
            Some(spelling) => Ok((if spelling.is_unsigned() { Scalar::U32 } else { Scalar::I32 }, self.value.into())),
            None => crate::syntax::literal::number(&names[self.name()]),
        }
    }

    pub fn text(self, names: &Interner) -> std::borrow::Cow<'_, str> {
        match self.kind {
            _ if let Some(spelling) = self.integer => spelling.spell(self.value).into(),
            Kind::Identifier | Kind::Number | Kind::String | Kind::Directive => names[self.name()].into(),
            Kind::Stray => char::from_u32(self.value).into_iter().collect(),
            mark => mark.text().into(),
        }
    }

    /// How a message refers to this token.
    pub fn describe(self, names: &Interner) -> String {
        match self.kind {
            Kind::Newline => "the end of the line".to_owned(),
            Kind::End | Kind::EndOfArgument => "the end of the input".to_owned(),
            Kind::Stray => shadewright_source::describe_char(char::from_u32(self.value).unwrap_or_default()),
            _ => format!("`{}`", self.text(names)),
        }
    }
}

impl Kind {
    /// Whether it is `=` or a compound assignment. Those come last among the kinds.
    #[inline]
    pub fn is_assignment(self) -> bool {
        self as u8 >= Self::Equal as u8
    }
}

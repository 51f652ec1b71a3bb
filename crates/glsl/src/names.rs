//! The names that the compiler itself looks for. Each compilation interns them first, so their ids are constants.

use shadewright_source::Name;

macro_rules! names {
    ($($constant:ident $text:literal,)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Index { $($constant,)* }
        $(pub const $constant: Name = Name::at(Index::$constant as usize);)*
        pub const ALL: &[&str] = &[$($text,)*];
    };
}

#[rustfmt::skip]
names! {
    NONE "",
    DEFINE "define", UNDEF "undef", INCLUDE "include", EXTENSION "extension", PRAGMA "pragma", LINE "line",
    ERROR "error", VERSION "version", IF "if", IFDEF "ifdef", IFNDEF "ifndef", ELIF "elif", ELSE "else", ENDIF "endif",
    DEFINED "defined", LENGTH "length", LENGTH64 "length64",
}

//! The catalogue of this crate's messages, but for those of the limits and of closed gates ([`crate::dialect`]).
//!
//! Each row becomes a cold function from a span and the row's parameters to a diagnostic, so no text is built until
//! something is wrong. A row's code is the name by which tools know a kind of message. Two codes carry a meaning:
//! `lenient` is a breach of the specification that glslang lets pass, and `link` is about a whole stage.

use shadewright_source::{Diagnostic, Span};

/// A row is: severity, name, parameters, code, message; then other places to point at, and what to do.
macro_rules! catalogue {
    ($(
        $severity:ident $name:ident($($parameter:ident: $ty:ty),*) $code:literal $message:literal
        $(at $other:ident $label:literal)* $(help $help:literal)?;
    )*) => {$(
        #[cold]
        #[inline(never)]
        pub fn $name(span: shadewright_source::Span $(, $parameter: $ty)*) -> shadewright_source::Diagnostic {
            shadewright_source::Diagnostic::$severity($code, format!($message)).at(span)
                $(.secondary($other, format!($label)))*
                $(.help(format!($help)))?
        }
    )*};
}

mod built_ins;
mod declarations;
mod expressions;
mod layouts;
mod linking;
mod lints;
mod preprocessor;
mod syntax;

pub use built_ins::*;
pub use declarations::*;
pub use expressions::*;
pub use layouts::*;
pub use linking::*;
pub use lints::*;
pub use preprocessor::*;
pub use syntax::*;

/// A row without parameters, as a rule names it before it knows whether it is broken.
pub type Message = fn(Span) -> Diagnostic;

/// Adds the name that a misspelt one is nearest to, if there is one.
pub fn suggesting(diagnostic: Diagnostic, nearest: Option<&str>) -> Diagnostic {
    match nearest {
        Some(name) => diagnostic.help(format!("the nearest name is `{name}`")).respelt(name),
        None => diagnostic,
    }
}

/// The same message as a warning, unless `is_error`.
pub fn error_if(is_error: bool, mut diagnostic: Diagnostic) -> Diagnostic {
    if !is_error {
        diagnostic.severity = shadewright_source::Severity::Warning;
    }
    diagnostic
}

/// The same message as a fault of linking, if it `is_across_files`.
pub fn linking_if(is_across_files: bool, mut diagnostic: Diagnostic) -> Diagnostic {
    if is_across_files {
        diagnostic.code = "link";
    }
    diagnostic
}

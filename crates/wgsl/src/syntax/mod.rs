//! WGSL's grammar: text in, a flat [`Tree`] out. Nothing here knows what a name means.

mod lexer;
mod literal;
mod parser;
mod token;
mod tree;

pub(crate) use lexer::Words;
pub use parser::parse;
pub(crate) use parser::{UNFINISHED, parse_unfinished};
pub use shadewright_source::List;
pub(crate) use token::{Keyword, Kind, Token};
pub use tree::*;

pub use crate::words::{
    AttributeName, BuiltinValue, DepthMode, Extension, Interpolation, LanguageFeature, Sampling, Severity, Word,
};

//! WGSL's grammar: text in, a flat [`Tree`] out. Nothing here knows what a name means.

mod id;
mod lexer;
mod literal;
mod parser;
mod token;
mod tree;

pub use id::{Id, List};
pub use parser::parse;
pub use tree::*;

pub use crate::words::{
    AttributeName, BuiltinValue, DepthMode, Extension, Interpolation, LanguageFeature, Sampling, Severity, Word,
};

//! Lays out GLSL, WGSL and WESL in one style.
//!
//! It reads raw [`tokens`] with their comments, never a syntax tree: a tree has neither comments nor brackets, and
//! GLSL's has only what the preprocessor left. It changes white space alone, and checks that the tokens are the same
//! afterwards. The author's line breaks within a statement stay.
//!
//! ```
//! use shadewright_format::{Style, Syntax, format};
//!
//! let text = format("void main()\n{\nfloat x=-1.0;x*=2.0;}", Syntax::Glsl, &Style::default())?;
//! assert_eq!(text, "void main() {\n    float x = -1.0;\n    x *= 2.0;\n}\n");
//! # Ok::<(), shadewright_source::Diagnostic>(())
//! ```

#![deny(missing_docs)]

#[cfg(feature = "editorconfig")]
mod editorconfig;
mod layout;
mod lines;
mod nesting;
mod spacing;
pub mod tokens;

use shadewright_source::{Diagnostic, limits};

/// The rules by which text is split into tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// GLSL and ESSL.
    Glsl,
    /// WGSL and WESL. A line that starts with `#` is taken for the directive of some preprocessor.
    Wgsl,
}

/// What a project may choose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Style {
    /// One level of indentation.
    pub indent: String,
    /// What ends a line. By default it is whatever ends the text's first.
    pub line_ending: Option<&'static str>,
    /// Whether the last line is ended too.
    pub has_final_newline: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self { indent: "    ".to_owned(), line_ending: None, has_final_newline: true }
    }
}

/// The text in its one layout. The error's spans count bytes from the start of `text`.
///
/// The text need not compile, but its comments and brackets must be closed.
pub fn format(text: &str, syntax: Syntax, style: &Style) -> Result<String, Diagnostic> {
    limits::SOURCE_BYTES.check(text.len())?;
    let before = tokens::tokens(text, syntax);
    let own_ending = match text.find(['\n', '\r']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    };
    let formatted = layout::lay_out(&before, syntax)?.join(style, style.line_ending.unwrap_or(own_ending));
    let after = tokens::tokens(&formatted, syntax);
    let differs = |&index: &usize| !before.get(index).zip(after.get(index)).is_some_and(|(old, new)| old.is_like(new));
    match (0..before.len().max(after.len())).find(differs) {
        None => Ok(formatted),
        Some(index) => {
            let error = Diagnostic::error("format", "this cannot be laid out without changing what it means");
            Err(error.at(before.get(index).or(before.last()).map(tokens::Token::span).unwrap_or_default()))
        }
    }
}

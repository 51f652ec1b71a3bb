//! A project's `.editorconfig` files (editorconfig.org).

use std::path::Path;

use ec4rs::property::{EndOfLine, FinalNewline, IndentSize, IndentStyle, TabWidth};

use crate::Style;

/// The widest level of indentation that is taken from a file.
const WIDEST_INDENT: usize = 16;

impl Style {
    /// The style that `indent_style`, `indent_size`, `end_of_line` and `insert_final_newline` give a file, in the
    /// `.editorconfig` files of its folder and those above. The error is a sentence for the user.
    pub fn for_file(path: &Path) -> Result<Self, String> {
        let mut properties =
            ec4rs::properties_of(path).map_err(|error| format!("cannot read .editorconfig: {error}"))?;
        properties.use_fallbacks();
        let mut style = Self::default();
        match (properties.get(), properties.get(), properties.get()) {
            (Ok(IndentStyle::Tabs), ..) => style.indent = "\t".to_owned(),
            (_, Ok(IndentSize::Value(width)), _) | (_, Ok(IndentSize::UseTabWidth), Ok(TabWidth::Value(width))) => {
                style.indent = " ".repeat(width.min(WIDEST_INDENT));
            }
            _ => {}
        }
        style.line_ending = properties.get().ok().map(|ending| match ending {
            EndOfLine::Lf => "\n",
            EndOfLine::CrLf => "\r\n",
            EndOfLine::Cr => "\r",
        });
        style.has_final_newline = properties.get() != Ok(FinalNewline::Value(false));
        Ok(style)
    }
}

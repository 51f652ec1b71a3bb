//! The lines of the result, and how they are joined.

use crate::Style;
use crate::tokens::lines;

/// One line, or several if a comment or a directive runs over them.
#[derive(Default)]
pub struct Line {
    pub blanks_before: usize,
    /// In levels.
    pub indent: usize,
    pub text: String,
    /// A `//` comment that follows other text.
    pub comment: Option<String>,
}

#[derive(Default)]
pub struct Lines(pub Vec<Line>);

impl Line {
    /// The width of its text, if it has a comment that can be lined up with others.
    fn width_before_comment(&self) -> Option<usize> {
        (self.comment.is_some() && !self.text.contains(['\n', '\r'])).then(|| self.text.chars().count())
    }
}

impl Lines {
    /// The comments at the ends of neighbouring lines of one level are lined up.
    pub fn join(&self, style: &Style, ending: &str) -> String {
        let is_run = |a: &Line, b: &Line| {
            a.width_before_comment().and(b.width_before_comment()).is_some()
                && a.indent == b.indent
                && b.blanks_before == 0
        };
        let mut text = String::new();
        for run in self.0.chunk_by(is_run) {
            let column = run.iter().filter_map(Line::width_before_comment).max().unwrap_or(0);
            for line in run {
                let padding = " ".repeat(1 + column - line.width_before_comment().unwrap_or(column));
                let comment = line.comment.as_ref().map_or(String::new(), |comment| padding + comment);
                text.extend([ending.repeat(line.blanks_before), style.indent.repeat(line.indent)]);
                lines(&(line.text.clone() + &comment)).for_each(|part| text.extend([part, ending]));
            }
        }
        text.truncate(text.len().saturating_sub(if style.has_final_newline { 0 } else { ending.len() }));
        text
    }
}

//! Diagnostics for programs to read: as plain data, and in the forms that the old tools print.
//!
//! For people, see [`Diagnostic::render`] and [`Diagnostic::short`].

use shadewright_source::{Diagnostic, Label, Severity, Sources};

use crate::Output;

/// A diagnostic that stands by itself: it has lines and columns where a [`Diagnostic`] has spans.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Message {
    /// `error`, `warning` or `info`.
    pub severity: &'static str,
    /// A stable name for the kind of fault, in kebab case.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// The place that is blamed, if the fault has one.
    pub primary: Option<Place>,
    /// Other places that explain it.
    pub secondary: Vec<Place>,
    /// Further facts.
    pub notes: Vec<String>,
    /// What to do next.
    pub help: Option<String>,
}

/// A range of source text. Lines and columns count from 1, columns in characters, and `#line` directives are applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Place {
    /// The name of the file in which it starts.
    pub file: String,
    /// The line of its first character.
    pub line: u32,
    /// The column of its first character.
    pub column: u32,
    /// The line of what follows it.
    pub end_line: u32,
    /// The column of what follows it.
    pub end_column: u32,
    /// What the diagnostic says of it, which may be nothing.
    pub message: String,
}

impl Message {
    /// Looks a diagnostic's spans up in the sources that it is about.
    pub fn new(diagnostic: &Diagnostic, sources: &Sources) -> Self {
        let place = |label: &Label| {
            let (start, end) = (sources.locate(label.span.start), sources.locate(label.span.end));
            let (file, message) = (start.name.to_owned(), label.message.clone());
            Place { file, line: start.line, column: start.column, end_line: end.line, end_column: end.column, message }
        };
        Self {
            severity: diagnostic.severity.name(),
            code: diagnostic.code,
            message: diagnostic.message.clone(),
            primary: diagnostic.primary.as_ref().map(place),
            secondary: diagnostic.secondary.iter().map(place).collect(),
            notes: diagnostic.notes.clone(),
            help: diagnostic.help.clone(),
        }
    }
}

/// Where glslang and glslc say that a fault is.
enum Blame {
    Position(u32),
    /// No line; the text, which may be empty, goes before the message.
    Whole(&'static str),
}

fn blame(diagnostic: &Diagnostic) -> Blame {
    match (diagnostic.code, diagnostic.span()) {
        ("version", _) => Blame::Whole("#version: "),
        ("link", _) => Blame::Whole("Linking "),
        (_, None) => Blame::Whole(""),
        (_, Some(span)) => Blame::Position(span.start),
    }
}

/// The message and its help, on one line.
fn sentence(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{} ({help})", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}

/// The form of glslc and shaderc: `FILE:LINE: SEVERITY: MESSAGE`. A fault without a line is laid to `input`.
pub fn glslc(output: &Output, input: &str) -> String {
    let line = |diagnostic: &Diagnostic| {
        let (severity, sentence) = (if diagnostic.is_error() { "error" } else { "warning" }, sentence(diagnostic));
        match blame(diagnostic) {
            Blame::Position(position) => {
                let (file, line) = output.sources.line_of(position);
                format!("{file}:{line}: {severity}: {sentence}\n")
            }
            Blame::Whole(prefix) => format!("{input}: {severity}: {prefix}{sentence}\n"),
        }
    };
    output.diagnostics.iter().map(line).collect()
}

/// The form of glslang's info log: `SEVERITY: FILE:LINE: MESSAGE`, then the number of errors. `rename` gives what to
/// call a file.
pub fn glslang(output: &Output, shows_columns: bool, rename: impl Fn(&str) -> String) -> String {
    let line = |diagnostic: &Diagnostic| {
        let place = match blame(diagnostic) {
            Blame::Whole(prefix) => prefix.to_owned(),
            Blame::Position(position) => {
                let (file, line) = output.sources.line_of(position);
                let column = shows_columns.then(|| format!("{}:", output.sources.locate(position).column));
                format!("{}:{line}:{} ", rename(file), column.unwrap_or_default())
            }
        };
        format!("{}: {place}{}\n", if diagnostic.is_error() { "ERROR" } else { "WARNING" }, sentence(diagnostic))
    };
    let errors = output.count(Severity::Error);
    let total = (errors > 0).then(|| format!("ERROR: {errors} compilation errors.  No code generated.\n\n"));
    output.diagnostics.iter().map(line).chain(total).collect()
}

/// Tint's form: `FILE:LINE:COLUMN SEVERITY: MESSAGE`, with a note for each further place.
pub fn tint(output: &Output) -> String {
    let mut text = String::new();
    for diagnostic in &output.diagnostics {
        let first = (diagnostic.span(), diagnostic.severity.name(), &diagnostic.message);
        let others = diagnostic.secondary.iter().map(|label| (Some(label.span), "note", &label.message));
        let notes = diagnostic.notes.iter().chain(&diagnostic.help).map(|note| (None, "note", note));
        for (span, severity, message) in [first].into_iter().chain(others).chain(notes) {
            let place = span.map(|span| output.sources.locate(span.start));
            let place = place.map_or(String::new(), |it| format!("{}:{}:{} ", it.name, it.line, it.column));
            text += &format!("{place}{severity}: {message}\n");
        }
    }
    text
}

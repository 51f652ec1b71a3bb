//! Diagnostics for people and for programs.

use std::io::Write;

use shadewright::source::{Diagnostic, Label, Sources};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    /// With the source line, and in colour on a terminal
    #[default]
    Human,
    /// One line each: FILE:LINE:COLUMN: error: MESSAGE
    Short,
    /// One JSON object a line
    Json,
}

impl MessageFormat {
    /// The text for [`to_stderr`].
    pub fn render(self, diagnostics: &[Diagnostic], sources: &Sources) -> String {
        let one = |diagnostic: &Diagnostic| match self {
            Self::Human => diagnostic.render(sources, true) + "\n\n",
            Self::Short => diagnostic.short(sources) + "\n",
            Self::Json => format!("{}\n", json(diagnostic, sources)),
        };
        diagnostics.iter().map(one).collect()
    }
}

/// Writes to standard error, without colours unless that is a terminal. There is nowhere to report a failure.
pub fn to_stderr(text: &str) {
    if !text.is_empty() {
        let _ = anstream::stderr().write_all(text.as_bytes());
    }
}

fn json(diagnostic: &Diagnostic, sources: &Sources) -> serde_json::Value {
    let label = |label: &Label| {
        let (start, end) = (sources.locate(label.span.start), sources.locate(label.span.end));
        serde_json::json!({
            "file": start.name, "line": start.line, "column": start.column,
            "end_line": end.line, "end_column": end.column, "message": label.message,
        })
    };
    serde_json::json!({
        "severity": diagnostic.severity.name(),
        "code": diagnostic.code,
        "message": diagnostic.message,
        "primary": diagnostic.primary.as_ref().map(label),
        "secondary": diagnostic.secondary.iter().map(label).collect::<Vec<_>>(),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
    })
}

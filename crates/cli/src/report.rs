//! Diagnostics for people and for programs.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use shadewright::Compilation;
use shadewright::source::{Diagnostic, Label, Sources};

use crate::{Outcome, parallel, status};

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
            Self::Human => diagnostic.render(sources, has_color()) + "\n\n",
            Self::Short => diagnostic.short(sources) + "\n",
            Self::Json => format!("{}\n", json(diagnostic, sources)),
        };
        diagnostics.iter().map(one).collect()
    }
}

/// Does `job` for each file on all cores, and prints the diagnostics in the files' order.
pub fn each_file(
    paths: &[PathBuf],
    format: MessageFormat,
    job: impl Fn(&Path) -> anyhow::Result<Compilation> + Sync,
) -> Outcome {
    let reports = parallel::map(paths, |path| match job(path) {
        Ok(result) => (format.render(&result.diagnostics, &result.sources), result.succeeded()),
        Err(error) if is_closed_pipe(&error) => (String::new(), false),
        Err(error) => (format.render(&[Diagnostic::error("file", format!("{error:#}"))], &Sources::default()), false),
    });
    reports.iter().for_each(|report| to_stderr(&report.0));
    Ok(status(reports.iter().all(|report| report.1)))
}

/// A reader that has seen enough, such as `head`, is not worth a message.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

fn has_color() -> bool {
    anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never
}

/// Writes to standard error, without escape sequences unless that is a terminal. There is nowhere to report a failure.
pub fn to_stderr(text: &str) {
    let _ = match text {
        "" => Ok(()),
        _ if has_color() => anstream::stderr().write_all(text.as_bytes()),
        // The stream would make a system call for each piece between escapes.
        _ => std::io::stderr().write_all(anstream::adapter::strip_str(text).to_string().as_bytes()),
    };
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

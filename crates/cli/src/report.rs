//! Diagnostics for people and for programs. Nothing that a file says reaches a terminal as a control character.

use std::io::{ErrorKind, Write};

use shadewright::source::{Diagnostic, Sources};
use shadewright::{Compilation, Error, Output};
use shadewright_build::for_terminal;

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
    pub fn render(self, diagnostics: &[Diagnostic], sources: &Sources) -> Rendered {
        let has_colors = self == Self::Human && !diagnostics.is_empty() && has_color();
        let one = |diagnostic: &Diagnostic| match self {
            Self::Human => diagnostic.render(sources, has_colors) + "\n\n",
            Self::Short => diagnostic.short(sources) + "\n",
            Self::Json => format!("{}\n", json(diagnostic, sources)),
        };
        Rendered { text: diagnostics.iter().map(one).collect(), has_colors }
    }
}

/// Diagnostics as text. They alone may set colours.
#[derive(Default)]
pub struct Rendered {
    text: String,
    has_colors: bool,
}

/// Something to print on standard error.
pub trait Message {
    fn text(&self) -> &str;

    fn has_colors(&self) -> bool {
        false
    }
}

impl<T: AsRef<str> + ?Sized> Message for T {
    fn text(&self) -> &str {
        self.as_ref()
    }
}

impl Message for Rendered {
    fn text(&self) -> &str {
        &self.text
    }

    fn has_colors(&self) -> bool {
        self.has_colors
    }
}

/// Prints a request's warnings, or its errors, for people.
pub fn diagnostics(outcome: Result<&Output, &Error>) {
    let output = outcome.unwrap_or_else(Error::output);
    to_stderr(&MessageFormat::Human.render(&output.diagnostics, &output.sources));
}

/// The diagnostics of one of a command's files, and whether it went well. An error outside the compiler becomes one.
pub fn of_file(result: &anyhow::Result<Compilation>, format: MessageFormat) -> (Rendered, bool) {
    match result {
        Ok(result) => (format.render(&result.diagnostics, &result.sources), result.succeeded()),
        Err(error) if is_closed_pipe(error) => (Rendered::default(), false),
        Err(error) => (format.render(&[Diagnostic::error("file", format!("{error:#}"))], &Sources::default()), false),
    }
}

/// Prints the results of [`of_file`] in order, and says whether all files went well.
pub fn print_all(reports: impl IntoIterator<Item = (Rendered, bool)>) -> bool {
    let mut all_went_well = true;
    for (messages, went_well) in reports {
        to_stderr(&messages);
        all_went_well &= went_well;
    }
    all_went_well
}

/// A reader that has seen enough, such as `head`, is not worth a message.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

fn has_color() -> bool {
    anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never
}

/// Writes to standard error. There is nowhere to report a failure.
pub fn to_stderr(message: &(impl Message + ?Sized)) {
    let text = for_terminal(message.text(), message.has_colors());
    _ = match message.has_colors() {
        true => anstream::stderr().write_all(text.as_bytes()),
        false => std::io::stderr().write_all(text.as_bytes()),
    };
}

fn json(diagnostic: &Diagnostic, sources: &Sources) -> String {
    serde_json::to_string(&shadewright::messages::Message::new(diagnostic, sources)).expect("a message is plain data")
}

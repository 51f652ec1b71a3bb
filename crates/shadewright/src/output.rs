//! What a request gives: its products and its warnings, or its errors.

use std::fmt;

use shadewright_source::{Diagnostic, Severity, Sources};

use crate::Warnings;
use crate::messages::Message;

/// One thing that was made: a stage's module, or an input's preprocessed text.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Artifact {
    /// For GLSL, the stage. Other modules may hold several.
    #[cfg(feature = "glsl")]
    pub stage: Option<crate::glsl::Stage>,
    /// The SPIR-V module; empty if the target has none.
    pub words: Vec<u32>,
    /// The text that the target asks for; empty if it asks for none.
    pub text: String,
    /// For a shading language, that text with the names and bindings that its host must know.
    #[cfg(feature = "translate")]
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub translation: Option<crate::translate::Translation>,
}

/// The result of a [`Request`](crate::Request).
///
/// With the `serde` feature it is written as `artifacts` and [`messages`](Self::messages).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// Modules in pipeline order, or preprocessed texts in the inputs' order. There are none if only a check was asked
    /// for. After an error there is no module, but there is as much text as could be preprocessed.
    pub artifacts: Vec<Artifact>,
    /// Warnings, and errors too if this came from [`Error::into_output`].
    pub diagnostics: Vec<Diagnostic>,
    /// The inputs and every file that they included. The diagnostics' spans point into these.
    pub sources: Sources,
}

impl Output {
    /// The first module, which for one input is the only one. It is empty if none was made.
    pub fn words(&self) -> &[u32] {
        self.artifacts.first().map_or(&[], |artifact| &artifact.words)
    }

    /// The first artifact's text. It is empty if none was made.
    pub fn text(&self) -> &str {
        self.artifacts.first().map_or("", |artifact| &artifact.text)
    }

    /// The first artifact's translation, if one was made.
    #[cfg(feature = "translate")]
    pub fn translation(&self) -> Option<&crate::translate::Translation> {
        self.artifacts.first()?.translation.as_ref()
    }

    /// Whether no diagnostic is an error.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The number of diagnostics of a severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// The diagnostics, with files, lines and columns in place of spans.
    pub fn messages(&self) -> Vec<Message> {
        self.diagnostics.iter().map(|diagnostic| Message::new(diagnostic, &self.sources)).collect()
    }

    /// The diagnostics with their source lines, as the command prints them where there is no colour.
    pub fn render(&self) -> String {
        let rendered: Vec<_> = self.diagnostics.iter().map(|it| it.render(&self.sources, false)).collect();
        rendered.join("\n\n")
    }

    /// The failure of a further step that a caller has taken: this output with one more diagnostic, which is an error.
    pub fn fail(mut self, fault: Diagnostic) -> Error {
        self.artifacts.clear();
        self.diagnostics.push(fault);
        Error { output: Box::new(self) }
    }

    pub(crate) fn into_result(self) -> Result<Self, Error> {
        if self.succeeded() { Ok(self) } else { Err(Error { output: Box::new(self) }) }
    }

    pub(crate) fn apply(&mut self, warnings: Warnings) {
        match warnings {
            Warnings::Report => {}
            Warnings::Ignore => self.diagnostics.retain(Diagnostic::is_error),
            Warnings::AsErrors => {
                let warnings = self.diagnostics.iter_mut().filter(|it| it.severity == Severity::Warning);
                warnings.for_each(|warning| warning.severity = Severity::Error);
            }
        }
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Output {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut fields = serializer.serialize_struct("Output", 2)?;
        fields.serialize_field("artifacts", &self.artifacts)?;
        fields.serialize_field("messages", &self.messages())?;
        fields.end()
    }
}

/// A request that failed.
///
/// It prints every diagnostic with its file, line and source. So does its `Debug` form, which is what `unwrap` and a
/// `main` that returns it show.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(transparent))]
pub struct Error {
    output: Box<Output>,
}

impl Error {
    /// The diagnostics, of which one at least is an error, and the sources that they point into.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// The same, for a caller that treats success and failure alike: `result.unwrap_or_else(Error::into_output)`.
    pub fn into_output(self) -> Output {
        *self.output
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.output.render())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

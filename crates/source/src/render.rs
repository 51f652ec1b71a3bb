//! Diagnostics as text.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Label, Severity, Sources};

/// A label is shown with at most this many bytes of its own text, and of its line on either side.
const MOST_SHOWN: usize = 400;

impl Diagnostic {
    /// One line, `file:line:column: error: message`, without a line break.
    pub fn short(&self, sources: &Sources) -> String {
        let place = self.span().map(|span| sources.locate(span.start));
        let place = place.map_or(String::new(), |at| format!("{}:{}:{}: ", at.name, at.line, at.column));
        format!("{place}{}: {}", self.severity.name(), self.message)
    }

    /// The message with the source lines that it is about; with ANSI colours if `styled`.
    pub fn render(&self, sources: &Sources, styled: bool) -> String {
        let level = match self.severity {
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let primary = self.primary.iter().map(|label| (AnnotationKind::Primary, label));
        let labels = primary.chain(self.secondary.iter().map(|label| (AnnotationKind::Context, label)));
        let group = Group::with_title(level.primary_title(&self.message).id(self.code))
            .elements(labels.map(|(kind, label)| snippet(sources, kind, label)))
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

fn snippet<'a>(
    sources: &'a Sources,
    kind: AnnotationKind,
    label: &'a Label,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let file = &sources[sources.file_at(label.span.start)];
    let (name, line) = sources.line_of(label.span.start);
    let Range { start, end } = file.offsets(label.span);
    let line_range = file.line_range(start);
    let line_end = line_range.start + file.text[line_range.clone()].trim_end_matches(['\r', '\n']).len();
    let start = start.min(line_end);
    let end = file.text.ceil_char_boundary(end.min(start + MOST_SHOWN)).min(line_end);
    let from = file.text.floor_char_boundary(line_range.start.max(start.saturating_sub(MOST_SHOWN)));
    let to = file.text.ceil_char_boundary(line_end.min(end + MOST_SHOWN));
    let words = Some(label.message.as_str()).filter(|words| !words.is_empty());
    let annotation = kind.span(start - from..end - from).label(words);
    Snippet::source(&file.text[from..to]).path(name).line_start(line as usize).annotation(annotation)
}

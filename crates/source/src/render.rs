//! Diagnostics as text that is safe to print: nothing from a file reaches a terminal as a control character.

use std::borrow::Cow;
use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, FileId, Label, Severity, Sources};

/// A label is shown with at most this many bytes of its own text, and of its line on either side.
const MOST_SHOWN: usize = 400;

/// `text` with each control character, but for line feeds and tabs, replaced by a visible one.
///
/// A terminal obeys the escape sequences in what it is given, so pass anything that came from a file through this
/// before printing it.
///
/// ```
/// assert_eq!(shadewright_source::printable("\x1b[2J\tgone"), "␛[2J\tgone");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    replace_chars(text, |character| match character {
        '\n' | '\t' => None,
        // Unicode's control pictures are in the order of the characters that they stand for.
        '\0'..='\x1f' => char::from_u32(u32::from('␀') + u32::from(character)),
        '\x7f' => Some('␡'),
        _ => high_control_stand_in(character),
    })
}

/// The controls from U+0080 to U+009F have no pictures. Their stand-in is as long as they are, so offsets still hold.
fn high_control_stand_in(character: char) -> Option<char> {
    (character.is_control() && !character.is_ascii()).then_some('¿')
}

fn replace_chars(text: &str, replacement: impl Fn(char) -> Option<char>) -> Cow<'_, str> {
    if text.chars().all(|character| replacement(character).is_none()) {
        return text.into();
    }
    text.chars().map(|character| replacement(character).unwrap_or(character)).collect()
}

impl Diagnostic {
    /// One line, `file:line:column: error: message`, without a line break.
    pub fn short(&self, sources: &Sources) -> String {
        let place = self.span().map(|span| sources.locate(span.start));
        let place = place.map_or(String::new(), |at| format!("{}:{}:{}: ", printable(at.name), at.line, at.column));
        format!("{place}{}: {}", self.severity.name(), printable(&self.message))
    }

    /// The message with the source lines that it is about; with ANSI colours if `styled`.
    pub fn render(&self, sources: &Sources, styled: bool) -> String {
        let level = match self.severity {
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let group = Group::with_title(level.primary_title(printable(&self.message)).id(self.code))
            .elements(self.excerpts(sources).into_iter().map(|excerpt| excerpt.into_snippet(sources)))
            .elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))))
            .elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        if styled { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }

    /// The lines to quote, the primary label's first. Labels on one line share a copy of it.
    fn excerpts(&self, sources: &Sources) -> Vec<Excerpt<'_>> {
        let primary = self.primary.iter().map(|label| (AnnotationKind::Primary, label));
        let labels = primary.chain(self.secondary.iter().map(|label| (AnnotationKind::Context, label)));
        let mut excerpts = Vec::<Excerpt>::new();
        for (kind, label) in labels {
            let new = Excerpt::around(sources, kind, label);
            match excerpts.iter_mut().find(|earlier| earlier.overlaps(&new)) {
                Some(earlier) => earlier.absorb(new),
                None => excerpts.push(new),
            }
        }
        excerpts
    }
}

/// One line of a file, or part of a long one, and the labels on it. Ranges are offsets into the file.
struct Excerpt<'a> {
    file: FileId,
    shown: Range<usize>,
    labels: Vec<(AnnotationKind, Range<usize>, &'a str)>,
}

impl<'a> Excerpt<'a> {
    /// A label that runs over several lines is cut at the end of the first.
    fn around(sources: &Sources, kind: AnnotationKind, label: &'a Label) -> Self {
        let id = sources.file_at(label.span.start);
        let (file, text) = (&sources[id], &sources[id].text);
        let Range { start, end } = file.offsets(label.span);
        let line = file.line_range(start);
        let line_end = line.start + text[line.clone()].trim_end_matches(['\r', '\n']).len();
        let start = start.min(line_end);
        let end = text.ceil_char_boundary(end.min(start + MOST_SHOWN)).min(line_end);
        let from = text.floor_char_boundary(line.start.max(start.saturating_sub(MOST_SHOWN)));
        let to = text.ceil_char_boundary(line_end.min(end + MOST_SHOWN));
        Self { file: id, shown: from..to, labels: vec![(kind, start..end, &label.message)] }
    }

    /// Excerpts of different lines never do, since a line break lies between them.
    fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file && self.shown.start <= other.shown.end && other.shown.start <= self.shown.end
    }

    fn absorb(&mut self, other: Self) {
        self.shown = self.shown.start.min(other.shown.start)..self.shown.end.max(other.shown.end);
        self.labels.extend(other.labels);
    }

    fn into_snippet(self, sources: &'a Sources) -> Snippet<'a, Annotation<'a>> {
        let (file, from) = (&sources[self.file], self.shown.start);
        let (name, line) = sources.line_of(file.start + from as u32);
        let annotations = self.labels.into_iter().map(|(kind, range, words)| {
            kind.span(range.start - from..range.end - from).label((!words.is_empty()).then(|| printable(words)))
        });
        // The renderer itself gives the line's ASCII controls their pictures, and keeps the labels aligned.
        let text = replace_chars(&file.text[self.shown], high_control_stand_in);
        Snippet::source(text).path(printable(name)).line_start(line as usize).annotations(annotations)
    }
}

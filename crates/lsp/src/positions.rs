//! Places as editors count them: physical lines, whatever `#line` says, and UTF-16 code units.

use serde::{Deserialize, Serialize};
use shadewright::source::{File, Sources, Span};

/// A place between two characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    /// Counts from 0.
    pub line: u32,
    /// The UTF-16 code units before it on its line.
    pub character: u32,
}

/// A stretch of one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Range {
    /// Where it starts.
    pub start: Position,
    /// Where what follows it starts.
    pub end: Position,
}

/// A stretch of some file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Location {
    /// The file.
    pub path: String,
    /// The stretch.
    pub range: Range,
}

/// A change to a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    /// What is replaced.
    pub location: Location,
    /// What replaces it.
    pub text: String,
}

impl Position {
    /// The place of an offset into a file.
    pub(crate) fn of(file: &File, offset: usize) -> Self {
        let offset = file.text.floor_char_boundary(offset);
        let line = file.line_index(offset as u32);
        let before = &file.text[file.line_starts()[line as usize] as usize..offset];
        Self { line, character: if before.is_ascii() { before.len() } else { before.encode_utf16().count() } as u32 }
    }

    /// Its offset into a file. A place past the end of its line, or of the file, is taken for that end.
    pub(crate) fn offset(self, file: &File) -> usize {
        let Some(&start) = file.line_starts().get(self.line as usize) else { return file.text.len() };
        let (line, mut units) = (file.text[start as usize..].split(['\n', '\r']).next().unwrap_or(""), 0);
        let past = line.char_indices().find(|&(_, character)| {
            units += character.len_utf16();
            units > self.character as usize
        });
        start as usize + past.map_or(line.len(), |(at, _)| at)
    }
}

impl Location {
    /// The place of a span, cut at the end of the file in which it starts.
    pub(crate) fn of(sources: &Sources, span: Span) -> Self {
        let file = &sources[sources.file_at(span.start)];
        let [start, end] =
            [span.start, span.end.max(span.start)].map(|at| Position::of(file, (at - file.start) as usize));
        Self { path: file.name.clone(), range: Range { start, end } }
    }
}

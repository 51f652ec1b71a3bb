//! The files of one compilation, and the way from a position back to a line and column.

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use crate::{Arena, Diagnostic, Span, define_id, limits};

/// Turns a file's bytes into text. A byte-order mark selects UTF-16; a stray byte becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text
}

/// The name of the pseudo-file that holds the caller's macros or constants.
pub const COMMAND_LINE: &str = "<command line>";

define_id! {
    /// A file of a [`Sources`]. Files are numbered as they are added.
    pub struct FileId;
}

/// One file's text, and where it lies among the positions of a [`Sources`].
#[derive(Clone, Debug)]
pub struct File {
    /// What messages call it.
    pub name: String,
    /// Shared, so that a preprocessor can read one file while it adds another.
    pub text: Arc<str>,
    /// The position of the first byte.
    pub start: u32,
    line_starts: OnceLock<Vec<u32>>,
    renumberings: Vec<Renumbering>,
}

/// From physical line `from` on, lines count from `line` and belong to `name`.
#[derive(Clone, Debug)]
struct Renumbering {
    from: u32,
    line: u32,
    name: Option<Arc<str>>,
}

/// A place as users know it: `#line` directives are applied, and lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file that holds the text, whatever `#line` calls it.
    pub file: FileId,
    /// The name to show.
    pub name: &'a str,
    /// The line to show.
    pub line: u32,
    /// The column, in characters.
    pub column: u32,
}

/// The files of one compilation. Each has a range of positions to itself, so a position alone tells its file.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Arena<FileId, File>,
    end: u32,
}

impl Sources {
    /// Adds a file, unless all files together would pass [`limits::SOURCE_BYTES`].
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> Result<FileId, Diagnostic> {
        let (start, text) = (self.end, text.into());
        // One position past the end belongs to the file too: errors at the end of input point there.
        let end = start as usize + text.len() + 1;
        limits::SOURCE_BYTES.check(end)?;
        self.end = end as u32;
        let line_starts = OnceLock::new();
        Ok(self.files.push(File { name: name.into(), text, start, line_starts, renumberings: Vec::new() }))
    }

    /// Every file, in the order in which they were added.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &File)> {
        self.files.iter()
    }

    /// The file that holds a position.
    pub fn file_at(&self, position: u32) -> FileId {
        FileId::at(self.files.values().partition_point(|file| file.start <= position).saturating_sub(1))
    }

    /// The text of a span, cut at the end of the file in which it starts.
    pub fn text(&self, span: Span) -> &str {
        let file = &self[self.file_at(span.start)];
        &file.text[file.offsets(span)]
    }

    /// Gives the line after the one that holds `position` a new number, and perhaps a new file name.
    /// Calls for one file must come in order of position.
    pub fn renumber(&mut self, position: u32, line: u32, name: Option<&str>) {
        let id = self.file_at(position);
        let file = &mut self.files[id];
        let from = file.line_index(position - file.start) + 1;
        let name = name.map(Arc::from).or_else(|| file.renumberings.last()?.name.clone());
        file.renumberings.push(Renumbering { from, line, name });
    }

    /// The file name and line of a position. Unlike [`Self::locate`], it does not scan the line.
    pub fn line_of(&self, position: u32) -> (&str, u32) {
        let file = &self[self.file_at(position)];
        let index = file.line_index(position - file.start);
        match file.renumberings[..file.renumberings.partition_point(|it| it.from <= index)].last() {
            Some(it) => (it.name.as_deref().unwrap_or(&file.name), it.line.wrapping_add(index - it.from)),
            None => (&file.name, index + 1),
        }
    }

    /// Like [`Self::line_of`], as if the file had no `#line` directives.
    pub fn physical_line_of(&self, position: u32) -> (&str, u32) {
        let file = &self[self.file_at(position)];
        (&file.name, file.line_index(position - file.start) + 1)
    }

    /// The physical line that holds a position.
    pub fn line_around(&self, position: u32) -> Span {
        let file = &self[self.file_at(position)];
        let range = file.line_range((position - file.start) as usize);
        Span::new(file.start + range.start as u32, file.start + range.end as u32)
    }

    /// The text of a line, without its indentation. Lines are counted as `#line` does, so all are searched.
    pub fn find_line(&self, name: &str, number: u32) -> Option<Span> {
        let mut starts = self.files().flat_map(|(_, file)| {
            let ends = file.text.match_indices(['\n', '\r']).map(|(offset, _)| offset as u32 + 1);
            std::iter::once(0).chain(ends).map(|offset| file.start + offset)
        });
        let line = self.line_around(starts.find(|&start| self.line_of(start) == (name, number))?);
        let text = self.text(line);
        let start = line.start + (text.len() - text.trim_start().len()) as u32;
        Some(Span::new(start, start + text.trim().len() as u32))
    }

    /// The file name, line and column of a position.
    pub fn locate(&self, position: u32) -> Location<'_> {
        let (id, (name, line)) = (self.file_at(position), self.line_of(position));
        let file = &self[id];
        let offset = file.offsets(Span::new(position, position)).start;
        let column = file.text[file.line_range(offset).start..offset].chars().count() as u32 + 1;
        Location { file: id, name, line, column }
    }
}

impl Index<FileId> for Sources {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}

impl File {
    /// The offset at which each line starts. A line ends with LF, CR LF or a lone CR.
    pub fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The physical line that holds an offset into this file, counting from 0.
    pub fn line_index(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32 - 1
    }

    /// The offsets of the line that holds `offset`, with its line break.
    pub(crate) fn line_range(&self, offset: usize) -> std::ops::Range<usize> {
        let (starts, index) = (self.line_starts(), self.line_index(offset as u32) as usize);
        starts[index] as usize..starts.get(index + 1).map_or(self.text.len(), |&next| next as usize)
    }

    /// A span as offsets into this file, moved onto character boundaries.
    pub(crate) fn offsets(&self, span: Span) -> std::ops::Range<usize> {
        let start = self.text.floor_char_boundary(span.start.saturating_sub(self.start) as usize);
        start..self.text.ceil_char_boundary(span.end.saturating_sub(self.start) as usize).max(start)
    }
}

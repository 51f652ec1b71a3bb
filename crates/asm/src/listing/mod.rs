//! Whole modules as text.

mod glslang;
mod glslang_names;
mod names;
mod nesting;
mod printer;
mod spirv;

use std::convert::Infallible;

use shadewright_spirv::{Module, ReadError};

pub use printer::Printer;

/// Whose form of listing to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// What spirv-dis prints, and the assembler reads.
    #[default]
    Spirv,
    /// What `glslang -H` prints. No other option applies to it.
    Glslang,
}

/// By default, what spirv-dis prints without flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct DisassembleOptions {
    /// Whose form of listing to print.
    pub style: Style,
    /// Leave out the opening comments, which give the version, the generator and the bound.
    pub no_header: bool,
    /// Start each line at the margin, rather than lining opcodes up.
    pub no_indent: bool,
    /// Numbers instead of friendly names.
    pub raw_ids: bool,
    /// Indent blocks by their depth in structured control flow.
    pub nested_indent: bool,
    /// Print blocks in the order of structured control flow, not the module's.
    pub reorder_blocks: bool,
    /// Comment each instruction with its byte offset.
    pub offsets: bool,
    /// Head each section, and comment each id with its decorations.
    pub comments: bool,
    /// Colour ids, numbers and strings with ANSI escapes.
    pub color: bool,
    /// Print what the grammar does not know as `OpUnknown`, instead of failing.
    pub unknown_opcodes: bool,
}

/// The listing of a module, which need not be valid. Bytes of strings that are not UTF-8 are replaced.
pub fn disassemble(words: &[u32], options: &DisassembleOptions) -> Result<String, ReadError> {
    disassemble_to_bytes(words, options).map(into_string)
}

/// As [`disassemble`], with the bytes of strings unchanged.
pub fn disassemble_to_bytes(words: &[u32], options: &DisassembleOptions) -> Result<Vec<u8>, ReadError> {
    let mut listing = Vec::with_capacity(words.len() * 12);
    let Ok(()) = disassemble_in_pieces(words, options, |piece| {
        listing.extend_from_slice(piece);
        Ok::<_, Infallible>(())
    })?;
    Ok(listing)
}

/// As [`disassemble_to_bytes`], handing the listing to `write` a few pages at a time, so that it is never in memory
/// whole. If the module is malformed, text before the fault may have been written. The inner error is the
/// first of `write`, which is not called again after it.
pub fn disassemble_in_pieces<E>(
    words: &[u32],
    options: &DisassembleOptions,
    mut write: impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<Result<(), E>, ReadError> {
    let (module, mut failure) = (Module::new(words)?, None);
    let mut write = |piece: &[u8]| {
        if failure.is_none() {
            failure = write(piece).err();
        }
    };
    let out = Lines { text: Vec::with_capacity(2 * PIECE_BYTES), write: &mut write };
    match options.style {
        Style::Spirv => spirv::list(&module, options, out),
        Style::Glslang => glslang::list(&module, out),
    }?;
    Ok(failure.map_or(Ok(()), Err))
}

/// Large enough to make system calls cheap, and small enough to touch few fresh pages.
const PIECE_BYTES: usize = 16 << 10;

/// The lines that have not been handed on yet.
struct Lines<'a> {
    text: Vec<u8>,
    write: &'a mut dyn FnMut(&[u8]),
}

impl Lines<'_> {
    #[inline(always)]
    fn end_line(&mut self) {
        self.text.push(b'\n');
        if self.text.len() >= PIECE_BYTES {
            // Whole pages are cheaper for a file to take.
            let whole = self.text.len() - self.text.len() % PIECE_BYTES;
            (self.write)(&self.text[..whole]);
            self.text.drain(..whole);
        }
    }

    fn finish(self) {
        (self.write)(&self.text);
    }
}

fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

#[inline(always)]
fn push_spaces(out: &mut Vec<u8>, count: usize) {
    out.resize(out.len() + count, b' ');
}

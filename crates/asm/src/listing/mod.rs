//! Whole modules as text.

mod glslang;
mod glslang_names;
mod names;
mod nesting;
mod printer;
mod spirv;

use shadewright_spirv::{Module, ReadError};

pub use printer::Printer;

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
    pub style: Style,
    pub no_header: bool,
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
    let module = Module::new(words)?;
    match options.style {
        Style::Spirv => spirv::listing(&module, options),
        Style::Glslang => glslang::listing(&module),
    }
}

fn into_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

#[inline]
fn push_spaces(out: &mut Vec<u8>, count: usize) {
    if count <= 16 { crate::number::push_prefix(out, &[b' '; 16], count) } else { out.resize(out.len() + count, b' ') }
}

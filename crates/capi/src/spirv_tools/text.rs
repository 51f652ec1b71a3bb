//! Assembling and disassembling.

use std::ffi::c_char;
use std::io::Write;

use shadewright::asm::{self, AssembleOptions, DisassembleOptions};

use super::environment::Context;
use super::results::{Binary, Diagnostic, Failure, Out, Position, Status, Text, context, given, report};
use super::validator::module;
use crate::boundary::counted;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinaryWithOptions(
    given_context: Option<&Context>,
    text: *const c_char,
    length: usize,
    options: u32,
    binary: Out<Binary>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    report(diagnostic, || {
        let options =
            AssembleOptions { target_env: Some(context(given_context)?.0), preserve_numeric_ids: options & 2 != 0 };
        if text.is_null() {
            return Err(Failure::new(Status::InvalidText, "the text is null"));
        }
        // SAFETY: the header asks for `length` bytes, which outlive this call.
        let (text, binary) = (unsafe { counted(text, length) }, given(binary)?);
        // Callers pass `sizeof` a string.
        let text = text.split('\0').next().unwrap_or_default();
        let words = asm::assemble(text, &options).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start as usize)).unwrap_or_default();
            let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1);
            let position = Position { line: before.matches('\n').count(), column, index: before.len() };
            Failure { position, ..Failure::new(Status::InvalidText, &error.message) }
        })?;
        binary.write(Binary::new(words));
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinary(
    context: Option<&Context>,
    text: *const c_char,
    length: usize,
    binary: Out<Binary>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    // SAFETY: the header asks the same of both functions.
    unsafe { spvTextToBinaryWithOptions(context, text, length, 0, binary, diagnostic) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryToText(
    given_context: Option<&Context>,
    words: *const u32,
    count: usize,
    options: u32,
    text: Out<Text>,
    diagnostic: Out<Diagnostic>,
) -> Status {
    report(diagnostic, || {
        context(given_context)?;
        // The bits of `spv_binary_to_text_options_t`.
        let has = |bit: u32| options >> bit & 1 == 1;
        let style = DisassembleOptions {
            color: has(2),
            no_indent: !has(3),
            offsets: has(4),
            no_header: has(5),
            raw_ids: !has(6),
            comments: has(7),
            nested_indent: has(8),
            reorder_blocks: has(9),
            unknown_opcodes: has(10),
            ..DisassembleOptions::default()
        };
        // SAFETY: the header asks for `count` words, which outlive this call.
        let listing = asm::disassemble(&unsafe { module(words, count) }?, &style);
        let listing = listing.map_err(|error| Failure::new(Status::InvalidBinary, error))?;
        if has(1) {
            _ = std::io::stdout().write_all(listing.as_bytes());
        } else {
            given(text)?.write(Text::new(&listing));
        }
        Ok(())
    })
}

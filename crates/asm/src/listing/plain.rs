//! A short cut for listings in spirv-dis's style without colour, comments or nesting.
//!
//! The result, the opcode and the ids that follow are copied as blocks of a fixed size, each over the end of the last.

use shadewright_spirv::{Instruction, Instructions, Op, Row};

use super::names::{BLOCK, Names};
use super::{Lines, Printer};

/// The room for those blocks.
const LINE: usize = 128;

/// Prints instructions up to the first that is unusual or malformed, and returns that.
#[inline(never)]
pub fn lines<'m>(
    instructions: &mut Instructions<'m>,
    printer: &Printer,
    indent: usize,
    out: &mut Lines,
) -> Option<Instruction<'m>> {
    instructions.find(|&instruction| {
        let start = out.text.len();
        let is_printed = line(instruction, printer, indent, &mut out.text).is_some();
        if is_printed {
            out.end_line()
        } else {
            out.text.truncate(start)
        }
        !is_printed
    })
}

#[inline(always)]
fn line(instruction: Instruction, printer: &Printer, indent: usize, out: &mut Vec<u8>) -> Option<()> {
    let (row, operands) = (instruction.op().row()?, instruction.words_from(1));
    let start = out.len();
    out.extend_from_slice(&[b' '; LINE]);
    let is_whole = row.takes_only_ids(operands.len());
    let ids = if is_whole { operands } else { &operands[..row.leading_ids().min(operands.len())] };
    let (length, left) = blocks(out.last_chunk_mut()?, ids, row, &printer.names, indent)?;
    out.truncate(start + length);
    if is_whole && left == 0 {
        return Some(());
    }
    let count = ids.len() - left;
    let printed = printer.push_operands(out, instruction, 1 + count, row.operands_after_ids(count));
    printed.ok().filter(|()| instruction.op() != Op::ExtInstImport)
}

/// Returns the length of the text, and how many of the last ids did not fit.
#[inline(always)]
fn blocks(line: &mut [u8; LINE], mut ids: &[u32], row: &Row, names: &Names, indent: usize) -> Option<(usize, usize)> {
    let (length, text) = row.padded_name();
    let opcode = (length, text.first_chunk().filter(|_| length <= BLOCK)?);
    let mut at = if row.has_result() {
        let ty = if row.has_result_type() { ids.split_off_first() } else { None };
        let name = names.block(*ids.split_off_first()?)?;
        let at = put(line, indent.saturating_sub(name.0 + "% = ".len()), b"%", name)?;
        let at = put(line, at, b" = ", opcode)?;
        if let Some(&ty) = ty { put(line, at, b" %", names.block(ty)?)? } else { at }
    } else {
        put(line, indent, b"", opcode)?
    };
    while let [id, rest @ ..] = ids
        && let Some(end) = names.block(*id).and_then(|name| put(line, at, b" %", name))
    {
        (at, ids) = (end, rest);
    }
    Some((at, ids.len()))
}

/// Writes `prefix` and the block at `at`, if there is room. Returns where the block's text ends.
#[inline(always)]
fn put(line: &mut [u8; LINE], at: usize, prefix: &[u8], (length, block): (usize, &[u8; BLOCK])) -> Option<usize> {
    let (first, second) = line.get_mut(at..at + prefix.len() + BLOCK)?.split_at_mut(prefix.len());
    first.copy_from_slice(prefix);
    second.copy_from_slice(block);
    Some(at + prefix.len() + length)
}

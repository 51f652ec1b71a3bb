//! A short cut through instructions that are spelt as a disassembler spells them, which are nearly all.
//!
//! A word here is whatever stands between blanks, measured sixteen bytes at a time. Its bytes need no other look, since
//! one that is found in a table, or reads as a number, has no quote, comment or bracket in it. Whatever else comes,
//! errors included, is left to the rest of the assembler.

use shadewright_source::limits;
use shadewright_spirv::{
    ExtInstSet, Instruction, NumberType, Op, OperandKind, OperandSpec, Pattern, Quantifier, Row, pack_string,
};
use wide::i8x16;

use super::key::Key;
use super::lexer::{skip_blanks, starts_opcode};
use super::{Assembler, Result, is_available, is_observed};
use crate::number;

#[derive(Clone, Copy)]
struct Word<'a> {
    bytes: &'a [u8],
    key: Key,
}

/// The word that follows `prefix` at `at`, and where the next starts. `None` if the word is not plain, if the text is
/// about to end, or if a `=` follows, unless the word `is_result`: then ` = ` must follow, and is skipped.
#[inline(always)]
fn word<'a>(text: &'a [u8], at: usize, prefix: &[u8], is_result: bool) -> Option<(Word<'a>, usize)> {
    let window = text.get(at..at + 40)?.strip_prefix(prefix)?;
    let (start, head) = (at + prefix.len(), load(window));
    let length = printable_count(head);
    if length == 16 {
        let end = long_word_end(text, start)?;
        let next = end + gap(text.get(end..end + 20)?, is_result).or_else(|| wide_gap(&text[end..], is_result))?;
        return Some((Word { bytes: &text[start..end], key: Key::NONE }, next));
    }
    let gap = gap(&window[length..], is_result).or_else(|| wide_gap(&text[start + length..], is_result))?;
    Some((Word { bytes: &window[..length], key: Key::of_start(head, length) }, start + length + gap))
}

/// The length of one space, or of a line end and its indentation, if something plain comes next.
#[inline(always)]
fn gap(text: &[u8], is_result: bool) -> Option<usize> {
    let spaces = |text| leading_count(load(text).simd_eq(i8x16::splat(b' ' as i8)));
    let length = match text {
        _ if is_result => return text.starts_with(b" = O").then_some(" = ".len()),
        [b' ', ..] => 1,
        [b'\n', rest @ ..] => 1 + spaces(rest),
        _ => return None,
    };
    let next = text[length];
    STARTS_PLAINLY[usize::from(next)].then_some(length)
}

#[inline(never)]
fn wide_gap(text: &[u8], is_result: bool) -> Option<usize> {
    let rest = skip_blanks(text);
    (!is_result && rest.len() < text.len() && !rest.starts_with(b"=")).then_some(text.len() - rest.len())
}

#[inline(never)]
fn long_word_end(text: &[u8], start: usize) -> Option<usize> {
    // The bound keeps the cost linear where a text has no blanks.
    text[start..].as_chunks::<16>().0.iter().take(LONGEST_WORD / 16).zip((start..).step_by(16)).find_map(
        |(chunk, at)| {
            let count = printable_count(load(chunk));
            (count < 16).then_some(at + count)
        },
    )
}

/// Not a blank, a comment or a `=`.
static STARTS_PLAINLY: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b'!');
    while byte.is_ascii() {
        table[byte as usize] = !matches!(byte, b';' | b'=');
        byte += 1;
    }
    table
};

const LONGEST_WORD: usize = 256;

#[inline(always)]
fn load(text: &[u8]) -> i8x16 {
    bytemuck::cast(*text.first_chunk::<16>().expect("the caller has sixteen bytes"))
}

/// How many of the first bytes are printable ASCII.
#[inline(always)]
fn printable_count(bytes: i8x16) -> usize {
    leading_count(bytes.simd_gt(i8x16::splat(b' ' as i8)))
}

/// How many of the first lanes are set.
#[inline(always)]
fn leading_count(lanes: i8x16) -> usize {
    (!(lanes.to_bitmask() as u16)).trailing_zeros() as usize
}

#[inline(always)]
fn starts_instruction(text: &[u8], at: usize) -> bool {
    starts_opcode(&text[at..]) || word(text, at, b"%", true).is_some()
}

impl<'a> Assembler<'a> {
    #[inline(never)]
    pub(super) fn plain_instructions(&mut self) -> Result {
        let (text, mut at) = (self.lexer.rest, 0);
        loop {
            let start = self.words.len();
            let Some((row, opcode, mut next)) = self.head(text, at) else {
                self.words.truncate(start);
                self.lexer.rest = &text[at..];
                return Ok(());
            };
            let mut count = usize::from(row.has_result_type()) + usize::from(row.has_result());
            let most = row.leading_ids();
            while count < most
                && let Some(after) = self.plain_id(text, next)
            {
                (next, count) = (after, count + 1);
            }
            // Unless pairs follow, a further id starts the next instruction, or is an error there.
            let is_whole = count == most
                && row.takes_only_ids(count)
                && !matches!(Op(row.value() as u16), Op::Phi | Op::Switch | Op::GroupMemberDecorate)
                && matches!(text.get(next..next + 2), Some([b'%', _] | b"Op"));
            at = if is_whole {
                self.words[start] |= (count as u32 + 1) << 16;
                next
            } else {
                self.start = start;
                self.tail(text, next, opcode, row)?
            };
        }
    }

    /// Writes the opcode, the result type and the result. Returns where the opcode starts, and where they end.
    #[inline(always)]
    fn head(&mut self, text: &'a [u8], at: usize) -> Option<(&'static Row, usize, usize)> {
        let Some((name, start)) = word(text, at, b"%", true) else {
            let (row, next) = self.plain_opcode(text, at).filter(|(row, _)| !row.has_result())?;
            return Some((row, at, next));
        };
        let (row, mut next) = self.plain_opcode(text, start).filter(|(row, _)| row.has_result())?;
        if row.has_result_type() {
            next = self.plain_id(text, next)?;
        }
        let id = self.ids.get(name.bytes, name.key)?;
        self.words.push(id);
        Some((row, start, next))
    }

    #[inline(always)]
    fn plain_opcode(&mut self, text: &'a [u8], at: usize) -> Option<(&'static Row, usize)> {
        let (name, next) = word(text, at, b"Op", false)?;
        let row = match self.opcodes.get(name.key) {
            Some(&row) => row?,
            None => self.find_opcode(&text[at..][.."Op".len() + name.bytes.len()], name.key)?,
        };
        self.words.push(row.value());
        Some((row, next))
    }

    #[inline(never)]
    fn find_opcode(&mut self, name: &[u8], key: Key) -> Option<&'static Row> {
        let row = Op::row_named(name)
            .filter(|row| !is_observed(row) && (row.is_unconditional() || is_available(row, self.env)));
        self.opcodes.set(key, row);
        row
    }

    #[inline(always)]
    fn plain_id(&mut self, text: &'a [u8], at: usize) -> Option<usize> {
        let (name, next) = word(text, at, b"%", false)?;
        let id = self.ids.get(name.bytes, name.key)?;
        self.words.push(id);
        Some(next)
    }

    /// Reads what follows the leading ids, and ends the instruction. Returns where the next one starts.
    #[inline(never)]
    fn tail(&mut self, text: &'a [u8], mut at: usize, opcode: usize, row: &Row) -> Result<usize> {
        let (mut specs, mut is_non_semantic) = (row.operands_after_ids(self.words.len() - self.start - 1), false);
        while let [spec, later @ ..] = specs {
            let mut next = if spec.quantifier == Quantifier::Any { specs } else { later };
            if spec.quantifier != Quantifier::One && starts_instruction(text, at) {
                specs = &[];
                break;
            }
            let read = match spec.kind {
                kind if kind.is_id() => self.plain_id(text, at),
                OperandKind::PairIdRefIdRef => self.plain_pair(text, at),
                OperandKind::LiteralExtInstInteger => self.plain_ext_inst(text, at).map(|(set, row, after)| {
                    (next, is_non_semantic) = (row.operands(), set.is_non_semantic());
                    after
                }),
                kind => self.plain_literal(text, at, kind, &mut next),
            };
            let Some(after) = read else { break };
            (at, specs) = (after, next);
        }
        let count = self.words.len() - self.start;
        if specs.is_empty()
            && (!is_non_semantic || starts_instruction(text, at))
            && count <= limits::INSTRUCTION_WORDS.most
        {
            self.words[self.start] |= (count as u32) << 16;
            return Ok(at);
        }
        self.lexer.rest = &text[at..];
        let pattern = if is_non_semantic { Pattern::non_semantic(specs) } else { Pattern::new(specs) };
        self.operands(self.lexer.word_at(&text[opcode..]), row, pattern, None)?;
        Ok(text.len() - self.lexer.rest.len())
    }

    #[inline(never)]
    fn plain_pair(&mut self, text: &'a [u8], at: usize) -> Option<usize> {
        let second = self.plain_id(text, at)?;
        self.plain_id(text, second).or_else(|| self.words.pop().and(None))
    }

    #[inline(never)]
    fn plain_ext_inst(&mut self, text: &[u8], at: usize) -> Option<(ExtInstSet, &'static Row, usize)> {
        let ((name, next), set) = (word(text, at, b"", false)?, self.decoder.set(*self.words.last()?)?);
        let row = set.instruction_named(name.bytes)?;
        self.words.push(row.value());
        Some((set, row, next))
    }

    /// An enumerant may change what is `expected` next.
    #[inline(always)]
    fn plain_literal(
        &mut self,
        text: &[u8],
        at: usize,
        kind: OperandKind,
        expected: &mut &'static [OperandSpec],
    ) -> Option<usize> {
        let (Word { bytes, key }, next) = word(text, at, b"", false)?;
        let number = |ty: NumberType| match key.number(bytes.len()) {
            Some(value) if ty.is_integer() && ty.width == 32 => Some(value),
            _ => number::parse(bytes, ty).filter(|_| ty.width <= 32).map(|bits| bits as u32),
        };
        let value = match kind {
            OperandKind::LiteralInteger => number(number::UINT)?,
            OperandKind::LiteralContextDependentNumber => {
                number(self.decoder.literal_type(Instruction::new(&self.words[self.start..]))?)?
            }
            OperandKind::LiteralString => {
                let contents = bytes.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
                let is_plain = contents.iter().all(|byte| !matches!(byte, b'"' | b'\\'));
                return is_plain.then(|| pack_string(contents, &mut self.words)).map(|()| next);
            }
            _ => {
                let row = match self.enumerants.get(key) {
                    Some(&Some((known, row))) if known == kind => row,
                    _ => kind.enumerant_named(bytes).inspect(|&row| self.enumerants.set(key, Some((kind, row))))?,
                };
                *expected = Pattern::after_enumerant(row, expected)?;
                row.value()
            }
        };
        self.words.push(value);
        Some(next)
    }
}

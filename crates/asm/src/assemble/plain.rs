//! A short cut through instructions that are spelt as a disassembler spells them, a line each, which are nearly all.
//!
//! Whatever else comes, errors included, is left to the rest of the assembler, which reads that instruction again.
//! Both number ids in the same order.

use shadewright_source::limits;
use shadewright_spirv::{Instruction, NumberType, Op, OperandKind, OperandSpec, Pattern, Quantifier, Row, pack_string};

use super::cursor::Cursor;
use super::word::Word;
use super::{Assembler, is_available, is_observed};
use crate::number;

/// The rows that words were last found to name, by their hashes. Asking is quicker than in the grammar's tables.
pub struct RecentRows {
    opcodes: [Option<&'static Row>; 256],
    enumerants: [Option<(OperandKind, &'static Row)>; 64],
}

impl Default for RecentRows {
    fn default() -> Self {
        RecentRows { opcodes: [None; _], enumerants: [None; _] }
    }
}

impl<'a> Assembler<'a> {
    #[inline(never)]
    pub(super) fn plain_instructions(&mut self) {
        let (mut rest, mut last) = (self.lexer.rest, None);
        loop {
            self.start = self.words.len();
            let Some(next) = self.plain_instruction(rest) else { break };
            (last, rest) = (Some((rest, self.start)), next);
        }
        self.lexer.rest = rest;
        // The last instruction may go on in another line.
        let mut ahead = self.lexer;
        if let Some(last) = last.filter(|_| ahead.operand().is_some()) {
            (self.lexer.rest, self.start) = last;
        }
        self.words.truncate(self.start);
    }

    /// Returns the text that follows.
    #[inline(always)]
    fn plain_instruction(&mut self, rest: &'a [u8]) -> Option<&'a [u8]> {
        let (row, mut at) = self.head(Cursor { rest, starts_line: true })?;
        while !at.starts_line && at.rest.starts_with(b"%") {
            at = self.plain_id(at)?;
        }
        let mut count = self.words.len() - self.start;
        if !(at.starts_line && row.takes_only_ids(count - 1)) {
            at.rest = self.tail(at.rest, at.starts_line, row)?;
            count = self.words.len() - self.start;
        }
        self.words[self.start] |= (count as u32) << 16;
        (count <= limits::INSTRUCTION_WORDS.most).then_some(at.rest)
    }

    /// Writes the opcode, the result type and the result.
    #[inline(always)]
    fn head(&mut self, at: Cursor<'a>) -> Option<(&'static Row, Cursor<'a>)> {
        let Some((name, at)) = at.result() else {
            return self.plain_opcode(at, b"Op").filter(|(row, _)| !row.has_result());
        };
        let (row, mut at) = self.plain_opcode(at, b"Op").filter(|(row, _)| row.has_result())?;
        if row.has_result_type() {
            at = self.plain_id(at)?;
        }
        let id = self.ids.get(name)?;
        self.words.push(id);
        Some((row, at))
    }

    #[inline(always)]
    fn plain_opcode(&mut self, at: Cursor<'a>, prefix: &[u8]) -> Option<(&'static Row, Cursor<'a>)> {
        let (name, next) = at.word(prefix)?;
        let place = name.hash() as usize % self.recent.opcodes.len();
        let row = match self.recent.opcodes[place] {
            Some(row) if is_named(row, "Op".len(), name) => row,
            _ => self.find_opcode(name.bytes, place)?,
        };
        self.words.push(row.value());
        Some((row, next))
    }

    #[inline(never)]
    fn find_opcode(&mut self, name: &[u8], place: usize) -> Option<&'static Row> {
        let row = Op::row_named(&[b"Op", name].concat())?;
        (!is_observed(row) && is_available(row, self.env)).then(|| *self.recent.opcodes[place].insert(row))
    }

    #[inline(always)]
    fn plain_id(&mut self, at: Cursor<'a>) -> Option<Cursor<'a>> {
        let (name, next) = at.word(b"%")?;
        let id = self.ids.get(name)?;
        self.words.push(id);
        Some(next)
    }

    /// Reads what follows the leading ids of an instruction. Returns the text after that.
    #[inline(never)]
    fn tail(&mut self, rest: &'a [u8], starts_line: bool, row: &Row) -> Option<&'a [u8]> {
        let (mut at, count) = (Cursor { rest, starts_line }, self.words.len() - self.start - 1);
        if count > row.leading_ids() {
            return (row.value() == Op::Phi.0.into() && count % 2 == 0).then_some(rest);
        }
        let mut specs = row.operands_after_ids(count);
        while let [spec, later @ ..] = specs
            && (spec.quantifier == Quantifier::One || !at.starts_line)
        {
            if spec.quantifier != Quantifier::Any {
                specs = later;
            }
            at = self.plain_operand(at, spec.kind, &mut specs)?;
        }
        Some(at.rest)
    }

    /// It may change what is `expected` next.
    #[inline(always)]
    fn plain_operand(
        &mut self,
        at: Cursor<'a>,
        kind: OperandKind,
        expected: &mut &'static [OperandSpec],
    ) -> Option<Cursor<'a>> {
        if kind.is_id() {
            return self.plain_id(at);
        }
        if kind == OperandKind::LiteralSpecConstantOpInteger {
            let (row, next) = self.plain_opcode(at, b"")?;
            *expected = row.operands().get(2..)?;
            return Op(row.value() as u16).is_spec_constant_operation().then_some(next);
        }
        let (word, next) = at.word(b"")?;
        let value = match kind {
            OperandKind::LiteralString => {
                pack_string(word.unquoted()?, &mut self.words);
                return Some(next);
            }
            OperandKind::LiteralInteger => plain_number(word, number::UINT)?,
            OperandKind::LiteralContextDependentNumber => {
                plain_number(word, self.decoder.literal_type(Instruction::new(&self.words[self.start..]))?)?
            }
            OperandKind::LiteralExtInstInteger => {
                let row = self.decoder.set(*self.words.last()?)?.instruction_named(word.bytes)?;
                *expected = row.operands();
                row.value()
            }
            _ => {
                let row = self.plain_enumerant(word, kind)?;
                *expected = Pattern::after_enumerant(row, expected)?;
                row.value()
            }
        };
        self.words.push(value);
        Some(next)
    }

    #[inline(always)]
    fn plain_enumerant(&mut self, name: Word, kind: OperandKind) -> Option<&'static Row> {
        let place = name.hash() as usize % self.recent.enumerants.len();
        match &mut self.recent.enumerants[place] {
            Some((known, row)) if *known == kind && is_named(row, 0, name) => Some(row),
            other => Some(other.insert((kind, kind.enumerant_named(name.bytes)?)).1),
        }
    }
}

/// Whether `word` is the name of `row`, less its first `skipped` bytes.
#[inline(always)]
fn is_named(row: &Row, skipped: usize, word: Word) -> bool {
    let (length, text) = row.padded_name();
    word.is(length.wrapping_sub(skipped), text.get(skipped..).unwrap_or_default())
}

/// A number of one word.
#[inline(always)]
fn plain_number(word: Word, ty: NumberType) -> Option<u32> {
    match word.number() {
        Some(value) if ty.is_integer() && ty.width == 32 => Some(value),
        _ => number::parse(word.bytes, ty).filter(|_| ty.width <= 32).map(|bits| bits as u32),
    }
}

//! The text of one instruction in spirv-dis's style.

use shadewright_spirv::{
    Category, Decoder, ExtInstSet, Id, Instruction, Module, Op, Operand, OperandKind, OperandSpec, ReadError,
    ReadErrorKind, Row, string_bytes,
};

use super::names::Names;
use crate::number::{FLOAT, push_decimal, push_number};

pub(super) const GREY: &[u8] = b"\x1b[1;30m";
pub(super) const BLUE: &[u8] = b"\x1b[34m";
pub(super) const RESET: &[u8] = b"\x1b[0m";
const RED: &[u8] = b"\x1b[31m";
const GREEN: &[u8] = b"\x1b[32m";
const YELLOW: &[u8] = b"\x1b[33m";

/// Prints single instructions of a module with friendly names, as a message quotes them.
pub struct Printer {
    pub(super) names: Names,
    pub(super) decoder: Decoder,
    color: bool,
}

impl Printer {
    /// Finds the names of the module's ids, which takes one pass over it.
    pub fn new(module: &Module) -> Self {
        Self::with(module, true, false)
    }

    pub(super) fn with(module: &Module, friendly_names: bool, color: bool) -> Self {
        let mut decoder = Decoder::new(module);
        let names = Names::new(module, &mut decoder, friendly_names);
        Printer { names, decoder, color }
    }

    /// The friendly name of `id`, with its `%`.
    pub fn name(&self, id: Id) -> String {
        let mut out = vec![b'%'];
        self.names.push(&mut out, id);
        super::into_string(out)
    }

    /// One line, without indentation. A malformed instruction is printed as far as it can be read.
    pub fn instruction(&self, instruction: Instruction) -> String {
        let mut out = instruction.result().map_or_else(String::new, |id| self.name(id) + " = ").into_bytes();
        if self.push_operation(&mut out, instruction).is_err() {
            out.extend(b" ...");
        }
        super::into_string(out)
    }

    #[inline]
    pub(super) fn paint(&self, out: &mut Vec<u8>, color: &[u8]) {
        if self.color {
            out.extend_from_slice(color);
        }
    }

    /// The opcode and every operand but the result.
    #[inline]
    pub(super) fn push_operation(&self, out: &mut Vec<u8>, instruction: Instruction) -> Result<(), ReadError> {
        let op = instruction.op();
        out.extend_from_slice(op.row().map_or("", Row::name).as_bytes());
        if op == Op::ExtInstImport
            && self.decoder.set(instruction.word(1)).is_none()
            && !self.decoder.is_non_semantic_set(instruction.word(1))
        {
            return Err(ReadError {
                offset: instruction.offset(),
                kind: ReadErrorKind::UnknownSet(instruction.string(2).into()),
            });
        }
        let unknown = || ReadError { offset: instruction.offset(), kind: ReadErrorKind::UnknownOpcode(op.into()) };
        self.push_operands(out, instruction, 1, op.row().ok_or_else(unknown)?.operands())
    }

    /// The operands from word `first` on, which `specs` describes, each after a space.
    #[inline(never)]
    pub(super) fn push_operands(
        &self,
        out: &mut Vec<u8>,
        instruction: Instruction,
        first: usize,
        specs: &'static [OperandSpec],
    ) -> Result<(), ReadError> {
        self.decoder.walk_from(
            instruction,
            first,
            specs,
            #[inline(always)]
            |operand| self.push_operand(out, instruction, operand),
        )
    }

    #[inline(always)]
    fn push_operand(&self, out: &mut Vec<u8>, instruction: Instruction, operand: Operand) {
        match operand.kind {
            OperandKind::IdResult => {}
            kind if kind.is_id() => self.push_id(out, instruction.word(operand.start)),
            _ => self.push_literal(out, instruction, operand),
        }
    }

    #[inline(always)]
    fn push_id(&self, out: &mut Vec<u8>, id: Id) {
        if !self.color {
            out.extend_from_slice(b" %");
            return self.names.push(out, id);
        }
        out.push(b' ');
        self.paint(out, YELLOW);
        out.push(b'%');
        self.names.push(out, id);
        self.paint(out, RESET);
    }

    #[inline(always)]
    fn push_literal(&self, out: &mut Vec<u8>, instruction: Instruction, operand: Operand) {
        let words = &instruction.words()[operand.start..][..operand.len];
        out.push(b' ');
        match operand.kind {
            OperandKind::LiteralString => {
                out.push(b'"');
                self.paint(out, GREEN);
                push_escaped(out, string_bytes(words));
                self.paint(out, RESET);
                out.push(b'"');
            }
            OperandKind::LiteralInteger | OperandKind::LiteralFloat | OperandKind::LiteralContextDependentNumber => {
                self.paint(out, RED);
                match operand.kind {
                    OperandKind::LiteralInteger => push_decimal(out, words[0]),
                    OperandKind::LiteralFloat => push_number(out, words, FLOAT),
                    _ => push_number(
                        out,
                        words,
                        self.decoder.literal_type(instruction).expect("the decoder measured it"),
                    ),
                }
                self.paint(out, RESET);
            }
            OperandKind::LiteralExtInstInteger => {
                self.paint(out, RED);
                // spirv-dis has no name for this one, and spirv-as would not read it.
                let set = self.decoder.set(instruction.word(3)).filter(|&set| set != ExtInstSet::DebugBreak);
                match set.and_then(|set| set.instruction(words[0])) {
                    Some(row) => push_name(out, row),
                    None => push_decimal(out, words[0]),
                }
            }
            OperandKind::LiteralSpecConstantOpInteger => {
                self.paint(out, RED);
                out.extend_from_slice(&Op(words[0] as u16).name().as_bytes()["Op".len()..]);
            }
            kind if kind.category() == Category::ValueEnum => push_enumerant(out, kind.enumerant(words[0])),
            kind => {
                for (index, row) in kind.enumerants_in(words[0]).enumerate() {
                    if index > 0 {
                        out.push(b'|');
                    }
                    push_enumerant(out, row);
                }
            }
        }
        self.paint(out, RESET);
    }
}

#[inline(always)]
fn push_name(out: &mut Vec<u8>, row: &Row) {
    out.extend_from_slice(row.name().as_bytes());
}

#[inline(always)]
fn push_enumerant(out: &mut Vec<u8>, row: Option<&Row>) {
    match row {
        Some(row) => push_name(out, row),
        None => out.extend_from_slice(b"None"),
    }
}

fn push_escaped(out: &mut Vec<u8>, text: &[u8]) {
    let is_special = |byte: &u8| matches!(byte, b'"' | b'\\');
    let mut rest = text;
    while let Some(special) = rest.iter().position(is_special) {
        out.extend_from_slice(&rest[..special]);
        out.extend([b'\\', rest[special]]);
        rest = &rest[special + 1..];
    }
    out.extend_from_slice(rest);
}

//! The assembler: one pass over the text, led by the grammar.
//!
//! An opcode's row gives a [`Pattern`] of the kinds of operand to expect, and each word of the text is encoded as the
//! next kind. Nothing is checked beyond what encoding needs, so that invalid modules can be written for tests.

mod errors;
mod ids;
mod lexer;
mod operand;

use shadewright_eval::Scalar;
use shadewright_source::{Diagnostic, limits};
use shadewright_spirv::{
    Decoder, FPEncoding, Instruction, MAGIC, Op, OperandKind, Pattern, Quantifier, Row, TargetEnv, Version,
};

use crate::number;
use ids::Ids;
use lexer::{Lexer, Token};

/// How to assemble. By default, as spirv-as does without flags.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssembleOptions {
    /// Decides the header's version, and which opcodes exist. Without one, the version is that of
    /// a `; Version: 1.3` line among the comments that open the text, or else the latest.
    pub target_env: Option<TargetEnv>,
    /// `%7` is id 7, and named ids fill the gaps. Otherwise all ids are numbered as they appear.
    pub preserve_numeric_ids: bool,
}

/// Assembles a listing. It is not validated: any module that can be encoded can be written.
///
/// An error's span counts bytes of `text`, as for the first file of a `Sources`.
pub fn assemble(text: &str, options: &AssembleOptions) -> Result<Vec<u32>> {
    limits::SOURCE_BYTES.check(text.len())?;
    let env =
        options.target_env.unwrap_or_else(|| TargetEnv::universal(stated_version(text).unwrap_or(Version::LATEST)));
    let mut assembler = Assembler {
        words: Vec::with_capacity(text.len() / 9),
        lexer: Lexer::new(text),
        ids: Ids::new(text, options.preserve_numeric_ids),
        decoder: Decoder::growing_to(text.len() / 16),
        start: 0,
        env,
    };
    assembler.words.extend([MAGIC, env.spirv_version().word(), 0, 0, 0]);
    while !assembler.lexer.is_done() {
        assembler.instruction()?;
    }
    assembler.words[3] = assembler.ids.bound();
    Ok(assembler.words)
}

/// The version that the comments at the top of a listing give.
fn stated_version(text: &str) -> Option<Version> {
    let mut comments =
        text.split(['\n', '\r']).map(str::trim).take_while(|line| line.is_empty() || line.starts_with(';'));
    comments.find_map(|line| {
        Version::parse(line.strip_prefix("; Version: ")?.split(|c: char| c != '.' && !c.is_ascii_digit()).next()?)
    })
}

/// An opcode that an extension or a capability can enable is available in every version.
fn is_available(row: &Row, env: TargetEnv) -> bool {
    let version = env.spirv_version();
    let in_version = row.first_version().is_some_and(|first| first <= version)
        && row.last_version().is_none_or(|last| version <= last);
    in_version || !row.extensions().is_empty() || !row.capabilities().is_empty()
}

/// Whether later literals depend on the instruction.
fn is_observed(row: &Row) -> bool {
    matches!(Op(row.value() as u16), Op::TypeInt | Op::TypeFloat | Op::ExtInstImport)
}

type Result<T = ()> = std::result::Result<T, Diagnostic>;

struct Assembler<'a> {
    lexer: Lexer<'a>,
    ids: Ids<'a>,
    decoder: Decoder,
    words: Vec<u32>,
    /// Where the current instruction starts in `words`.
    start: usize,
    env: TargetEnv,
}

impl<'a> Assembler<'a> {
    fn instruction(&mut self) -> Result {
        self.start = self.words.len();
        let result = self.lexer.is_at_result().then(|| self.lexer.result());
        if !self.lexer.is_at_opcode() {
            return self.raw_instruction(result.is_some());
        }
        let opcode = self.lexer.advance();
        if opcode.bytes == b"OpUnknown" && result.is_none() {
            return self.unknown_instruction();
        }
        let row = Op::row_named(opcode.bytes).ok_or_else(|| errors::unknown_opcode(opcode))?;
        match (row.has_result(), result) {
            _ if !row.is_unconditional() && !is_available(row, self.env) => {
                return Err(errors::unavailable(opcode, self.env));
            }
            (true, None) => return Err(errors::at(opcode, "result", "has a result, so `%name =` must come before it")),
            (false, Some(_)) => return Err(errors::at(opcode, "result", "has no result to name")),
            _ => {}
        }
        self.words.push(row.value());
        self.operands(opcode, row, result)?;
        if is_observed(row) { self.observe(opcode, result.unwrap_or(opcode)) } else { Ok(()) }
    }

    fn expect(&mut self, text: &str) -> Result {
        let token = self.lexer.advance();
        if token.text() == text { Ok(()) } else { Err(errors::expected(&format!("`{text}`"), token)) }
    }

    /// Reads the operands, and ends the instruction.
    fn operands(&mut self, opcode: Token, row: &Row, mut result: Option<Token<'a>>) -> Result {
        // The ids that nearly every instruction starts with cannot change what is expected, so need no pattern.
        let mut specs = row.operands();
        while let [spec, rest @ ..] = specs
            && spec.kind.is_id()
            && spec.quantifier == Quantifier::One
            && let Some(token) = result.take_if(|_| spec.kind == OperandKind::IdResult).or_else(|| self.lexer.id())
        {
            self.id(token)?;
            specs = rest;
        }
        let mut pattern = Pattern::new(specs);
        while let Some((kind, optional)) = pattern.advance() {
            match result.take_if(|_| kind == OperandKind::IdResult).or_else(|| self.lexer.operand()) {
                None if optional => break,
                None => return Err(errors::missing_operand(opcode, row, kind)),
                Some(raw) if raw.bytes[0] == b'!' => {
                    // After a raw word the grammar no longer applies, but the result keeps its place.
                    self.raw_operand(raw)?;
                    result.map_or(Ok(()), |result| self.id(result))?;
                    self.raw_operands()?;
                    break;
                }
                Some(token) if kind.is_id() => self.id(token)?,
                Some(token) => self.literal(token, kind, &mut pattern)?,
            }
        }
        let count = self.words.len() - self.start;
        limits::INSTRUCTION_WORDS.check(count).map_err(|error| error.at(opcode.span()))?;
        self.words[self.start] |= (count as u32) << 16;
        Ok(())
    }

    /// `!WORD OPERANDS`, which is all that may stand where no opcode does.
    #[cold]
    fn raw_instruction(&mut self, has_result: bool) -> Result {
        let first = self.lexer.advance();
        match first.bytes {
            _ if has_result => Err(errors::expected("an opcode", first)),
            [b'%', ..] => {
                Err(errors::at(first, "syntax", "is one operand too many, or lacks the `=` that starts an instruction"))
            }
            [b'!', ..] => self.raw_operand(first).and_then(|()| self.raw_operands()),
            _ => Err(errors::expected("an opcode or `%name =` to start an instruction", first)),
        }
    }

    /// `OpUnknown(OPCODE, WORD_COUNT) OPERANDS`
    #[cold]
    fn unknown_instruction(&mut self) -> Result {
        let mut halves = [0; 2];
        for (half, opener) in halves.iter_mut().zip(["(", ","]) {
            self.expect(opener)?;
            let token = self.lexer.advance();
            let value = number::parse(token.bytes, number::UINT).and_then(|value| u16::try_from(value).ok());
            *half = value
                .filter(|&value| value > 0 || opener == "(")
                .ok_or_else(|| errors::expected("a 16-bit number", token))?;
        }
        self.expect(")")?;
        let count = usize::from(halves[1]);
        self.words.push(Op(halves[0]).word(count));
        while self.words.len() - self.start < count {
            let Some(token) = self.lexer.operand() else {
                return Err(errors::expected("another operand of `OpUnknown`", self.lexer.advance()));
            };
            self.raw_operand(token)?;
        }
        Ok(())
    }

    /// Remembers a type or an import.
    #[cold]
    fn observe(&mut self, opcode: Token, name: Token) -> Result {
        let instruction = Instruction::new(&self.words[self.start..]);
        let id = instruction.word(1);
        match instruction.op() {
            Op::ExtInstImport if self.decoder.set(id).is_some() || self.decoder.is_non_semantic_set(id) => {
                return Err(errors::at(name, "redefinition", "already names an imported set"));
            }
            Op::TypeFloat => {
                if let Some(encoding) = instruction.get(3).map(FPEncoding)
                    && encoding.row().is_some()
                    && Scalar::float(instruction.word(2), Some(encoding)).is_none()
                {
                    return Err(errors::at(name, "float-width", &format!("does not have the width of {encoding}")));
                }
            }
            _ => {}
        }
        self.decoder
            .observe(instruction)
            .map_err(|error| Diagnostic::error("unknown-set", error.kind.to_string()).at(opcode.span()))
    }
}

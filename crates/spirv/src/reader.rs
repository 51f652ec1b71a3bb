//! Borrows a module's words as a header and a sequence of instructions.

use std::borrow::Cow;

use crate::{Id, Op, OperandKind, Version, unpack_string};

/// The first word of every module.
pub const MAGIC: u32 = 0x0723_0203;
/// The words before the first instruction: the magic number, version, generator, bound and schema.
pub const HEADER_WORDS: usize = 5;

/// Why words are not a module, or an instruction cannot be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} (at word {offset})")]
pub struct ReadError {
    /// The index of the word at which the fault was found.
    pub offset: usize,
    /// What is wrong.
    pub kind: ReadErrorKind,
}

/// The ways in which a module can be unreadable. Each variant's message says what it means.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ReadErrorKind {
    #[error("the file is {0} bytes long, but SPIR-V is a whole number of 4-byte words")]
    PartialWord(usize),
    #[error("the module is shorter than the five words of a SPIR-V header")]
    NoHeader,
    #[error("not a SPIR-V module: it starts with {0:#010x}, not the magic number 0x07230203")]
    Magic(u32),
    #[error("an instruction has a word count of zero")]
    ZeroWordCount,
    #[error("the module ends in the middle of {0}")]
    Truncated(Op),
    #[error("unknown opcode {0}")]
    UnknownOpcode(u32),
    #[error("{0} lacks an operand of kind {1:?}")]
    MissingOperand(Op, OperandKind),
    #[error("{0} has more words than its operands take")]
    ExtraWords(Op),
    #[error("{0} has a string with no terminating zero")]
    UnterminatedString(Op),
    #[error("{1} is not a valid {0:?}")]
    UnknownEnumerant(OperandKind, u32),
    #[error("{0} uses 0 as an id")]
    ZeroId(Op),
    #[error("%{0} is not an imported instruction set")]
    NotASet(Id),
    #[error("unknown extended instruction set \"{0}\"")]
    UnknownSet(String),
    #[error("the extended instruction set has no instruction {0}")]
    UnknownExtInst(u32),
    #[error("a literal takes its type from id {0}, which is not a suitable number declared earlier")]
    UntypedLiteral(Id),
}

/// The words of a file of either byte order.
pub fn words_from_bytes(bytes: &[u8]) -> Result<Cow<'_, [u32]>, ReadError> {
    let (chunks, rest) = bytes.as_chunks::<4>();
    if !rest.is_empty() {
        return Err(ReadError { offset: chunks.len(), kind: ReadErrorKind::PartialWord(bytes.len()) });
    }
    if bytes.starts_with(&MAGIC.to_be_bytes()) {
        return Ok(chunks.iter().copied().map(u32::from_be_bytes).collect());
    }
    let copy = |_| chunks.iter().copied().map(u32::from_le_bytes).collect();
    Ok(bytemuck::try_cast_slice(bytes).map_or_else(copy, Cow::Borrowed))
}

/// Words that have a SPIR-V header and divide into whole instructions.
#[derive(Clone, Copy, Debug)]
pub struct Module<'a> {
    words: &'a [u32],
}

impl<'a> Module<'a> {
    /// Checks the header and the instructions' lengths, and nothing else.
    pub fn new(words: &'a [u32]) -> Result<Self, ReadError> {
        let fail = |offset, kind| Err(ReadError { offset, kind });
        match words.first() {
            Some(&first) if first != MAGIC => return fail(0, ReadErrorKind::Magic(first)),
            _ if words.len() < HEADER_WORDS => return fail(0, ReadErrorKind::NoHeader),
            _ => {}
        }
        let mut offset = HEADER_WORDS;
        while let Some(&word) = words.get(offset) {
            match (word >> 16) as usize {
                0 => return fail(offset, ReadErrorKind::ZeroWordCount),
                count if count > words.len() - offset => {
                    return fail(offset, ReadErrorKind::Truncated(Op(word as u16)));
                }
                count => offset += count,
            }
        }
        Ok(Module { words })
    }

    /// All of the module, the header included.
    #[inline]
    pub fn words(&self) -> &'a [u32] {
        self.words
    }

    /// The version of SPIR-V that the header states.
    pub fn version(&self) -> Version {
        Version::from_word(self.words[1])
    }

    /// The header's word for the tool that made it: its registered number, then its own version.
    pub fn generator(&self) -> u32 {
        self.words[2]
    }

    /// The header's claim that all ids are below this. Do not allocate by it: see [`crate::IdMap`].
    #[inline]
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    /// The header's last word, which is reserved.
    pub fn schema(&self) -> u32 {
        self.words[4]
    }

    /// Every instruction, in order.
    pub fn instructions(&self) -> Instructions<'a> {
        self.instructions_from(HEADER_WORDS)
    }

    /// The instructions from the one at `offset`, which must be an [`Instruction::offset`], to the end.
    #[inline]
    pub fn instructions_from(&self, offset: usize) -> Instructions<'a> {
        Instructions { rest: &self.words[offset..], offset }
    }

    /// The instruction at `offset`, which must be an [`Instruction::offset`].
    #[inline]
    pub fn instruction_at(&self, offset: usize) -> Instruction<'a> {
        let first = self.words[offset];
        Instruction { words: &self.words[offset..offset + (first >> 16) as usize], offset, op: Op(first as u16) }
    }
}

/// An iterator over a module's instructions.
#[derive(Clone)]
pub struct Instructions<'a> {
    rest: &'a [u32],
    offset: usize,
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instruction<'a>> {
        let first = *self.rest.first()?;
        let (words, rest) = self.rest.split_at_checked((first >> 16) as usize)?;
        let instruction = Instruction { words, offset: self.offset, op: Op(first as u16) };
        (self.rest, self.offset) = (rest, self.offset + words.len());
        Some(instruction)
    }
}

/// One instruction. Words are numbered as in the specification: word 0 holds the opcode.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    words: &'a [u32],
    offset: usize,
    op: Op,
}

impl<'a> Instruction<'a> {
    /// An instruction that stands outside any module.
    #[inline]
    pub const fn new(words: &'a [u32]) -> Self {
        Instruction { words, offset: 0, op: if let [first, ..] = words { Op(*first as u16) } else { Op::Nop } }
    }

    /// Gives this instruction to `visit`, which must be inlined.
    ///
    /// Half of a real module has one of the opcodes and lengths below. For each of those the compiler makes a copy of
    /// `visit` in which they are constants, so that one jump answers all of its questions to the grammar. More copies
    /// save instructions, but a short-lived process loses as much in fetching them.
    #[inline(always)]
    pub fn specialised<T>(self, visit: impl FnOnce(Self) -> T) -> T {
        macro_rules! among {
            ($($op:ident $length:pat,)*) => {
                match (self.op, self.words.len()) {
                    $((Op::$op, $length) => visit(Instruction { op: Op::$op, ..self }),)*
                    _ => visit(self),
                }
            };
        }
        among! { Load 4, Store 3, AccessChain 5.., Variable 4, Constant 4, Label 2, Branch 2, }
    }

    /// The opcode.
    #[inline]
    pub fn op(self) -> Op {
        self.op
    }

    /// The index of word 0 in the module.
    #[inline]
    pub fn offset(self) -> usize {
        self.offset
    }

    /// All of its words, from word 0.
    #[inline]
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// Word `index`, or zero (which is no id) if the instruction is too short.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        self.get(index).unwrap_or(0)
    }

    /// Word `index`, if the instruction is that long.
    #[inline]
    pub fn get(self, index: usize) -> Option<u32> {
        self.words.get(index).copied()
    }

    /// The words from `index` on; empty if the instruction is too short.
    #[inline]
    pub fn words_from(self, index: usize) -> &'a [u32] {
        self.words.get(index..).unwrap_or(&[])
    }

    /// The string that starts at word `index`.
    pub fn string(self, index: usize) -> Cow<'a, str> {
        unpack_string(self.words_from(index))
    }

    /// The type of the result, if the opcode has one.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        self.get(1).filter(|_| self.op().has_result_type())
    }

    /// The id that the instruction defines, if the opcode defines one.
    #[inline]
    pub fn result(self) -> Option<Id> {
        let row = self.op().row().filter(|row| row.has_result())?;
        self.get(1 + usize::from(row.has_result_type()))
    }

    /// The words after the result type and the result.
    #[inline]
    pub fn operands(self) -> &'a [u32] {
        let skipped =
            self.op().row().map_or(0, |row| usize::from(row.has_result_type()) + usize::from(row.has_result()));
        self.words_from(1 + skipped)
    }
}

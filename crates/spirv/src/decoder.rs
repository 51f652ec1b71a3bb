//! Splits instructions into operands, telling ids from literals.

use crate::{
    Category, ExtInstSet, FPEncoding, HEADER_WORDS, Id, IdMap, Instruction, Module, Op, OperandKind, OperandSpec,
    Pattern, Quantifier, ReadError, ReadErrorKind, string_words,
};

/// How the bits of a literal are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// An integer that is never negative.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// A float in an IEEE 754 format.
    Float,
    /// A float whose format is not IEEE 754's.
    Encoded(FPEncoding),
}

/// The type of a literal whose width depends on its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberType {
    /// How its bits are read.
    pub kind: NumberKind,
    /// How many bits it has.
    pub width: u32,
}

impl NumberType {
    /// Whether it is an integer, of either signedness.
    #[inline]
    pub fn is_integer(self) -> bool {
        matches!(self.kind, NumberKind::Signed | NumberKind::Unsigned)
    }

    /// How many words a literal of this type takes.
    #[inline]
    pub fn word_count(self) -> usize {
        self.width.div_ceil(32) as usize
    }
}

/// The words `start..start + len` of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand {
    /// What the words mean.
    pub kind: OperandKind,
    /// The index of the first, where the opcode's word is 0.
    pub start: usize,
    /// How many there are.
    pub len: usize,
}

/// What an id means for the encoding of later instructions. Numbers index `Decoder::number_types`.
#[derive(Clone, Copy, Default)]
enum Meaning {
    #[default]
    Nothing,
    NumberType(u16),
    Number(u16),
    Set(ExtInstSet),
    UnknownNonSemanticSet,
}

/// Remembers what the encoding of operands depends on: number types and imported sets.
///
/// Give it a module's instructions in order, through [`Decoder::decode`] or [`Decoder::observe`].
#[derive(Clone, Default)]
pub struct Decoder {
    meanings: IdMap<Meaning>,
    number_types: Vec<NumberType>,
    /// How many words of instructions [`Decoder::observe_lazily`] has looked back over.
    caught_up: usize,
}

impl Decoder {
    /// A decoder for a module, which has observed nothing yet.
    pub fn new(module: &Module) -> Self {
        Decoder { meanings: IdMap::for_module(module), ..Decoder::default() }
    }

    /// A decoder for a module that is still being written, fastest for ids below `count`.
    pub fn growing_to(count: usize) -> Self {
        Decoder { meanings: IdMap::growing_to(count), ..Decoder::default() }
    }

    /// Calls `visit` for each operand, the result type and result included, then observes the instruction.
    #[inline]
    pub fn decode(&mut self, instruction: Instruction, visit: impl FnMut(Operand)) -> Result<(), ReadError> {
        self.walk(instruction, visit)?;
        self.observe(instruction)
    }

    /// Notes what the instruction defines, without looking at its other operands.
    #[inline(always)]
    pub fn observe(&mut self, instruction: Instruction) -> Result<(), ReadError> {
        match instruction.op() {
            Op::TypeInt | Op::TypeFloat => self.observe_number_type(instruction),
            Op::ExtInstImport => return self.observe_import(instruction),
            _ => self.observe_value(instruction),
        }
        Ok(())
    }

    /// As [`Decoder::observe`], but before the instruction is decoded, and cheaper: the types of values matter only
    /// to a switch, so they are not noted until one comes. `words` is the module at least as far as the instruction.
    #[inline(always)]
    pub fn observe_lazily(&mut self, instruction: Instruction, words: &[u32]) -> Result<(), ReadError> {
        match instruction.op() {
            Op::TypeInt | Op::TypeFloat => self.observe_number_type(instruction),
            Op::ExtInstImport => return self.observe_import(instruction),
            Op::Switch => self.catch_up(&words[..instruction.offset()]),
            _ => {}
        }
        Ok(())
    }

    /// Notes the types of the values in `words`, the start of a module, that have not been looked at yet.
    pub fn catch_up(&mut self, words: &[u32]) {
        let mut rest = &words[self.caught_up.max(HEADER_WORDS)..];
        while let Some((words, after)) =
            rest.first().and_then(|first| rest.split_at_checked((first >> 16).max(1) as usize))
        {
            self.observe_value(Instruction::new(words));
            rest = after;
        }
        self.caught_up = words.len();
    }

    #[inline(always)]
    fn observe_value(&mut self, instruction: Instruction) {
        if instruction.op().has_result_type()
            && let Meaning::NumberType(index) = self.meanings.get(instruction.word(1))
        {
            self.meanings.set(instruction.word(2), Meaning::Number(index));
        }
    }

    #[cold]
    fn observe_number_type(&mut self, instruction: Instruction) {
        let kind = match (instruction.op(), instruction.get(3)) {
            (Op::TypeInt, Some(0)) => NumberKind::Unsigned,
            (Op::TypeInt, _) => NumberKind::Signed,
            (_, Some(encoding)) => NumberKind::Encoded(FPEncoding(encoding)),
            (_, None) => NumberKind::Float,
        };
        if let Ok(index) = u16::try_from(self.number_types.len()) {
            self.number_types.push(NumberType { kind, width: instruction.word(2) });
            self.meanings.set(instruction.word(1), Meaning::NumberType(index));
        }
    }

    #[cold]
    fn observe_import(&mut self, instruction: Instruction) -> Result<(), ReadError> {
        let name = instruction.string(2);
        let meaning = match ExtInstSet::from_name(&name) {
            Some(set) => Meaning::Set(set),
            None if name.starts_with("NonSemantic.") => Meaning::UnknownNonSemanticSet,
            None => {
                return Err(ReadError { offset: instruction.offset(), kind: ReadErrorKind::UnknownSet(name.into()) });
            }
        };
        self.meanings.set(instruction.word(1), meaning);
        Ok(())
    }

    /// The set that `id` imports, if the grammar knows it.
    #[inline]
    pub fn set(&self, id: Id) -> Option<ExtInstSet> {
        if let Meaning::Set(set) = self.meanings.get(id) { Some(set) } else { None }
    }

    /// Whether `id` imports a `NonSemantic.` set, known or not.
    pub fn is_non_semantic_set(&self, id: Id) -> bool {
        matches!(self.meanings.get(id), Meaning::UnknownNonSemanticSet)
            || self.set(id).is_some_and(|set| set.is_non_semantic())
    }

    /// The type of the context-dependent literals of `instruction`: a constant's value, or a switch's cases.
    #[inline]
    pub fn literal_type(&self, instruction: Instruction) -> Option<NumberType> {
        match (instruction.op(), self.meanings.get(instruction.word(1))) {
            (Op::Switch, Meaning::Number(index)) => {
                Some(self.number_types[usize::from(index)]).filter(|ty| ty.is_integer())
            }
            (op, Meaning::NumberType(index)) if op != Op::Switch => Some(self.number_types[usize::from(index)]),
            _ => None,
        }
    }

    /// The operands that follow instruction `number` of the set imported as `set`.
    pub fn ext_inst_pattern(&self, set: Id, number: u32) -> Result<Pattern, ReadErrorKind> {
        match self.set(set).map(|set| set.instruction(number)) {
            row if self.is_non_semantic_set(set) => {
                Ok(Pattern::non_semantic(row.flatten().map_or(&[], |row| row.operands())))
            }
            Some(Some(row)) => Ok(Pattern::new(row.operands())),
            Some(None) => Err(ReadErrorKind::UnknownExtInst(number)),
            None => Err(ReadErrorKind::NotASet(set)),
        }
    }

    /// Calls `visit` for each operand of an instruction whose context has been observed.
    #[inline]
    pub fn walk(&self, instruction: Instruction, visit: impl FnMut(Operand)) -> Result<(), ReadError> {
        let unknown =
            || ReadError { offset: instruction.offset(), kind: ReadErrorKind::UnknownOpcode(instruction.op().into()) };
        self.walk_from(instruction, 1, instruction.op().row().ok_or_else(unknown)?.operands(), visit)
    }

    /// As [`Decoder::walk`], from word `start` on, where the grammar expects `specs`.
    #[inline(always)]
    pub fn walk_from(
        &self,
        instruction: Instruction,
        mut start: usize,
        mut specs: &'static [OperandSpec],
        mut visit: impl FnMut(Operand),
    ) -> Result<(), ReadError> {
        // Most operands follow one list, and need no pattern.
        while let Some(&word) = instruction.words().get(start)
            && let [spec, rest @ ..] = specs
        {
            let (kind, mut next) = (spec.kind, if spec.quantifier == Quantifier::Any { specs } else { rest });
            let len = match kind {
                _ if kind.is_id() => (word != 0).then_some(1),
                OperandKind::LiteralInteger => Some(1),
                OperandKind::LiteralString => string_words(instruction.words_from(start)),
                OperandKind::LiteralContextDependentNumber => self.number_length(instruction, start).ok(),
                _ => kind.enumerant(word).and_then(|row| Pattern::after_enumerant(row, next)).map(|specs| {
                    next = specs;
                    1
                }),
            };
            let Some(len) = len else { break };
            visit(Operand { kind, start, len });
            (start, specs) = (start + len, next);
        }
        if start == instruction.words().len() && specs.first().is_none_or(|spec| spec.quantifier != Quantifier::One) {
            return Ok(());
        }
        self.follow(instruction, start, Pattern::new(specs), visit)
    }

    #[inline(never)]
    fn follow(
        &self,
        instruction: Instruction,
        mut start: usize,
        mut pattern: Pattern,
        mut visit: impl FnMut(Operand),
    ) -> Result<(), ReadError> {
        let fail = |kind| ReadError { offset: instruction.offset(), kind };
        let (op, words) = (instruction.op(), instruction.words());
        while start < words.len() {
            let (kind, _) = pattern.advance().ok_or_else(|| fail(ReadErrorKind::ExtraWords(op)))?;
            let len = match kind.is_id() {
                true if words[start] == 0 => return Err(fail(ReadErrorKind::ZeroId(op))),
                true => 1,
                false => self.measure(instruction, kind, start, &mut pattern).map_err(fail)?,
            };
            visit(Operand { kind, start, len });
            start += len;
        }
        match pattern.advance() {
            Some((kind, false)) => Err(fail(ReadErrorKind::MissingOperand(op, kind))),
            _ => Ok(()),
        }
    }

    /// The length of the literal or enumerant at word `start`, which may change what `pattern` expects.
    #[inline(always)]
    fn measure(
        &self,
        instruction: Instruction,
        kind: OperandKind,
        start: usize,
        pattern: &mut Pattern,
    ) -> Result<usize, ReadErrorKind> {
        let (op, rest) = (instruction.op(), instruction.words_from(start));
        match kind {
            OperandKind::LiteralString => return string_words(rest).ok_or(ReadErrorKind::UnterminatedString(op)),
            OperandKind::LiteralContextDependentNumber => return self.number_length(instruction, start),
            OperandKind::LiteralExtInstInteger => *pattern = self.ext_inst_pattern(instruction.word(3), rest[0])?,
            OperandKind::LiteralSpecConstantOpInteger => {
                let row = u16::try_from(rest[0]).ok().and_then(|op| Op(op).row());
                *pattern = Pattern::embedded(row.ok_or(ReadErrorKind::UnknownOpcode(rest[0]))?);
            }
            _ if kind.category() == Category::Literal || pattern.expect_parameters(kind, rest[0]) => {}
            _ => return Err(ReadErrorKind::UnknownEnumerant(kind, rest[0])),
        }
        Ok(1)
    }

    #[inline(always)]
    fn number_length(&self, instruction: Instruction, start: usize) -> Result<usize, ReadErrorKind> {
        let Some(ty) = self.literal_type(instruction) else {
            return Err(ReadErrorKind::UntypedLiteral(instruction.word(1)));
        };
        if (1..=instruction.words_from(start).len()).contains(&ty.word_count()) {
            return Ok(ty.word_count());
        }
        Err(ReadErrorKind::MissingOperand(instruction.op(), OperandKind::LiteralContextDependentNumber))
    }
}

//! One instruction.

use shadewright_spirv::Op;

use crate::TypeId;

bitflags::bitflags! {
    /// What an instruction's decorations mean to a pass.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u16 {
        /// `NoContraction`, which GLSL calls `precise`.
        const NO_CONTRACTION = 1;
        /// `RelaxedPrecision`, which GLSL calls `mediump`.
        const RELAXED_PRECISION = 1 << 1;
        /// `NonUniform`: invocations may differ in the descriptor that this selects.
        const NON_UNIFORM = 1 << 2;
        /// Has a decoration other than the three above, which is among its annotations.
        const DECORATED = 1 << 3;
        /// It, or one of its members, is `Volatile` or `Coherent`.
        const SHARED = 1 << 4;
    }
}

/// An instruction. Its operands, which are the words after the result, are in the module's pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    pub(crate) len: u16,
    /// The type of its result, or `NONE`.
    pub ty: TypeId,
    pub(crate) start: u32,
    /// Bit `i` is set if operand `i` is not an id. The last bit also stands for all later operands.
    pub(crate) literals: u16,
    /// A summary of its decorations.
    pub marks: Marks,
    /// An index into the module's [places](crate::Module::places); zero is nowhere.
    pub place: u32,
    /// The first of a list of the module's annotations; zero is none. Lists are shared between copies.
    pub(crate) annotations: u32,
}

/// The opcode of a value that was replaced. `start` holds its replacement.
pub(crate) const REPLACED: Op = Op(u16::MAX);

impl Inst {
    /// Whether the operand at this position is an id, and not a literal or an enumerant.
    #[inline]
    pub fn is_id(&self, operand: usize) -> bool {
        self.literals >> operand.min(15) & 1 == 0
    }

    /// How many words its operands have.
    #[inline]
    pub fn operand_count(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

const _: () = assert!(size_of::<Inst>() == 24);

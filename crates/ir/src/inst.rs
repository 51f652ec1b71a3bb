//! One instruction.

use shadewright_spirv::{Id, Op};

bitflags::bitflags! {
    /// What an instruction's decorations mean to a pass.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Marks: u16 {
        const NO_CONTRACTION = 1;
        const RELAXED_PRECISION = 1 << 1;
        const NON_UNIFORM = 1 << 2;
        /// Has a decoration other than the three above, which is among its annotations.
        const DECORATED = 1 << 3;
        /// It, or one of its members, is `Volatile` or `Coherent`.
        const SHARED = 1 << 4;
    }
}

/// Where in the source an instruction came from: the instructions in force there, or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// An `OpLine`.
    pub line: Id,
    /// A `DebugLine`.
    pub debug_line: Id,
    /// A `DebugScope`.
    pub scope: Id,
}

/// An instruction. Its operands, which are the words after the result, are in the module's pool.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inst {
    pub op: Op,
    pub(crate) len: u16,
    /// The result type, or zero.
    pub ty: Id,
    pub(crate) start: u32,
    /// Bit `i` is set if operand `i` is not an id. The last bit also stands for all later operands.
    pub(crate) literals: u16,
    pub marks: Marks,
    /// An index into the module's places; zero is nowhere.
    pub place: u32,
    /// The first of a list of the module's annotations; zero is none. Lists are shared between copies.
    pub(crate) annotations: u32,
}

/// The opcode of a value that was replaced. `start` holds its replacement.
pub(crate) const REPLACED: Op = Op(u16::MAX);

impl Inst {
    #[inline]
    pub fn is_id(&self, operand: usize) -> bool {
        self.literals >> operand.min(15) & 1 == 0
    }

    #[inline]
    pub(crate) fn range(&self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.len)
    }
}

/// [`Inst::literals`] for the instructions that passes create.
pub(crate) fn literals(op: Op) -> u16 {
    match op {
        Op::Constant | Op::SpecConstant | Op::TypeInt | Op::TypeFloat | Op::Capability | Op::Extension | Op::String => {
            !0
        }
        Op::CompositeExtract | Op::TypeVector | Op::Switch | Op::BranchConditional | Op::Load => !1,
        Op::CompositeInsert | Op::VectorShuffle | Op::Store => !3,
        Op::TypePointer | Op::Variable => 1,
        Op::ExtInst => 2,
        _ => 0,
    }
}

const _: () = assert!(size_of::<Inst>() == 24);

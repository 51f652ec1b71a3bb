//! What the first stage records of each id, instruction, block, function and entry point.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use shadewright_spirv::{Id, Instruction, Op};

use crate::stages::Stages;

/// In place of the index of a block or a function.
pub const NOWHERE: u32 = u32::MAX;

/// The definition of an id. That of an undefined id has offset 0 and `OpNop`.
#[derive(Clone, Copy, Default)]
pub struct Def {
    pub offset: u32,
    pub op: Op,
    pub role: Role,
    pub marks: Marks,
    /// In `Context::types`: the type that this is, or that this has.
    pub type_index: u32,
    /// The index in `Context::blocks` of the block that this is, or is in.
    pub block: u32,
}

bitflags::bitflags! {
    /// What about an id calls for a later look at the instructions that use it. Most have no mark, and are skipped.
    #[derive(Clone, Copy, Default)]
    pub struct Marks: u8 {
        /// Only some instructions may use it.
        const RESTRICTED = 1;
        const LOGICAL_POINTER = 1 << 1;
        const GLOBAL_VARIABLE = 1 << 2;
        /// It is a parameter, or is defined in a block that may not dominate its use.
        const DISTANT = 1 << 3;
        /// Of an instruction alone: its result is a logical pointer.
        const GIVES_POINTER = 1 << 4;
    }
}

/// What kind of thing an id is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// A label, a string, an import, a decoration group.
    #[default]
    Other,
    Type,
    Constant,
    Value,
    NonSemantic,
}

/// A basic block.
#[derive(Clone, Copy)]
pub struct Block {
    pub label: Id,
    /// Offsets of instructions; `merge` is 0 if there is none.
    pub merge: u32,
    pub terminator: u32,
}

/// A rule that only some execution models can satisfy.
pub struct Restriction {
    pub offset: usize,
    pub stages: Stages,
    pub vuid: &'static str,
    pub what: String,
}

/// A function, and what its instructions ask of the entry points that reach it.
pub struct Function {
    pub id: Id,
    /// Of `Context::records` and `Context::blocks`.
    pub records: Range<usize>,
    pub blocks: Range<usize>,
    pub callees: Vec<Id>,
    /// Module-scope variables, each with the offset of an instruction here that uses it.
    pub globals: Vec<(Id, u32)>,
    /// The stages that may still run it, and each restriction that narrowed them.
    pub stages: Cell<Stages>,
    pub restrictions: RefCell<Vec<Restriction>>,
    /// Offsets of instructions whose validity depends on execution modes.
    pub mode_dependent: RefCell<Vec<usize>>,
}

/// An `OpEntryPoint`.
pub struct EntryPoint<'a> {
    pub instruction: Instruction<'a>,
    pub stage: Stages,
    pub function: Id,
    pub name: &'a [u8],
    pub interface: &'a [Id],
}

/// What the entry points that name one function share.
pub struct EntryFunction<'a> {
    pub stages: Stages,
    /// In the order of their numbers, once the module is read.
    pub modes: Vec<Instruction<'a>>,
}

/// An instruction.
#[derive(Clone, Copy)]
pub struct Record {
    pub offset: u32,
    pub op: Op,
    /// Those of all the ids that it uses, and its own.
    pub marks: Marks,
}

//! A shader as the CPU runs it: a flat list of steps on rows.
//!
//! A row is one 32-bit word for each invocation of a batch. Composites are taken apart and calls are expanded while
//! decoding, so a step is one scalar operation for all invocations. The list is cut into segments, each ending in a
//! jump, in structured order: running the earliest segment that any invocation waits at reconverges them at merges.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadewright_eval::{FloatControls, Kernel, Operation, Scalar};
use shadewright_ir::Id;
use shadewright_spirv::{Dim, GroupOperation};
use smallvec::SmallVec;

use super::print::Message;

/// The number of a row: one word for each invocation.
pub type Row = u32;
/// The words of one value.
pub type Rows = SmallVec<[Row; 4]>;

/// Rows that every program has.
pub const ZERO: Row = 0;
pub const UNDEFINED: Row = 1;
/// Not zero for an invocation that only helps with derivatives, and must not write.
pub const HELPER: Row = 2;
pub const LOCAL_INDEX: Row = 3;
pub const LOCAL_ID: [Row; 3] = [4, 5, 6];
pub const GROUP_ID: [Row; 3] = [7, 8, 9];
pub const FIXED_ROWS: Row = 10;

/// How a row gets its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Constant(u32),
    /// Written by one step, for all invocations whether active or not.
    Temporary,
    /// Written only for the invocations that are active.
    Variable,
}

/// One word, or a narrower part of one, in memory. The step's first inputs are the object and a further offset.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    pub offset: u32,
    pub size: u8,
    /// The object, if it is the same for all invocations.
    pub object: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomic {
    Load,
    Exchange,
    /// Takes the value, then the comparator.
    CompareExchange,
    Update(Kernel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextureOp {
    Read,
    Write,
    /// The byte offset of a texel, for an atomic.
    Address,
    Sample,
    Gather,
    Lod,
    /// Width, height, depth or layers, levels, samples.
    Size,
}

/// An image instruction. Its inputs are those that [`texture`] numbers, with `ZERO` for any that it lacks.
#[derive(Clone, Copy, Debug)]
pub struct Texture {
    pub op: TextureOp,
    pub dim: Dim,
    pub is_array: bool,
    pub is_signed: bool,
    /// The level comes from the gradients, with `LOD` as a bias.
    pub has_gradients: bool,
    pub has_reference: bool,
}

/// Where each input of a [`Texture`] step is.
pub mod texture {
    pub const IMAGE: usize = 0;
    pub const SAMPLER: usize = 1;
    pub const COORDINATE: usize = 2;
    pub const LOD: usize = 6;
    pub const MIN_LOD: usize = 7;
    /// The depth reference, the sample, or the component to gather.
    pub const EXTRA: usize = 8;
    pub const OFFSET: usize = 9;
    /// Three along x and three along y; or the texel to write.
    pub const GRADIENTS: usize = 12;
    pub const COUNT: usize = 18;
}

/// How a kernel departs from rounding to nearest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arithmetic {
    pub controls: FloatControls,
    /// The result is a little too small, as Vulkan allows for this kernel.
    pub is_inexact: bool,
}

impl Arithmetic {
    /// [`Kernel::apply`], with this arithmetic.
    pub fn apply(self, kernel: Kernel, operands: [u64; 4]) -> Option<u64> {
        /// In units of the last place. Vulkan allows each such kernel at least this much.
        const ERROR: u64 = 2;
        let (bits, _) = kernel.apply_controlled(operands, self.controls)?;
        let is_ordinary = || kernel.to.to_f64(bits).is_normal() && !kernel.to.is_subnormal(bits);
        Some(if self.is_inexact && is_ordinary() { bits - ERROR } else { bits })
    }
}

/// An instruction that can give an undefined result.
#[derive(Clone, Copy, Debug)]
pub struct Cause {
    pub origin: Id,
    /// What an invocation does to get it, as the rest of a sentence.
    pub deed: &'static str,
}

/// What a step does.
#[derive(Clone, Debug)]
pub enum Action {
    /// A kernel on 32-bit words.
    Narrow(Kernel),
    /// Any other kernel. Each operand is two rows, the low one first.
    Wide(Kernel),
    /// A kernel with other than the usual arithmetic, done one invocation at a time. Its operands are as for `Wide`.
    Controlled(Kernel, Arithmetic),
    /// `base + index * stride`, or `u32::MAX` if the index is not below `count` or the base is beyond every object.
    Index {
        stride: u32,
        count: u32,
    },
    /// From a variable row to a temporary one.
    Copy,
    /// To a variable row.
    Assign,
    /// Starts a variable's life without a value. None is left in a finished program.
    Declare(Range<Row>),
    Fill(Range<Row>),
    /// Reads the variable's row that is `offset` plus the first input, in bytes, from its start.
    Gather {
        variable: Range<Row>,
        offset: u32,
    },
    Scatter {
        variable: Range<Row>,
        offset: u32,
    },
    Load(Access),
    Store(Access),
    /// Its values are two rows each, and its size may be 8.
    Atomic(Access, Atomic),
    /// The bytes in an object.
    Size,
    Texture(Texture),
    /// The first input as the invocation of the subgroup that the second names has it.
    Shuffle,
    /// Combines a value of two rows over each `cluster` invocations; the next two inputs are the identity.
    Scan {
        kernel: Kernel,
        operation: GroupOperation,
        cluster: u32,
        arithmetic: Arithmetic,
    },
    Barrier {
        is_for_workgroup: bool,
    },
    /// Prints one of the program's messages. Its inputs are the arguments' numbers, two rows each.
    Print(usize),
    /// Ends the run if its input is true anywhere: a result is undefined, so the shader must be decoded for tracing.
    Watch,
    /// A zero that taints whatever is computed from it, with one of the program's causes. None is left in a finished
    /// program.
    Poison(usize),
    /// Its input is a shadow. Reports the invocations where that is not zero, for using the value as this says.
    Check(&'static str),
    Jump(u32),
    /// To the first segment where the input is true, else to the second.
    Branch([u32; 2]),
    End,
}

impl Action {
    /// An operation on 32-bit integers or Booleans.
    pub fn on_words(operation: impl Into<Operation>) -> Action {
        Action::Narrow(Kernel { operation: operation.into(), from: Scalar::U32, to: Scalar::U32 })
    }

    /// The segments that may follow, if this ends one.
    pub fn targets(&self) -> Option<&[u32]> {
        match self {
            Action::Jump(target) => Some(std::slice::from_ref(target)),
            Action::Branch(targets) => Some(targets),
            Action::End => Some(&[]),
            _ => None,
        }
    }

    pub fn map_targets(&mut self, mut map: impl FnMut(u32) -> u32) {
        match self {
            Action::Jump(target) => *target = map(*target),
            Action::Branch(targets) => *targets = targets.map(map),
            _ => {}
        }
    }

    /// The rows that it may touch besides its inputs and outputs.
    pub fn span(&mut self) -> Option<&mut Range<Row>> {
        match self {
            Action::Fill(variable) | Action::Gather { variable, .. } | Action::Scatter { variable, .. } => {
                Some(variable)
            }
            _ => None,
        }
    }
}

/// One action, for all the invocations that are active.
#[derive(Clone, Debug)]
pub struct Step {
    pub action: Action,
    pub outputs: Rows,
    pub inputs: Rows,
    /// The instruction that it is part of.
    pub origin: Id,
}

/// A decoded shader.
pub struct Program {
    pub steps: Vec<Step>,
    pub rows: Vec<RowKind>,
    constants: FxHashMap<u32, Row>,
    /// Whether it matters which invocations share a subgroup.
    pub uses_subgroups: bool,
    /// What each [`Action::Print`] prints.
    pub messages: Vec<Message>,
    /// What each [`Action::Poison`] stands for.
    pub causes: Vec<Cause>,
}

impl Default for Program {
    fn default() -> Program {
        let mut rows = vec![RowKind::Variable; FIXED_ROWS as usize];
        rows[..=UNDEFINED as usize].fill(RowKind::Constant(0));
        Program {
            steps: Vec::new(),
            rows,
            constants: FxHashMap::from_iter([(0, ZERO)]),
            uses_subgroups: false,
            messages: Vec::new(),
            causes: Vec::new(),
        }
    }
}

impl Program {
    pub fn add_rows(&mut self, kind: RowKind, count: u32) -> Range<Row> {
        let start = self.rows.len() as Row;
        self.rows.resize((start + count) as usize, kind);
        start..start + count
    }

    pub fn temporary(&mut self) -> Row {
        self.add_rows(RowKind::Temporary, 1).start
    }

    pub fn constant(&mut self, word: u32) -> Row {
        *self.constants.entry(word).or_insert_with(|| {
            self.rows.push(RowKind::Constant(word));
            self.rows.len() as Row - 1
        })
    }

    pub fn constant_in(&self, row: Row) -> Option<u32> {
        if let RowKind::Constant(word) = self.rows[row as usize] {
            Some(word).filter(|_| row != UNDEFINED)
        } else {
            None
        }
    }

    /// Adds a step with one new output, and gives that.
    pub fn compute(&mut self, action: Action, inputs: &[Row], origin: Id) -> Row {
        let output = self.temporary();
        self.push(action, &[output], inputs, origin);
        output
    }

    pub fn push(&mut self, action: Action, outputs: &[Row], inputs: &[Row], origin: Id) {
        self.steps.push(Step { action, outputs: outputs.into(), inputs: inputs.into(), origin });
    }
}

/// What an [`Action::Index`] of constants gives.
pub fn element_offset(base: u32, index: u32, stride: u32, count: u32) -> u32 {
    if index < count { base.saturating_add(index.saturating_mul(stride)) } else { u32::MAX }
}

/// Each segment's steps, its jump last.
pub fn segments(steps: &[Step]) -> impl Iterator<Item = &[Step]> {
    steps.split_inclusive(|step| step.action.targets().is_some())
}

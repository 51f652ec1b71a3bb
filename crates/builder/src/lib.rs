//! Structured SPIR-V emission: what both front ends need.
//!
//! Types, constants, decorations and capabilities are interned, so none can appear twice. Capabilities and
//! extensions follow from what is emitted. Code that cannot be reached is dropped, so callers need not track it.
//! No method fails: the first limit that is passed is kept, and [`Builder::finish`] returns it.
//!
//! ```
//! use shadewright_builder::Builder;
//! use shadewright_spirv::{ExecutionMode, ExecutionModel, FunctionControl, Version};
//!
//! let mut builder = Builder::new(Version::V1_3);
//! let (main, void) = (builder.id(), builder.void());
//! builder.begin_function(main, void, &[], FunctionControl::NONE);
//! builder.end_function();
//! builder.entry_point(ExecutionModel::GLCompute, main, "main", &[]);
//! builder.execution_mode(main, ExecutionMode::LocalSize, &[1, 1, 1]);
//! assert!(builder.finish().is_ok());
//! ```

#![deny(missing_docs)]

mod annotations;
mod arithmetic;
mod constants;
mod control;
mod copy;
mod debug;
mod function;
pub mod layout;
mod module;
mod narrow;
mod place;
mod requirements;
mod section;
mod types;

pub use arithmetic::Operator;
pub use control::{Choice, If, Switch};
pub use place::{Access, Place, Swizzle};
pub use types::{ImageType, MatrixLayout, Member};

use shadewright_eval::Scalar;
use shadewright_source::limits::{self, Limit};
use shadewright_source::{Diagnostic, Span};
use shadewright_spirv::{AddressingModel, Id, MemoryModel, Op, Version};

use section::Interned;

/// A short list of ids or words.
pub type Words = smallvec::SmallVec<[u32; 8]>;

/// One module under construction.
pub struct Builder {
    /// `Logical` until a front end that makes physical pointers changes it.
    pub addressing_model: AddressingModel,
    /// `GLSL450` unless it is changed, which must be done before any memory is accessed.
    pub memory_model: MemoryModel,
    /// The source that is being emitted, for errors.
    pub span: Span,
    /// While set, [`Self::op`] makes specialization constants instead of code.
    pub specializing: bool,
    version: Version,
    ids: Vec<IdInfo>,
    error: Option<Diagnostic>,
    requirements: requirements::Requirements,
    narrow: narrow::Usage,
    imports: Vec<(String, Id)>,
    entry_points: Vec<module::EntryPoint>,
    modes: Interned,
    debug: debug::Debug,
    annotations: Interned,
    /// Types, constants and global variables.
    globals: Interned,
    /// Scalar constants, by type and bits. They are in `globals` too, but cannot be found there.
    scalars: rustc_hash::FxHashMap<(Id, u64), Id>,
    /// Shortcuts past `globals` for what code asks for all the time; 0 where there is none yet.
    /// Scalars, then vectors of 2, 3 and 4.
    vector_types: [[Id; 4]; 32],

    /// Small `int`s, then `uint`s.
    small_integers: [[Id; 64]; 2],
    /// The private variable that holds each constant that is indexed at run time.
    tables: rustc_hash::FxHashMap<Id, Id>,
    functions: function::Functions,
    function: function::Function,
}

/// What is known of an id.
#[derive(Clone, Copy, Default)]
struct IdInfo {
    /// The type of a value.
    ty: Id,
    /// Of a type, the pointer to it that was last asked for.
    pointer: Id,
    /// Where the instruction starts in `globals`; 0 if it is not there.
    at: u32,
    /// Of a numeric type, the type of its components.
    scalar: Option<Scalar>,
    traits: Traits,
}

bitflags::bitflags! {
    /// What an id is, or for a type what it contains, so that no question needs a walk.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    struct Traits: u16 {
        const HAS_INT8 = 1;
        const HAS_INT16 = 1 << 1;
        const HAS_FLOAT16 = 1 << 2;
        /// Floats that need no arithmetic capability, but do need the storage ones.
        const HAS_OTHER_8 = 1 << 3;
        const HAS_OTHER_16 = 1 << 4;
        const HAS_BOOL = 1 << 5;
        /// The traits that a composite type takes from its parts.
        const CONTENTS = (1 << 6) - 1;
        const CONSTANT = 1 << 6;
        const SPEC_CONSTANT = 1 << 7;
        const NON_UNIFORM = 1 << 8;
        const BUFFER_BLOCK = 1 << 9;
        const GLOBAL_VARIABLE = 1 << 10;
        const BLOCK = 1 << 11;
    }
}

impl Builder {
    /// Starts a module for shaders.
    pub fn new(version: Version) -> Self {
        let mut ids = Vec::with_capacity(2048);
        ids.push(IdInfo::default());
        Self {
            addressing_model: AddressingModel::Logical,
            memory_model: MemoryModel::GLSL450,
            span: Span::default(),
            specializing: false,
            version,
            ids,
            error: None,
            requirements: Default::default(),
            narrow: Default::default(),
            imports: Vec::new(),
            entry_points: Vec::new(),
            modes: Interned::with_capacity(4),
            debug: debug::Debug::new(),
            annotations: Interned::with_capacity(96),
            globals: Interned::with_capacity(224),
            scalars: rustc_hash::FxHashMap::with_capacity_and_hasher(448, Default::default()),
            vector_types: [[0; _]; _],
            small_integers: [[0; _]; _],
            tables: Default::default(),
            functions: Default::default(),
            function: Default::default(),
        }
    }

    /// The version of SPIR-V that is being written. Where versions differ, it decides the instructions.
    pub fn version(&self) -> Version {
        self.version
    }

    /// A fresh id, for a function or a label that is used before it is defined.
    #[inline]
    pub fn id(&mut self) -> Id {
        self.value_id(0)
    }

    /// The type of a value, a constant or a variable.
    #[inline]
    pub fn type_of(&self, value: Id) -> Id {
        self.ids[value as usize].ty
    }

    /// The opcode of a type, a constant or a global variable; `Nop` for any other id.
    #[inline]
    pub fn opcode(&self, id: Id) -> Op {
        Op(self.globals.words[self.ids[id as usize].at as usize] as u16)
    }

    /// Makes [`Self::finish`] fail, unless an earlier error does already.
    #[cold]
    pub fn fail(&mut self, error: Diagnostic) {
        let span = error.span().unwrap_or(self.span);
        self.error.get_or_insert(error.at(span));
    }

    /// Whether the module is lost already, so that a long emission can stop early.
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.ids.len() > limits::IDS.most
    }

    #[inline]
    fn value_id(&mut self, ty: Id) -> Id {
        self.ids.push(IdInfo { ty, ..IdInfo::default() });
        self.ids.len() as Id - 1
    }

    #[inline]
    fn traits(&self, id: Id) -> Traits {
        self.ids[id as usize].traits
    }

    /// The words of a global's instruction after the opcode.
    #[inline]
    fn definition(&self, id: Id) -> &[u32] {
        self.globals.operands_at(self.ids[id as usize].at)
    }

    /// Whether `count` is within `limit`; if not, the module fails.
    #[inline(always)]
    fn within(&mut self, limit: Limit, count: usize) -> bool {
        if count > limit.most {
            self.exceed(limit);
        }
        count <= limit.most
    }

    #[cold]
    #[inline(never)]
    fn exceed(&mut self, limit: Limit) {
        self.fail(limit.exceeded());
    }

    /// `operands`, or as many as fit in one instruction beside `others` words.
    #[inline]
    fn fitting<'a>(&mut self, others: usize, operands: &'a [u32]) -> &'a [u32] {
        let fits = self.within(limits::INSTRUCTION_WORDS, others + operands.len());
        if fits { operands } else { &operands[..limits::INSTRUCTION_WORDS.most - others] }
    }
}

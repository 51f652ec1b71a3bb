//! A flat SSA mirror of SPIR-V, which the optimiser, the executor, reflection and the back ends share.
//!
//! Every instruction, with a result or without, is an [`Inst`] in one arena, and its [`Id`] is its index there. Types
//! have ids of their own kind, [`TypeId`], and so have a function's blocks, [`BlockId`]. Views such as [`Type`] and
//! [`ImageAccess`] give an instruction's operands by name. There are no use lists: a value is replaced by leaving a
//! forwarding address, which readers follow, and [`UseCounts`] are made on demand.
//!
//! It departs from SPIR-V where that makes editing local:
//! - Blocks have parameters and edges have arguments, in place of `OpPhi`.
//! - Every block is reachable. A merge block or continue target that is not is left out, and the writer makes one up.
//! - Names, decorations and source positions hang from the instruction that they describe, so a copy keeps them.
//!
//! This doubles every value that a module stores:
//!
//! ```
//! use shadewright_ir::Module;
//! use shadewright_spirv::Op;
//!
//! # let listing = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
//! #     %void = OpTypeVoid\n%action = OpTypeFunction %void\n%float = OpTypeFloat 32\n%one = OpConstant %float 1
//! #     %pointer = OpTypePointer Private %float\n%x = OpVariable %pointer Private
//! #     %main = OpFunction %void None %action\n%entry = OpLabel\nOpStore %x %one\nOpReturn\nOpFunctionEnd";
//! # let words = shadewright_asm::assemble(listing, &Default::default()).unwrap();
//! let mut module = Module::read(&words)?;
//! module.rewrite_code(|cursor, id| {
//!     if cursor[id].op == Op::Store {
//!         let value = cursor.argument(id, 1);
//!         let doubled = cursor.binary(Op::FAdd, value, value);
//!         cursor.set_operand(id, 1, doubled);
//!     }
//!     cursor.keep(id);
//! });
//! assert_eq!(module.write()?.len(), words.len() + 5);
//! # Ok::<(), shadewright_ir::Error>(())
//! ```

#![deny(missing_docs)]

mod annotation;
mod constant;
mod cursor;
mod debug;
mod detach;
mod effects;
mod function;
mod groups;
mod id;
mod image;
mod inst;
mod interface;
mod intern;
mod module;
mod operands;
mod preamble;
mod read;
mod structure;
mod table;
mod types;
mod uses;
mod views;
mod write;

pub use annotation::Annotation;
pub use cursor::Cursor;
pub use debug::{Place, SourceLine};
pub use effects::Effect;
pub use function::{Block, Construct, Edge, Function, Incoming, Predecessors};
pub use id::{BlockId, Id, Ids, TypeId};
pub use image::{ImageAccess, ImageAction, ImageType};
pub use inst::{Inst, Marks};
pub use interface::{Decorations, Dimension, GlobalVariable, Kind, Member, Qualifiers, Reach};
pub use module::Module;
pub use operands::Operands;
pub use preamble::{EntryPoint, Import, Mode};
pub use table::Table;
pub use types::Type;
pub use uses::UseCounts;
pub use views::{AtomicAccess, Call, Chain, Extended, GroupInstruction, Indices};

/// Why a module could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The words are not SPIR-V.
    #[error(transparent)]
    Read(#[from] shadewright_spirv::ReadError),
    /// The module breaks a rule that this form relies on.
    #[error("the module is invalid: {reason} (at word {offset})")]
    Invalid {
        /// Where the offending instruction starts.
        offset: usize,
        /// The rule, as a sentence.
        reason: &'static str,
    },
    /// An edit has made an instruction longer than SPIR-V can encode.
    #[error("{0} would need more than 65535 words")]
    TooLong(shadewright_spirv::Op),
}

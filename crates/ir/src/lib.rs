//! A flat SSA mirror of SPIR-V, for the optimiser and the executor.
//!
//! Every instruction, with a result or without, is an [`Inst`] in one arena, and its [`Id`] is its index there. There
//! are no use lists: a value is replaced by leaving a forwarding address, which passes follow as they walk.
//!
//! It departs from SPIR-V where that makes editing local:
//! - Blocks have parameters and edges have arguments, in place of `OpPhi`.
//! - Every block is reachable. A merge block or continue target that is not is left out, and the writer makes one up.
//! - Names, decorations and source positions hang from the instruction that they describe, so a copy keeps them.

mod annotation;
mod constant;
mod detach;
mod effects;
mod function;
mod groups;
mod inst;
mod module;
mod read;
mod structure;
mod table;
mod types;
mod write;

pub use annotation::Annotation;
pub use effects::Effect;
pub use function::{Block, BlockId, Construct, Edge, Function, Ids, NO_BLOCK, Predecessors};
pub use inst::{Inst, Marks, Place};
pub use module::{EntryPoint, Module};
pub use shadewright_spirv::Id;
pub use table::Table;

/// Why a module could not be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] shadewright_spirv::ReadError),
    #[error("the module is invalid: {reason} (at word {offset})")]
    Invalid { offset: usize, reason: &'static str },
    #[error("{0} would need more than 65535 words")]
    TooLong(shadewright_spirv::Op),
}

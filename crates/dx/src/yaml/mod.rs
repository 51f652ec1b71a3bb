//! A container as a `!dxcontainer` document, in LLVM's schema.

mod assemble;
mod byte_rows;
mod describe;
mod document;
pub(crate) mod input;
mod macros;
mod output;

pub use assemble::from_yaml;
pub use describe::{Description, to_yaml};
pub use macros::expand_macros;

const TAG: &str = "dxcontainer";

/// Whose conventions YAML follows, where LLVM's and DXC's differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// What LLVM's `obj2yaml` prints and its `yaml2obj` makes of it. What the schema cannot say is lost.
    Llvm,
    /// The same schema, with the keys `Data`, `Gap` and `Trailer` for the bytes that it cannot describe.
    Lossless,
}

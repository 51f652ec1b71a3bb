//! Finds faults in compilers and drivers with variants of a shader that must behave as it does, and reduces them.
//!
//! ```
//! use shadewright_fuzz::{Code, Corpus, Own, Subject};
//!
//! let source = "@group(0) @binding(0) var<storage, read_write> v: array<u32, 4>;
//!     @compute @workgroup_size(1) fn main() { v[0] = v[1] + 1; }";
//! let subjects = [Subject::new("add.wgsl", Code::read("add.wgsl", source.as_bytes(), None)?, None)?];
//! let variant = Corpus::new(&subjects).variant(7)?;
//! assert!(variant.attempt(&Own).is_none());
//! # Ok::<(), shadewright_fuzz::Error>(())
//! ```

#![deny(missing_docs)]

mod amber;
mod campaign;
mod code;
mod compare;
mod contents;
mod finding;
mod latitude;
mod log;
mod outline;
mod page;
mod reduce;
mod rewrite;
mod setup;
mod spirv;
mod subject;
mod texture;
mod trial;
mod vary;
mod wire;
mod words;

pub use campaign::{Campaign, Keeper};
pub use code::{Code, Language, Text};
pub use finding::{Finding, Suspect};
pub use log::Log;
pub use page::Entry;
use page::page;
pub use reduce::{Judge, ReduceOptions, reduce, reduce_unchecked, undo};
pub use setup::Setup;
pub use subject::{Corpus, Subject, Variant};
pub use texture::embed_textures;
pub use trial::{Failure, Own, Target};

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a shader cannot be varied or reduced. A fault of a tool under test is a [`Failure`] instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Our compiler or validator refuses the shader.
    #[error("the shader is not valid: {0}")]
    Invalid(String),
    /// It is valid, but has no one right behaviour, or is of a kind that is not varied.
    #[error("the shader cannot be varied: {0}")]
    Unsuitable(String),
    /// The JSON beside it does not fit it.
    #[error("its job is wrong: {0}")]
    Job(String),
    /// A log of edits cannot be read.
    #[error("the log of edits is damaged")]
    Log,
    /// A stored campaign is not the one that was asked for.
    #[error("it holds a campaign with other shaders, tools or first seed; choose another folder")]
    OtherCampaign,
    /// A stored campaign cannot be read.
    #[error("its record of the campaign is damaged")]
    DamagedCampaign,
    /// The CPU executor cannot run it.
    #[error(transparent)]
    Run(#[from] shadewright_run::Error),
}

/// The names under which a [`Log`] counts what it does to a shader of this kind.
pub fn transformations(code: &Code) -> Vec<&'static str> {
    match code {
        Code::Text(_) => vary::names().collect(),
        Code::Spirv(_) => spirv::Transformation::ALL.map(spirv::Transformation::name).into(),
    }
}

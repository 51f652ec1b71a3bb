//! Why a shader or a script could not be run.

use shadewright_source::limits::Limit;

use crate::Location;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Invalid(#[from] shadewright_validate::Error),
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    /// What was given does not fit the shader, or makes no sense.
    #[error("{0}")]
    Input(String),
    #[error("{location}: the CPU cannot run {what}; `--device vulkan` may")]
    Unsupported { what: String, location: Location },
    #[error(
        "{location}: workgroup {group:?} is still running after {steps} steps; if its loops do end, raise `--max-steps`"
    )]
    Endless { steps: u64, group: [u32; 3], location: Location },
    #[error("the limit of {} {} is exceeded", .0.most, .0.what)]
    Limit(Limit),
    #[error("{0}")]
    Vulkan(String),
    #[error("line {line}: {error}")]
    Script { line: usize, error: Box<Error> },
}

/// An [`Error::Input`].
macro_rules! input {
    ($($format:tt)*) => { crate::Error::Input(format!($($format)*)) };
}
pub(crate) use input;

pub(crate) fn within(limit: Limit, count: u64) -> Result<usize> {
    if count <= limit.most as u64 { Ok(count as usize) } else { Err(Error::Limit(limit)) }
}

//! Why a shader or a script could not be run.

use shadewright_source::limits::Limit;

use crate::Location;

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a shader or a script could not be run, as a message for its author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The module breaks a rule of SPIR-V, or on Vulkan one of Vulkan's.
    #[error(transparent)]
    Invalid(#[from] shadewright_validate::Error),
    /// The module is valid, but cannot be read.
    #[error(transparent)]
    Module(#[from] shadewright_ir::Error),
    /// What was given does not fit the shader, or makes no sense.
    #[error("{0}")]
    Input(String),
    /// The shader needs something that only a driver has.
    #[error("{location}: the CPU cannot run {what}; `--device vulkan` may")]
    Unsupported {
        /// The instruction or the type.
        what: String,
        /// Where it is used.
        location: Location,
    },
    /// A workgroup did more work than [`Cpu::max_steps`](crate::Cpu::max_steps) allows.
    #[error(
        "{location}: workgroup {group:?} is still running after {steps} steps; if its loops do end, raise `--max-steps`"
    )]
    Endless {
        /// The limit that was passed.
        steps: u64,
        /// The workgroup's id.
        group: [u32; 3],
        /// Where it was when it was given up.
        location: Location,
    },
    /// One of Shadewright's own limits is passed.
    #[error("the limit of {} {} is exceeded", .0.most, .0.what)]
    Limit(Limit),
    /// There is no driver, it lacks something, or it failed.
    #[error("{0}")]
    Vulkan(String),
    /// An error at one line of a script.
    #[error("line {line}: {error}")]
    Script {
        /// Counted from one.
        line: usize,
        /// What went wrong there.
        error: Box<Error>,
    },
}

/// An [`Error::Input`].
macro_rules! input {
    ($($format:tt)*) => { crate::Error::Input(format!($($format)*)) };
}
pub(crate) use input;

/// `count`, unless it is past the limit.
pub(crate) fn within(limit: Limit, count: u64) -> Result<usize> {
    if count <= limit.most as u64 { Ok(count as usize) } else { Err(Error::Limit(limit)) }
}

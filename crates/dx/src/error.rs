//! The one error type. Every fault ends the job, so all that a caller needs is the message.

use shadewright_source::Diagnostic;

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// What is wrong and where: a part and a byte offset, a line of YAML, or a bit of bitcode.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: Box<str>,
}

impl Error {
    #[cold]
    pub(crate) fn new(message: impl Into<Box<str>>) -> Self {
        Self { message: message.into() }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A limit that was passed.
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(diagnostic.message.as_str())
    }
}

/// Leaves the function with a formatted [`Error`] unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err($crate::Error::new(format!($($message)*)));
        }
    };
}
pub(crate) use ensure;

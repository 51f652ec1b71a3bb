//! Why a module cannot be written in a language.

use std::fmt;

use shadewright_ir::{Id, Module};

/// Something in a module that the target cannot express.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refusal {
    /// What it is, as a noun: "a geometry shader", "OpAtomicFAddEXT".
    pub what: String,
    /// The target, with its version: "ESSL 300". It is empty until the back end fills it in.
    pub target: String,
    /// The source file and the line, if the module says where this came from.
    pub place: Option<(String, u32)>,
}

impl Refusal {
    /// Of a shader that passes one of our limits.
    #[cold]
    pub fn beyond(limit: &shadewright_source::limits::Limit) -> Refusal {
        Refusal::new(format_args!("more than {} {}", limit.most, limit.what))
    }

    /// A refusal of something that has no place in the source.
    #[cold]
    pub fn new(what: impl fmt::Display) -> Refusal {
        Refusal { what: what.to_string(), target: String::new(), place: None }
    }

    /// A refusal of something at the instruction `id`.
    #[cold]
    pub fn at(module: &Module, id: Id, what: impl fmt::Display) -> Refusal {
        Refusal { place: module.source_line(id).map(|source| (source.file.into(), source.line)), ..Refusal::new(what) }
    }

    /// The same refusal, on behalf of `target`.
    pub fn by(self, target: impl fmt::Display) -> Refusal {
        Refusal { target: target.to_string(), ..self }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|(file, line)| write!(out, "{file}:{line}: "))?;
        write!(out, "{} cannot express {}", self.target, self.what)
    }
}

impl std::error::Error for Refusal {}

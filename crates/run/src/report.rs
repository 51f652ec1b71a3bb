//! What the CPU notices while it runs a shader.

use std::fmt;

use shadewright_ir::{Id, Module};

/// An instruction, by its source line if the module has lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// A line of the source.
    Line {
        /// The name that the compiler recorded.
        file: String,
        /// Counted from one.
        line: u32,
    },
    /// As a listing with raw ids shows it: `%12 = OpLoad`, or `OpStore %7`.
    Instruction(String),
}

impl Location {
    pub(crate) fn of(module: &Module, id: Id) -> Location {
        let number = |id| module.number_as_read(id);
        match (module.source_line(id), module[id].op, module.uses(id).next()) {
            (Some(source), ..) => Location::Line { file: source.file.into(), line: source.line },
            (_, op, _) if op.has_result() => Location::Instruction(format!("%{} = {op}", number(id))),
            (_, op, Some(operand)) => Location::Instruction(format!("{op} %{}", number(operand))),
            (_, op, None) => Location::Instruction(op.to_string()),
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Location::Line { file, line } => write!(out, "{file}:{line}"),
            Location::Instruction(text) => out.write_str(text),
        }
    }
}

/// A kind of undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Fault {
    /// The read gave zero, or the write was dropped.
    OutOfBounds,
    /// The value was taken to be zero.
    Uninitialized,
    /// The invocation named is one that did not arrive.
    DivergentBarrier,
    /// Two invocations touched one place, and one wrote to it, with nothing to order them.
    Race,
    /// An operation whose result the language leaves open, such as `pow` of a negative number, had an effect.
    UndefinedResult,
}

/// The first time that an instruction went wrong in some way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// What kind of thing went wrong.
    pub fault: Fault,
    /// The instruction that did it.
    pub location: Location,
    /// The global invocation id, or the pixel.
    pub invocation: [u32; 3],
    /// What the invocation does, as the rest of a sentence.
    pub message: String,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.invocation;
        write!(out, "invocation ({x}, {y}, {z}) {}", self.message)
    }
}

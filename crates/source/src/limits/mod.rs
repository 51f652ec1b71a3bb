//! Every stated limit. Each is far above real use; past it, input is refused at once with its name.

#![allow(missing_docs, reason = "a limit's own text says what it counts")]

pub mod dx;
pub mod editor;
pub mod glsl;
pub mod opt;
pub mod run;
pub mod spirv;
pub mod translate;
pub mod wgsl;

use crate::Diagnostic;

/// The most that there may be of something. `cargo xtask docs` lists them all in the manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The greatest count that is allowed.
    pub most: usize,
    /// What is counted, in the plural: "words in an instruction".
    pub what: &'static str,
}

impl Limit {
    /// At most `most` of `what`.
    pub const fn new(most: usize, what: &'static str) -> Self {
        Self { most, what }
    }

    /// An error if `count` is over the limit.
    #[inline]
    pub fn check(self, count: usize) -> Result<(), Diagnostic> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded()) }
    }

    /// The error for a count that is over the limit. It has no place yet.
    #[cold]
    pub fn exceeded(self) -> Diagnostic {
        Diagnostic::error("limit", format!("the limit of {} {} is exceeded", self.most, self.what))
    }
}

pub const SOURCE_BYTES: Limit = Limit::new(1 << 28, "bytes of source text");
pub const ERRORS: Limit = Limit::new(1000, "errors");
pub const INSTRUCTION_WORDS: Limit = Limit::new(0xFFFF, "words in a SPIR-V instruction");
pub const IDS: Limit = Limit::new(0x3F_FFFF, "ids in a SPIR-V module");
pub const STRUCT_MEMBERS: Limit = Limit::new(16383, "members in a structure");
pub const PARAMETERS: Limit = Limit::new(255, "parameters of a function");
pub const GLOBAL_VARIABLES: Limit = Limit::new(65535, "global variables");
pub const LOCAL_VARIABLES: Limit = Limit::new(524_287, "variables in a function");
pub const SWITCH_CASES: Limit = Limit::new(16383, "cases in a switch");
pub const CONTROL_FLOW_DEPTH: Limit = Limit::new(1023, "nested selections and loops (each `else if` is one)");
pub const LAYOUT_DEPTH: Limit = Limit::new(256, "levels of brackets or conditionals in a file that is formatted");

/// The limits of this file. Each submodule has a list of its own.
pub const ALL: &[Limit] = &[
    SOURCE_BYTES,
    ERRORS,
    INSTRUCTION_WORDS,
    IDS,
    STRUCT_MEMBERS,
    PARAMETERS,
    GLOBAL_VARIABLES,
    LOCAL_VARIABLES,
    SWITCH_CASES,
    CONTROL_FLOW_DEPTH,
    LAYOUT_DEPTH,
];

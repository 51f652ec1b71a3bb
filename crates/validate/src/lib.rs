//! Checks a SPIR-V module against the universal rules and those of its target environment.
//!
//! Any words get a verdict, and the first fault found is reported. There are three stages, each of which may
//! rely on those before it: the module's structure, then each instruction alone, then rules that span instructions.
//!
//! ```
//! use shadewright_spirv::{MAGIC, TargetEnv};
//! use shadewright_validate::{Options, validate};
//!
//! let error = validate(&[MAGIC, 0x10000, 0, 1, 0], &Options::new(TargetEnv::VULKAN_1_0)).unwrap_err();
//! assert_eq!(error.to_string(), "the module has no OpMemoryModel");
//! ```

#![deny(missing_docs)]

#[macro_use]
mod fault;
mod context;
mod cursor;
mod decorations;
#[rustfmt::skip]
mod generated;
mod index;
mod instructions;
mod module;
mod opcodes;
mod options;
mod report;
mod source_line;
mod stages;
mod structure;
mod type_set;
mod types;

use generated::families;
pub use options::{DescriptorLayout, Limits, Options};
pub use report::Error;
pub use source_line::SourceLine;

/// Gives the first rule that the module breaks, if it breaks any.
pub fn validate(words: &[u32], options: &Options) -> Result<(), Error> {
    check(words, options, module::check)
}

/// As [`validate`], but only for what a pass that rewrites code relies on. The rules that span instructions are those
/// of control flow and of which results may be used where: not those of entry points, decorations, layouts or pointers.
pub fn validate_code(words: &[u32], options: &Options) -> Result<(), Error> {
    check(words, options, module::check_code)
}

fn check(words: &[u32], options: &Options, third_stage: fn(&context::Context) -> fault::Result) -> Result<(), Error> {
    let stages = || {
        let context = structure::read(words, options)?;
        instructions::check(&context)?;
        third_stage(&context)
    };
    stages().map_err(|fault| Error::new(*fault, words))
}

//! The SPIR-V grammar as static tables, target environments, and a zero-copy reader.
//!
//! Every enumeration is a newtype with a constant for each name in the grammar, so values that the
//! grammar does not know can still be held, and constants work as patterns.
//!
//! ```
//! use shadewright_spirv::{Capability, MAGIC, Module, Op, Version};
//!
//! let words = [MAGIC, Version::V1_3.word(), 0, 1, 0, Op::Capability.word(2), Capability::Shader.0];
//! for instruction in Module::new(&words)?.instructions() {
//!     assert_eq!(Capability(instruction.word(1)).name(), "Shader");
//! }
//! # Ok::<(), shadewright_spirv::ReadError>(())
//! ```

#![deny(missing_docs)]

#[macro_use]
mod enumeration;
mod decoder;
#[rustfmt::skip]
#[allow(non_upper_case_globals, missing_docs, reason = "the names are the specification's, which explains them")]
mod generated;
mod grammar;
mod hash;
mod id_map;
mod opcode;
mod pattern;
mod reader;
mod string;
mod target;

pub use decoder::{Decoder, NumberKind, NumberType, Operand};
pub use generated::constants::*;
pub use grammar::{Category, OperandSpec, Quantifier, Row, generator_name};
pub use id_map::IdMap;
pub use pattern::Pattern;
pub use reader::{HEADER_WORDS, Instruction, Instructions, MAGIC, Module, ReadError, ReadErrorKind, words_from_bytes};
pub use string::{pack_string, string_bytes, string_words, unpack_string};
pub use target::{Api, TargetEnv, UnknownTargetEnv, Version};

/// A SPIR-V `<id>`. Zero is never one.
pub type Id = u32;

//! What a host sees of a SPIR-V module: entry points, descriptors, block layouts, specialization constants,
//! and stage inputs and outputs.
//!
//! [`reflect`] gives the facts as data. They print as a table, as JSON, or as `glslang -q` does.

mod gl_type;
mod glslang;
mod json;
mod model;
mod read;
mod table;
mod types;
mod usage;

pub use glslang::{GlslangOptions, glslang_report};
pub use model::{Access, Constant, EntryPoint, Kind, Reflection, Size, Variable};
pub use read::{Error, reflect};
pub use types::{Image, Member, Struct, Type};

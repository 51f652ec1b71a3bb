//! What a host sees of a SPIR-V module: entry points, descriptors, block layouts, specialization constants,
//! and stage inputs and outputs.
//!
//! [`reflect`] gives the facts as data. They print as a table, as JSON, or as `glslang -q` does. [`spirv_cross_json`]
//! gives them as `spirv-cross --reflect` does.
//!
//! ```
//! # let listing = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
//! #     OpExecutionMode %main LocalSize 64 1 1\n%void = OpTypeVoid\n%action = OpTypeFunction %void
//! #     %main = OpFunction %void None %action\n%entry = OpLabel\nOpReturn\nOpFunctionEnd";
//! # let words = shadewright_asm::assemble(listing, &Default::default()).unwrap();
//! let facts = shadewright_reflect::reflect(&words)?;
//! let [width, ..] = facts.entry_points[0].workgroup_size.expect("a compute shader has workgroups");
//! assert_eq!(width.value, Some(64));
//! # Ok::<(), shadewright_reflect::Error>(())
//! ```

#![deny(missing_docs)]

mod gl_type;
mod glslang;
mod json;
mod model;
mod read;
mod spirv_cross;
mod table;
mod types;
mod usage;
#[cfg(feature = "wgsl")]
mod wgsl;

pub use glslang::{GlslangOptions, GlslangReport, Line as GlslangLine, glslang_report, glslang_sections};
pub use model::{Access, Constant, EntryPoint, Reflection, Size, Variable};
pub use read::{Error, reflect};
pub use shadewright_ir::Kind;
pub use spirv_cross::spirv_cross_json;
pub use types::{Image, Member, Struct, Type};

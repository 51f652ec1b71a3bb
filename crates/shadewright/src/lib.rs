//! Compiles GLSL and WGSL to SPIR-V, and assembles, validates, optimises, reflects and runs it.
//!
//! Each component is a Cargo feature of the same name. Nothing here prints, touches files or keeps global state.

mod compile;
#[cfg(feature = "wgsl")]
pub mod wgsl;

#[cfg(all(doctest, feature = "wgsl"))]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

pub use compile::{Compilation, CompileOptions, Language, Optimization, compile};
#[cfg(feature = "glsl")]
pub use compile::{compile_with_includes, preprocess};
#[cfg(feature = "asm")]
pub use shadewright_asm as asm;
#[cfg(feature = "dx")]
pub use shadewright_dx as dx;
#[cfg(feature = "fuzz")]
pub use shadewright_fuzz as fuzz;
#[cfg(feature = "glsl")]
pub use shadewright_glsl as glsl;
#[cfg(feature = "opt")]
pub use shadewright_opt as opt;
#[cfg(feature = "reflect")]
pub use shadewright_reflect as reflect;
#[cfg(feature = "run")]
pub use shadewright_run as run;
pub use shadewright_source as source;
pub use shadewright_spirv as spirv;
#[cfg(feature = "validate")]
pub use shadewright_validate as validate;

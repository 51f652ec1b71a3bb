//! Compiles GLSL and WGSL to SPIR-V, and assembles, validates, optimises, reflects, translates and runs it.
//!
//! A [`Request`] says what to read and what to make of it. Its [`Error`] prints the file, the line and the source.
//!
//! ```
//! # #[cfg(feature = "wgsl")] {
//! use shadewright::Request;
//!
//! let output = Request::new("empty.wgsl", "@compute @workgroup_size(64) fn main() {}").compile()?;
//! assert_eq!(output.words()[0], shadewright::spirv::MAGIC);
//! # }
//! # Ok::<(), shadewright::Error>(())
//! ```
//!
//! Each component is a Cargo feature and a module of the same name. Nothing here prints, touches files or keeps global
//! state, so any thread may call it.

#![deny(missing_docs, unnameable_types)]

mod front_end;
mod input;
#[cfg(feature = "translate")]
mod languages;
#[cfg(feature = "glsl")]
mod lone;
pub mod messages;
mod options;
mod output;
#[cfg(all(feature = "glsl", feature = "run-cpu"))]
mod prepare;
#[cfg(feature = "reflect")]
mod reflection;
mod request;
#[cfg(all(feature = "glsl", feature = "run-cpu"))]
pub mod shadertoy;
mod single;
mod steps;
#[cfg(feature = "translate")]
pub mod translate;
#[cfg(feature = "wgsl")]
pub mod wgsl;

#[cfg(all(doctest, feature = "glsl", feature = "opt", feature = "to-glsl", feature = "wgsl"))]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

#[cfg(feature = "glsl")]
pub use input::DefaultStage;
pub use input::{Code, Input, Language};
pub use options::{CompileOptions, Optimization, Warnings, override_number};
pub use output::{Artifact, Error, Output};
#[cfg(all(feature = "glsl", feature = "run-cpu"))]
pub use prepare::Prepared;
pub use request::{Request, Target};
#[cfg(feature = "asm")]
pub use shadewright_asm as asm;
#[cfg(feature = "dx")]
pub use shadewright_dx as dx;
pub use shadewright_eval as eval;
#[cfg(feature = "glsl")]
pub use shadewright_glsl as glsl;
#[cfg(any(feature = "opt", feature = "run-cpu", feature = "translate"))]
pub use shadewright_ir as ir;
#[cfg(feature = "opt")]
pub use shadewright_opt as opt;
#[cfg(feature = "reflect")]
pub use shadewright_reflect as reflect;
#[cfg(feature = "run-cpu")]
pub use shadewright_run as run;
pub use shadewright_source as source;
pub use shadewright_spirv as spirv;
#[cfg(feature = "validate")]
pub use shadewright_validate as validate;
#[cfg(feature = "glsl")]
pub use single::preprocess;
pub use single::{Compilation, compile, compile_with_includes};

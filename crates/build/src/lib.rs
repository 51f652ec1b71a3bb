//! Compiles a manifest of shaders and their permutations, in one process and on all cores.
//!
//! This is `shadewright build`, and the helper for a `build.rs`:
//!
//! ```no_run
//! // build.rs
//! shadewright_build::for_cargo("shaders.toml");
//! ```
//!
//! The crate then has a constant for each shader: `include!(concat!(env!("OUT_DIR"), "/shaders.rs"));`.
//!
//! Unlike the other Shadewright libraries, this one reads and writes files. So it also holds what the commands share
//! for that: [`write()`], which writes every output, the [`Guard`] that keeps outputs off inputs, and [`Files`] for
//! `#include`.

#![deny(missing_docs)]

mod cargo;
mod compile;
mod files;
mod guard;
mod host;
mod manifest;
mod matrix;
mod names;
mod output;
mod parallel;
mod patterns;
mod targets;
mod terminal;
mod text;
mod translations;
mod wesl;
mod write;

use std::io;
use std::path::PathBuf;

pub use cargo::for_cargo;
pub use compile::{Build, Problem, Shader};
pub use files::{Files, Search};
pub use guard::Guard;
pub use manifest::Manifest;
pub use names::{has_suffix, name_of, with_real_names};
pub use output::{Outputs, Written};
pub use parallel::map_in_parallel;
pub use terminal::for_terminal;
pub use text::{escape_for_make, hex_rows};
pub use translations::Text;
pub use write::{Output, write};

/// What stops a build before or after its shaders are compiled.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The manifest cannot be read.
    #[error("cannot read '{}': {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    /// An output cannot be written, or would replace an input.
    #[error("cannot write '{}': {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// The manifest is not valid, for the reason given.
    #[error("{}: {}", .0.display(), .1)]
    Manifest(PathBuf, String),
}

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
//! Unlike the other Shadewright libraries, this one reads and writes files.

mod cargo;
mod compile;
mod files;
mod manifest;
mod matrix;
mod output;
mod replace;
mod text;

use std::io;
use std::path::PathBuf;

pub use cargo::for_cargo;
pub use compile::{Build, Problem};
pub use files::{Files, Search};
pub use manifest::Manifest;
pub use output::{Outputs, Written};
pub use replace::Replacement;
pub use text::{escape_for_make, hex_rows};

/// What stops a build before or after its shaders are compiled.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read '{}': {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot write '{}': {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Manifest(PathBuf, String),
}

//! What the command lines of the SPIRV-Tools programs share.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use shadewright::spirv::Version;

use crate::{Outcome, files, status};

pub fn print_help(text: &str) -> Outcome {
    files::print(text).map(|()| status(true))
}

pub fn print_version() -> Outcome {
    print_help(&format!("Shadewright {}\nTarget: SPIR-V {}\n", env!("CARGO_PKG_VERSION"), Version::LATEST))
}

/// The one input, which is standard input if none is named.
pub fn only_input(mut inputs: Vec<PathBuf>) -> Result<PathBuf> {
    ensure!(inputs.len() <= 1, "more than one input file specified");
    Ok(inputs.pop().unwrap_or_else(|| "-".into()))
}

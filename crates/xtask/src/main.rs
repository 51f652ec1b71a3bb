//! Maintenance tasks: `cargo xtask TASK`.

mod grammar;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask grammar DIR [--check]   the SPIR-V tables, from Khronos's grammar files in DIR";

fn workspace_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["grammar", directory] => grammar::write(Path::new(directory)),
        ["grammar", directory, "--check"] => grammar::check(Path::new(directory)),
        _ => bail!(USAGE),
    }
}

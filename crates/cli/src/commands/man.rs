//! `shadewright man`.

use std::path::PathBuf;

use anyhow::Context;
use clap::CommandFactory;

use crate::{Outcome, status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the pages, such as /usr/local/share/man/man1; it is made if need be
    folder: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let written = std::fs::create_dir_all(&args.folder)
        .and_then(|()| clap_mangen::generate_to(super::Command::command(), &args.folder));
    written.with_context(|| format!("cannot write pages in '{}'", args.folder.display()))?;
    Ok(status(true))
}

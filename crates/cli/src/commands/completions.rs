//! `shadewright completions`.

use clap::CommandFactory;

use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Example:
  shadewright completions bash > ~/.local/share/bash-completion/completions/shadewright";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write the script for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::Command::command(), "shadewright", &mut script);
    files::print(script)?;
    Ok(status(true))
}

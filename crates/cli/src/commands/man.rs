//! `shadewright man`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::CommandFactory;

use crate::{Outcome, files, status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the pages, such as /usr/local/share/man/man1; it is made if need be
    folder: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    std::fs::create_dir_all(&args.folder).with_context(|| format!("cannot make '{}'", args.folder.display()))?;
    let mut command = super::Command::command().disable_help_subcommand(true);
    command.build();
    write_pages(&command, &args.folder).map(|()| status(true))
}

fn write_pages(command: &clap::Command, folder: &Path) -> anyhow::Result<()> {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut text)?;
    files::write(&folder.join(page.get_filename()), text)?;
    command.get_subcommands().filter(|it| !it.is_hide_set()).try_for_each(|it| write_pages(it, folder))
}

//! `shadewright man`.

use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::files::Output;
use crate::{Outcome, files, status};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the pages, such as /usr/local/share/man/man1; it is made if need be
    folder: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let mut command = super::Command::command().disable_help_subcommand(true);
    command.build();
    let mut pages = Vec::new();
    add_pages(&command, &args.folder, &mut pages)?;
    files::make_folder(&args.folder)?;
    files::write_all(pages).map(|()| status(true))
}

fn add_pages(command: &clap::Command, folder: &Path, pages: &mut Vec<Output>) -> anyhow::Result<()> {
    let (page, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
    page.render(&mut text)?;
    pages.push(Output::new(folder.join(page.get_filename()), text));
    command.get_subcommands().filter(|it| !it.is_hide_set()).try_for_each(|it| add_pages(it, folder, pages))
}

//! `shadewright link-names`.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, ensure};

use crate::old_names::{LLVM_TOOLS, TOOLS};
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Example:
  shadewright link-names ~/.local/bin";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for the links, to put first on PATH; it is made if need be
    folder: PathBuf,
    /// Also link llvm-objcopy, llvm-dis, yaml2obj and obj2yaml, which handle only DirectX containers here
    #[arg(long)]
    llvm: bool,
    /// Replace other programs that have these names in the folder
    #[arg(long)]
    force: bool,
}

#[cfg(unix)]
fn link(program: &Path, name: &Path) -> io::Result<()> {
    // Beside the program, the link holds no folder, so that the two can be moved together.
    let is_beside = name.parent().and_then(|folder| folder.canonicalize().ok()).as_deref() == program.parent();
    std::os::unix::fs::symlink(program.file_name().filter(|_| is_beside).map_or(program, Path::new), name)
}

/// Windows lets few users make symbolic links.
#[cfg(not(unix))]
fn link(program: &Path, name: &Path) -> io::Result<()> {
    fs::hard_link(program, name).or_else(|_| fs::copy(program, name).map(drop))
}

/// Whether `name` is an earlier link of ours: to any `shadewright`, or a copy of this one.
fn is_ours(program: &Path, name: &Path) -> bool {
    match fs::read_link(name) {
        Ok(target) => target.file_name() == program.file_name(),
        Err(_) => fs::read(name).is_ok_and(|bytes| fs::read(program).is_ok_and(|ours| ours == bytes)),
    }
}

pub fn run(args: Args) -> Outcome {
    let program = env::current_exe().and_then(fs::canonicalize).context("cannot find this program's own file")?;
    let tools = TOOLS.iter().chain(LLVM_TOOLS.iter().filter(|_| args.llvm));
    let names: Vec<_> = tools.map(|(name, _)| args.folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))).collect();
    let exists = |name: &Path| fs::symlink_metadata(name).is_ok();
    for name in names.iter().filter(|name| exists(name)) {
        ensure!(args.force || is_ours(&program, name), "'{}' is another program; --force replaces it", name.display());
    }
    files::make_folder(&args.folder)?;
    let folder = fs::canonicalize(&args.folder)?;
    for name in names.iter().filter(|name| name.file_name().is_none_or(|name| folder.join(name) != program)) {
        let removed = if exists(name) { fs::remove_file(name) } else { Ok(()) };
        removed
            .and_then(|()| link(&program, name))
            .with_context(|| format!("cannot make the link '{}'", name.display()))?;
    }
    files::print(format!("Linked {} names. Put {} first on PATH to use them.\n", names.len(), args.folder.display()))?;
    Ok(status(true))
}

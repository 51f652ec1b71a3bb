//! `shadewright build`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{fs, slice, thread};

use indicatif::ProgressBar;
use shadewright_build::Manifest;

use crate::report::{self, MessageFormat};
use crate::{Outcome, interrupts, status};

const WATCH_INTERVAL: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  shadewright build shaders.toml
  shadewright build shaders.toml --out-dir out --watch";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The manifest of sources, targets and matrices of defines
    #[arg(default_value = "shaders.toml")]
    manifest: PathBuf,
    /// Where to write, instead of the manifest's output.dir
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    /// Build again whenever a file that was read changes
    #[arg(long)]
    watch: bool,
    /// How to print errors
    #[arg(long, value_enum, default_value_t)]
    message_format: MessageFormat,
}

pub fn run(args: Args) -> Outcome {
    let mut watched = vec![args.manifest.clone()];
    if !args.watch {
        return build(&args, &mut watched).map(status);
    }
    loop {
        let started = SystemTime::now();
        if let Err(error) = build(&args, &mut watched) {
            report::to_stderr(&format!("shadewright: error: {error:#}\n"));
        }
        let stamps =
            || watched.iter().map(|path| fs::metadata(path).and_then(|it| it.modified()).ok()).collect::<Vec<_>>();
        let (first, finished) = (stamps(), SystemTime::now());
        // A file saved while the build ran may have been read before that.
        while !first.iter().flatten().any(|stamp| (started..finished).contains(stamp)) && stamps() == first {
            thread::sleep(WATCH_INTERVAL);
        }
    }
}

/// Leaves in `watched` the paths on which the result depends.
fn build(args: &Args, watched: &mut Vec<PathBuf>) -> anyhow::Result<bool> {
    let mut manifest = Manifest::load(&args.manifest)?;
    if let Some(folder) = &args.out_dir {
        manifest.outputs.dir.clone_from(folder);
    }
    // Make sets this for its recipes, and cannot tell a fresh output from a stale one except by its date.
    manifest.outputs.renews_dates = std::env::var_os("MAKELEVEL").is_some();
    let progress = ProgressBar::new(manifest.shader_count() as u64);
    let build = manifest.compile(|| progress.inc(1));
    progress.finish_and_clear();
    *watched = [&build.inputs[..], &build.folders, &build.missing].concat();
    for problem in &build.problems {
        report::to_stderr(&args.message_format.render(slice::from_ref(&problem.diagnostic), &problem.sources));
    }
    let deferral = interrupts::defer();
    let (written, count) = (build.write(&manifest.outputs)?, manifest.shader_count());
    drop(deferral);
    // A script gets only what went wrong.
    if args.message_format == MessageFormat::Human && !build.succeeded() {
        report::to_stderr(&format!("{} of {count} shaders failed; nothing was written\n", build.failures));
    } else if args.message_format == MessageFormat::Human && (args.watch || !progress.is_hidden()) {
        report::to_stderr(&format!(
            "shaders: {count}, files written: {}, unchanged: {}\n",
            written.changed, written.unchanged
        ));
    }
    Ok(build.succeeded())
}

//! `shadewright reduce`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use shadewright_fuzz::{Code, Log, ReduceOptions, reduce, reduce_unchecked, undo};

use super::fuzz::{Preprocessor, read_code, read_json};
use crate::{Outcome, child, files, interrupts, parallel, report, status};

const EXAMPLES: &str = "Example:\n  shadewright reduce crash.comp -o small.comp -- ./still-crashes.sh";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A shader in GLSL, WGSL or SPIR-V. If NAME.edits.json is beside it, those edits are undone first
    file: PathBuf,
    /// Where the smallest interesting shader so far is kept
    #[arg(short, long)]
    output: PathBuf,
    /// Make only changes that keep what the shader computes
    #[arg(long)]
    preserve_semantics: bool,
    /// How many tests to run at a time [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    /// How long a test may take before its candidate counts as not interesting
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    timeout: u32,
    #[command(flatten)]
    preprocessor: Preprocessor,
    /// A command that gets a candidate's path as its last argument, and exits with 0 if that is still interesting
    #[arg(last = true, required = true)]
    test: Vec<OsString>,
}

impl Args {
    /// The candidate has the input's name, in a folder of its own.
    fn test(&self, bytes: &[u8]) -> Result<child::Verdict<()>> {
        let _deferral = interrupts::defer();
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let path = folder.path().join(self.file.file_name().unwrap_or("shader".as_ref()));
        std::fs::write(&path, bytes)?;
        child::run(
            Command::new(&self.test[0]).args(&self.test[1..]).arg(path),
            Duration::from_secs(self.timeout.into()),
        )
    }
}

pub fn run(args: Args) -> Outcome {
    let (name, log_path) = (args.file.display().to_string(), args.file.with_extension("edits.json"));
    ensure!(
        !files::is_standard_stream(&args.output),
        "the output must be a file, since it is replaced as the shader shrinks"
    );
    let verbatim = read_code(&args.file)?;
    let (mut code, refusal) = match args.preprocessor.expand(&args.file, &verbatim) {
        Ok(code) => (code.clone(), code.check().context(name.clone()).err()),
        Err(error) => (verbatim, Some(error)),
    };
    let suffix = if matches!(code.extension(), "spv" | "wgsl") { code.extension() } else { "glsl" };
    files::check_suffix(&args.output, "the reduced shader", &[suffix])?;
    let is_valid = refusal.is_none();
    if let Some(error) = refusal {
        ensure!(!args.preserve_semantics, "--preserve-semantics needs a valid shader: {error:#}");
        report::to_stderr(&format!("shadewright: warning: {error:#}; so candidates need not be valid either\n"));
    }
    let log = read_json(&log_path)?.map(|json| Log::from_json(&json, &code)).transpose();
    let log = log.with_context(|| log_path.display().to_string())?;
    if let Some(log) = &log {
        ensure!(log.apply()? == code, "'{}' is not the log of '{name}' as it is now", log_path.display());
    }
    let original = code.to_bytes();
    args.test(&original)?
        .map_err(|message| anyhow!("the test must exit with 0 on '{name}', but does not:\n{message}"))?;
    files::write(&args.output, &original)?;

    let pool = parallel::pool(args.jobs.map(Into::into))?;
    let (batch, mut tests, mut trouble) = (pool.current_num_threads(), 1, None);
    let mut judge = |candidates: &[Code]| {
        let verdict =
            |(at, code): (usize, &Code)| args.test(&code.to_bytes()).map(|it| it.ok().map(|()| at)).transpose();
        let first =
            trouble.is_none().then(|| pool.install(|| candidates.par_iter().enumerate().find_map_first(verdict)))?;
        tests += candidates.len();
        let saved = first?.and_then(|at| files::write(&args.output, candidates[at].to_bytes()).map(|()| at));
        saved.map_err(|error| trouble = Some(error)).ok()
    };
    if let Some(log) = &log {
        code = undo(log, batch, &mut judge).apply()?;
    }
    // Without the edits that our front end refused, a variant may be valid again.
    let reduced = match is_valid || code.check().is_ok() {
        true => reduce(&code, &ReduceOptions { preserve_semantics: args.preserve_semantics, batch }, &mut judge)?,
        false => reduce_unchecked(&code, batch, &mut judge),
    };
    trouble.map_or(Ok(()), Err)?;
    let (before, after) = (original.len(), reduced.to_bytes().len());
    files::print(format!("{}: {after} bytes of {before}, from {tests} candidates\n", args.output.display()))?;
    Ok(status(true))
}

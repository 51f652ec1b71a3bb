//! The `shadewright` binary: a thin shell that reads files, calls the library and prints.
#![allow(dead_code)]

mod commands;
mod files;
mod flags;
mod old_names;
mod parallel;
mod report;

use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use flags::Flags;

/// A command that has printed its own diagnostics returns `Ok(FAILURE)`; `main` prints an `Err`.
type Outcome = anyhow::Result<ExitCode>;

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    let started_as = args.first().and_then(|program| old_names::find(Path::new(program).file_stem()?));
    let old_name = started_as.map(|tool| (tool, 1)).or_else(|| Some((old_names::find(args.get(1)?)?, 2)));
    let (name, outcome) = match old_name {
        Some(((name, run), skip)) => (name, run(Flags::new(args.into_iter().skip(skip)))),
        None => ("shadewright", commands::run(args)),
    };
    outcome.unwrap_or_else(|error| {
        // A reader that has seen enough, such as `head`, is not worth a message.
        if !error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            report::to_stderr(&format!("{name}: error: {error:#}\n"));
        }
        ExitCode::FAILURE
    })
}

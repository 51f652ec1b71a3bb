//! The `shadewright` binary: a thin shell that reads files, calls the library and prints.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod child;
mod commands;
mod files;
mod flags;
mod heap;
mod interrupts;
mod old_names;
mod out_of_memory;
mod parallel;
mod report;
mod source_options;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod start;

use std::path::Path;
use std::process::ExitCode;

use flags::Flags;

/// A command that has printed its own diagnostics returns `Ok(FAILURE)`; `main` prints an `Err`.
type Outcome = anyhow::Result<ExitCode>;

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The command line. Windows's shells leave it to the program to expand a pattern such as `*.frag`.
fn arguments() -> Vec<std::ffi::OsString> {
    #[cfg(windows)]
    return wild::args_os().collect();
    #[cfg(not(windows))]
    return std::env::args_os().collect();
}

fn main() -> ExitCode {
    let args = arguments();
    let started_as = args.first().and_then(|program| old_names::find(Path::new(program).file_stem()?));
    let old_name = started_as.map(|tool| (tool, 1)).or_else(|| Some((old_names::find(args.get(1)?)?, 2)));
    let (name, outcome) = match old_name {
        Some(((name, run), skip)) => (name, run(Flags::new(args.into_iter().skip(skip)))),
        None => ("shadewright", commands::run(args)),
    };
    outcome.unwrap_or_else(|error| {
        if !report::is_closed_pipe(&error) {
            report::to_stderr(&format!("{name}: error: {error:#}\n"));
        }
        ExitCode::FAILURE
    })
}

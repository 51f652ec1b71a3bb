//! `spirv-remap`.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use shadewright::opt::{Pass, Passes};

use super::spirv_tools::{print_help, print_version};
use crate::commands::optimize::Job;
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, status};

const HELP: &str = "\
Usage: spirv-remap [OPTIONS] --input FILE... --output FOLDER|FILE...

Numbers the ids of SPIR-V modules so that similar ones compress well together.

  -i, --input FILE...           The modules
  -o, --output FOLDER|FILE...   A folder for them all, or a file for each
  --map all|types|names|funcs   Renumber the ids; any choice renumbers all
  --dce all|types|funcs         Remove unused declarations
  --opt all|loadstore           Turn local variables into values
  -s, --strip-all, --strip all  Remove names, sources, lines and debug information
  --do-everything               All of these
  -v, -vv, --verbose [N]        Ignored
  -h, --help, --version
";

#[derive(Clone, Copy, PartialEq)]
enum Flag {
    Help,
    Version,
    Inputs,
    Outputs,
    Map,
    DeadCode,
    Optimize,
    Strip,
    Everything,
    Verbose,
    Refused,
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help -?", Takes::Nothing, Flag::Help),
    ("-V --version", Takes::Nothing, Flag::Version),
    ("-i --input", Takes::Nothing, Flag::Inputs),
    ("-o --output", Takes::Nothing, Flag::Outputs),
    ("--map", Takes::Separate, Flag::Map),
    ("--dce", Takes::Separate, Flag::DeadCode),
    ("--opt", Takes::Separate, Flag::Optimize),
    ("--strip", Takes::Separate, Flag::Strip),
    ("-s --strip-all", Takes::Nothing, Flag::Strip),
    ("--do-everything", Takes::Nothing, Flag::Everything),
    ("-v -vv -vvv -vvvv -vvvvv --verbose", Takes::Nothing, Flag::Verbose),
    ("--strip-white-list", Takes::Separate, Flag::Refused),
];

/// The passes in the order in which they run, whatever that of the flags.
fn passes(chosen: &[Flag]) -> Vec<Pass> {
    let all = [
        (Flag::Optimize, Pass::Optimize(Passes::PROMOTE)),
        (Flag::DeadCode, Pass::Optimize(Passes::DEAD_GLOBALS)),
        (Flag::Strip, Pass::StripDebug),
        (Flag::Map, Pass::CanonicalizeIds),
    ];
    let is_chosen = |flag| chosen.contains(flag) || chosen.contains(&Flag::Everything);
    all.iter().filter(|(flag, _)| is_chosen(flag)).map(|(_, pass)| pass.clone()).collect()
}

pub fn run(mut flags: Flags) -> Outcome {
    let (mut inputs, mut outputs, mut chosen) = (Vec::new(), Vec::<PathBuf>::new(), Vec::new());
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Verbose, _) => _ = flags.optional(|level| level.parse::<u32>().ok()),
            Arg::Flag(Flag::Refused, _) => return Err(flags.refuse("names are stripped all or not at all")),
            Arg::Flag(flag, parts) => {
                let is_known = |part| matches!(part, "" | "all" | "*" | "types" | "names" | "funcs" | "loadstore");
                ensure!(parts.split(',').all(is_known), flags.invalid(&parts));
                chosen.push(flag);
            }
            Arg::Path(path) if chosen.last() == Some(&Flag::Inputs) => inputs.push(path),
            Arg::Path(path) if chosen.last() == Some(&Flag::Outputs) => outputs.push(path),
            Arg::Path(path) => {
                return Err(anyhow::anyhow!("'{}' follows neither --input nor --output", path.display()));
            }
        }
    }
    ensure!(!inputs.is_empty(), "there is no input: use --input");
    if let [folder] = &outputs[..]
        && folder.is_dir()
    {
        let within = |input: &PathBuf| Ok(folder.join(input.file_name().context("an input has no file name")?));
        outputs = inputs.iter().map(within).collect::<anyhow::Result<_>>()?;
    }
    ensure!(outputs.len() == inputs.len(), "--output must name a folder that exists, or a file for each input");

    // The old tool validates nothing, so a module is held only to what the passes rely on.
    let mut job = Job { skip_validation: true, ..Job::default() };
    job.options.sequence = passes(&chosen);
    let modules = inputs.iter().map(|input| job.optimize(input)).collect::<anyhow::Result<Vec<_>>>()?;
    let edited =
        outputs.iter().zip(&modules).map(|(path, words)| files::edited(&inputs, path, bytemuck::cast_slice(words)));
    files::write_all(edited.collect())?;
    Ok(status(true))
}

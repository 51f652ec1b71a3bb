//! `spirv-as`.

use std::path::PathBuf;

use shadewright::asm::AssembleOptions;
use shadewright::source::{Diagnostic, Sources};

use super::spirv_tools::{only_input, print_help, print_version};
use crate::Outcome;
use crate::commands::assemble::assemble_file;
use crate::flags::{Arg, Flags, Row, Takes};

const HELP: &str = "\
Usage: spirv-as [OPTIONS] [FILE]

Assembles the SPIR-V listing in FILE, or on standard input.

  -o FILE                  Write the module here (default: out.spv; - is standard output)
  --target-env ENV         vulkan1.0 to vulkan1.4, spv1.0 to spv1.6, opengl4.x, opencl1.2 to opencl2.2
                           (default: the listing's `; Version:` comment, or spv1.6)
  --preserve-numeric-ids   Keep the values of ids that are numbers
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    TargetEnv,
    PreserveNumericIds,
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-o", Takes::Separate, Flag::Output),
    ("--target-env", Takes::EqualsOrSeparate, Flag::TargetEnv),
    ("--preserve-numeric-ids", Takes::Nothing, Flag::PreserveNumericIds),
];

pub fn run(mut flags: Flags) -> Outcome {
    let (mut options, mut inputs, mut output) = (AssembleOptions::default(), Vec::new(), PathBuf::from("out.spv"));
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Output, path) => output = path.into(),
            Arg::Flag(Flag::TargetEnv, name) => options.target_env = Some(name.parse()?),
            Arg::Flag(Flag::PreserveNumericIds, _) => options.preserve_numeric_ids = true,
        }
    }
    assemble_file(&only_input(inputs)?, &output, &options, render)
}

fn render(error: Diagnostic, sources: &Sources) -> String {
    let place = error.span().map(|span| sources.locate(span.start));
    let place = place.map_or_else(String::new, |place| format!("{}: {}: ", place.line, place.column));
    let help = error.help.as_ref().map_or_else(String::new, |help| format!("; {help}"));
    format!("error: {place}{}{help}\n", error.message)
}

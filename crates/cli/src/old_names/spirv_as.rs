//! `spirv-as`.

use shadewright::asm::AssembleOptions;
use shadewright::source::{Diagnostic, Sources};

use super::common_flags::{Paths, SPIRV_TOOLS, Syntax};
use super::spirv_tools::only_input;
use crate::commands::assemble::assemble_file;
use crate::flags::{Flags, Row, Takes};
use crate::{Outcome, status};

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
    TargetEnv,
    PreserveNumericIds,
}

const FLAGS: &[Row<Flag>] = &[
    ("--target-env", Takes::EqualsOrSeparate, Flag::TargetEnv),
    ("--preserve-numeric-ids", Takes::Nothing, Flag::PreserveNumericIds),
];

const SYNTAX: Syntax<Flag> = Syntax { help: HELP, family: SPIRV_TOOLS, own: FLAGS };

pub fn run(flags: Flags) -> Outcome {
    let mut options = AssembleOptions::default();
    let paths = SYNTAX.read(flags, |flag, value, _| {
        match flag {
            Flag::TargetEnv => options.target_env = Some(value.parse()?),
            Flag::PreserveNumericIds => options.preserve_numeric_ids = true,
        }
        Ok(())
    })?;
    let Some(Paths { inputs, output }) = paths else { return Ok(status(true)) };
    assemble_file(&only_input(inputs)?, &output.unwrap_or("out.spv".into()), &options, render)
}

fn render(error: Diagnostic, sources: &Sources) -> String {
    let place = error.span().map(|span| sources.locate(span.start));
    let place = place.map_or_else(String::new, |place| format!("{}: {}: ", place.line, place.column));
    let help = error.help.as_ref().map_or_else(String::new, |help| format!("; {help}"));
    format!("error: {place}{}{help}\n", error.message)
}

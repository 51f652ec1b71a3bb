//! `spirv-dis`.

use std::path::PathBuf;

use shadewright::asm::DisassembleOptions;

use super::spirv_tools::{only_input, print_help, print_version};
use crate::Outcome;
use crate::commands::disassemble::{disassemble_file, is_terminal};
use crate::flags::{Arg, Flags, Row, Takes};

const HELP: &str = "\
Usage: spirv-dis [OPTIONS] [FILE]

Prints the SPIR-V module in FILE, or on standard input. It may be binary, or hexadecimal words or bytes.

  -o FILE                    Write the listing here (default: standard output)
  --color, --no-color        Use colour or not (default: on a terminal)
  --no-header                Leave out the header comment
  --no-indent                Do not line up the opcodes
  --raw-id                   Print ids as numbers
  --nested-indent            Indent blocks by their depth in structured control flow
  --reorder-blocks           Print blocks in the order of structured control flow
  --offsets                  Show each instruction's byte offset
  --comment                  Head each section, and show each id's decorations
  --handle-unknown-opcodes   Print unknown instructions as OpUnknown instead of failing
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    Color(bool),
    Enable(fn(&mut DisassembleOptions) -> &mut bool),
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-o", Takes::Separate, Flag::Output),
    ("--color", Takes::Nothing, Flag::Color(true)),
    ("--no-color", Takes::Nothing, Flag::Color(false)),
    ("--no-header", Takes::Nothing, Flag::Enable(|it| &mut it.no_header)),
    ("--no-indent", Takes::Nothing, Flag::Enable(|it| &mut it.no_indent)),
    ("--raw-id", Takes::Nothing, Flag::Enable(|it| &mut it.raw_ids)),
    ("--nested-indent", Takes::Nothing, Flag::Enable(|it| &mut it.nested_indent)),
    ("--reorder-blocks", Takes::Nothing, Flag::Enable(|it| &mut it.reorder_blocks)),
    ("--offsets", Takes::Nothing, Flag::Enable(|it| &mut it.offsets)),
    ("--comment", Takes::Nothing, Flag::Enable(|it| &mut it.comments)),
    ("--handle-unknown-opcodes", Takes::Nothing, Flag::Enable(|it| &mut it.unknown_opcodes)),
];

pub fn run(mut flags: Flags) -> Outcome {
    let (mut options, mut inputs, mut output, mut color) =
        (DisassembleOptions::default(), Vec::new(), PathBuf::from("-"), None);
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Output, path) => output = path.into(),
            Arg::Flag(Flag::Color(wanted), _) => color = Some(wanted),
            Arg::Flag(Flag::Enable(field), _) => *field(&mut options) = true,
        }
    }
    options.color = color.unwrap_or_else(|| is_terminal(&output));
    disassemble_file(&only_input(inputs)?, &output, &options)
}

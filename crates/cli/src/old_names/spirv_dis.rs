//! `spirv-dis`.

use shadewright::asm::DisassembleOptions;

use super::common_flags::{Paths, SPIRV_TOOLS, Syntax};
use super::spirv_tools::only_input;
use crate::commands::disassemble::{disassemble_file, is_terminal};
use crate::flags::{Flags, Row, Takes};
use crate::{Outcome, status};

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
    Color(bool),
    Enable(fn(&mut DisassembleOptions) -> &mut bool),
}

const FLAGS: &[Row<Flag>] = &[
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

const SYNTAX: Syntax<Flag> = Syntax { help: HELP, family: SPIRV_TOOLS, own: FLAGS };

pub fn run(flags: Flags) -> Outcome {
    let (mut options, mut color) = (DisassembleOptions::default(), None);
    let paths = SYNTAX.read(flags, |flag, _, _| {
        match flag {
            Flag::Color(wanted) => color = Some(wanted),
            Flag::Enable(field) => *field(&mut options) = true,
        }
        Ok(())
    })?;
    let Some(Paths { inputs, output }) = paths else { return Ok(status(true)) };
    let output = output.unwrap_or("-".into());
    options.color = color.unwrap_or_else(|| is_terminal(&output));
    disassemble_file(&only_input(inputs)?, &output, &options)
}

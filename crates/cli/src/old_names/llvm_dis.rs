//! `llvm-dis`, for DXIL.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use shadewright::dx::{ListingOptions, disassemble};

use super::common_flags::{LLVM, Paths, Syntax};
use crate::commands::container::with_file;
use crate::flags::{Flags, Row, Takes};
use crate::{Outcome, files, status};

const HELP: &str = "\
Usage: llvm-dis [OPTIONS] [FILE]...

Lists the DXIL in each bitcode file or DirectX container, or on standard input, in LLVM 3.7's syntax.

  -o FILE             Write here (default: NAME.ll for NAME.bc; standard output for standard input)
  --show-annotations  Name the operation of each dx.op call in a comment
  --disable-output    Only check that the input can be read
  -f                  Write to a terminal, which is always allowed
";

#[derive(Clone, Copy)]
enum Flag {
    Annotate,
    NoOutput,
    Force,
    Refused(&'static str),
}

const FLAGS: &[Row<Flag>] = &[
    ("-show-annotations --show-annotations", Takes::Nothing, Flag::Annotate),
    ("-disable-output --disable-output", Takes::Nothing, Flag::NoOutput),
    ("-f", Takes::Nothing, Flag::Force),
    ("-color --color", Takes::Joined, Flag::Refused("messages are always plain text")),
    ("-materialize-metadata --materialize-metadata", Takes::Joined, Flag::Refused("the whole module is always read")),
    (
        "-preserve-ll-uselistorder --preserve-ll-uselistorder",
        Takes::Joined,
        Flag::Refused("use-list orders are not kept"),
    ),
];

fn default_output(input: &Path) -> PathBuf {
    match input.extension() {
        _ if files::is_standard_stream(input) => input.to_owned(),
        Some(extension) if extension.eq_ignore_ascii_case("bc") => input.with_extension("ll"),
        _ => input.with_added_extension("ll"),
    }
}

const SYNTAX: Syntax<Flag> = Syntax { help: HELP, family: LLVM, own: FLAGS };

pub fn run(flags: Flags) -> Outcome {
    let (mut name_operations, mut writes) = (false, true);
    let paths = SYNTAX.read(flags, |flag, _, flags| {
        match flag {
            Flag::Annotate => name_operations = true,
            Flag::NoOutput => writes = false,
            Flag::Force => {}
            Flag::Refused(reason) => return Err(flags.refuse(reason)),
        }
        Ok(())
    })?;
    let Some(Paths { mut inputs, output }) = paths else { return Ok(status(true)) };
    ensure!(inputs.len() <= 1 || output.is_none(), "-o cannot be used with several input files");
    inputs.extend(inputs.is_empty().then(|| "-".into()));
    let mut listings = Vec::new();
    for input in &inputs {
        let module_id = if files::is_standard_stream(input) { "<stdin>".into() } else { input.to_string_lossy() };
        let listing =
            with_file(input, |file| disassemble(file, ListingOptions { module_id: &module_id, name_operations }))?;
        if writes {
            listings.push(files::Output::new(
                output.clone().unwrap_or_else(|| default_output(input)),
                listing.into_bytes(),
            ));
        }
    }
    files::write_all(listings).map(|()| status(true))
}

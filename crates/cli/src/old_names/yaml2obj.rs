//! `yaml2obj`, for DirectX containers.

use std::path::PathBuf;

use anyhow::ensure;
use shadewright::dx::yaml::{Dialect, expand_macros, from_yaml};

use super::spirv_tools::{only_input, print_help, print_version};
use crate::commands::container::with_file;
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, status};

const HELP: &str = "\
Usage: yaml2obj [OPTIONS] [FILE]

Makes the DirectX container that the `!dxcontainer` document in FILE, or on standard input, describes.

  -o FILE           Write here (default: standard output)
  -D NAME=VALUE     Replace [[NAME]] and [[NAME=default]] by VALUE
  -E                Only print the text with its macros replaced
  --docnum=N        Use the Nth document (default: 1)
  --max-size=BYTES  Refuse to write more than this
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    Define,
    Preprocess,
    Document,
    MaxSize,
}

const FLAGS: &[Row<Flag>] = &[
    ("-h -help --help --help-list", Takes::Nothing, Flag::Help),
    ("-version --version", Takes::Nothing, Flag::Version),
    ("-o", Takes::JoinedOrSeparate, Flag::Output),
    ("-o= --o=", Takes::Joined, Flag::Output),
    ("-D", Takes::JoinedOrSeparate, Flag::Define),
    ("-E", Takes::Nothing, Flag::Preprocess),
    ("-docnum --docnum", Takes::EqualsOrSeparate, Flag::Document),
    ("-max-size --max-size", Takes::EqualsOrSeparate, Flag::MaxSize),
];

pub fn run(mut flags: Flags) -> Outcome {
    let (mut inputs, mut output, mut macros) = (Vec::new(), PathBuf::from("-"), Vec::new());
    let (mut document, mut max_size, mut only_preprocess) = (1, 0, false);
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Output, path) => output = path.into(),
            Arg::Flag(Flag::Define, text) => {
                let (name, value) =
                    text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| flags.invalid(&text))?;
                ensure!(macros.iter().all(|(known, _)| known != name), "'{name}' is defined twice");
                macros.push((name.to_owned(), value.to_owned()));
            }
            Arg::Flag(Flag::Preprocess, _) => only_preprocess = true,
            Arg::Flag(Flag::Document, text) => document = text.parse().map_err(|_| flags.invalid(&text))?,
            Arg::Flag(Flag::MaxSize, text) => max_size = text.parse().map_err(|_| flags.invalid(&text))?,
        }
    }
    let bytes = with_file(&only_input(inputs)?, |text| {
        let text = expand_macros(&shadewright::source::decode(text), &macros);
        if only_preprocess { Ok(text.into_bytes()) } else { from_yaml(&text, document, Dialect::Llvm) }
    })?;
    ensure!(
        max_size == 0 || bytes.len() <= max_size,
        "the output has {} bytes, more than --max-size allows",
        bytes.len()
    );
    files::write(&output, bytes).map(|()| status(true))
}

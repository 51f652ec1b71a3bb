//! `yaml2obj`, for DirectX containers.

use anyhow::ensure;
use shadewright::dx::yaml::{Dialect, expand_macros, from_yaml};

use super::common_flags::{LLVM, Paths, Syntax};
use super::spirv_tools::only_input;
use crate::commands::container::with_file;
use crate::flags::{Flags, Row, Takes};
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
    Define,
    Preprocess,
    Document,
    MaxSize,
}

const FLAGS: &[Row<Flag>] = &[
    ("-D", Takes::JoinedOrSeparate, Flag::Define),
    ("-E", Takes::Nothing, Flag::Preprocess),
    ("-docnum --docnum", Takes::EqualsOrSeparate, Flag::Document),
    ("-max-size --max-size", Takes::EqualsOrSeparate, Flag::MaxSize),
];

const SYNTAX: Syntax<Flag> = Syntax { help: HELP, family: LLVM, own: FLAGS };

pub fn run(flags: Flags) -> Outcome {
    let (mut macros, mut document, mut max_size, mut only_preprocess) = (Vec::new(), 1, 0, false);
    let paths = SYNTAX.read(flags, |flag, text, flags| {
        match flag {
            Flag::Define => {
                let (name, value) =
                    text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or_else(|| flags.invalid(&text))?;
                ensure!(macros.iter().all(|(known, _)| known != name), "'{name}' is defined twice");
                macros.push((name.to_owned(), value.to_owned()));
            }
            Flag::Preprocess => only_preprocess = true,
            Flag::Document => document = text.parse().map_err(|_| flags.invalid(&text))?,
            Flag::MaxSize => max_size = text.parse().map_err(|_| flags.invalid(&text))?,
        }
        Ok(())
    })?;
    let Some(Paths { inputs, output }) = paths else { return Ok(status(true)) };
    let bytes = with_file(&only_input(inputs)?, |text| {
        let text = expand_macros(&shadewright::source::decode(text), &macros);
        if only_preprocess { Ok(text.into_bytes()) } else { from_yaml(&text, document, Dialect::Llvm) }
    })?;
    ensure!(
        max_size == 0 || bytes.len() <= max_size,
        "the output has {} bytes, more than --max-size allows",
        bytes.len()
    );
    files::write(&output.unwrap_or("-".into()), bytes).map(|()| status(true))
}

//! `obj2yaml`, for DirectX containers.

use std::path::PathBuf;

use shadewright::dx::yaml::{Dialect, to_yaml};

use super::spirv_tools::{only_input, print_help, print_version};
use crate::commands::container::with_file;
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files, report, status};

const HELP: &str = "\
Usage: obj2yaml [FILE] [-o FILE]

Describes the DirectX container in FILE, or on standard input, as YAML.
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    MachO,
}

const FLAGS: &[Row<Flag>] = &[
    ("-h -help --help --help-list", Takes::Nothing, Flag::Help),
    ("-version --version", Takes::Nothing, Flag::Version),
    ("-o", Takes::JoinedOrSeparate, Flag::Output),
    ("-o= --o=", Takes::Joined, Flag::Output),
    ("-raw-segment --raw-segment", Takes::Joined, Flag::MachO),
];

pub fn run(mut flags: Flags) -> Outcome {
    let (mut inputs, mut output) = (Vec::new(), PathBuf::from("-"));
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Output, path) => output = path.into(),
            Arg::Flag(Flag::MachO, _) => return Err(flags.refuse("only DirectX containers can be read")),
        }
    }
    let description = with_file(&only_input(inputs)?, |file| to_yaml(file, Dialect::Llvm))?;
    files::write(&output, description.text)?;
    if !description.lost.is_empty() {
        let names: Vec<_> = description.lost.iter().take(24).map(ToString::to_string).collect();
        let names = names.join(", ");
        report::to_stderr(&format!(
            "obj2yaml: warning: LLVM's schema leaves out the contents of {names}; `shadewright container to-yaml` keeps them\n"
        ));
    }
    Ok(status(true))
}

//! `obj2yaml`, for DirectX containers.

use shadewright::dx::yaml::{Dialect, to_yaml};

use super::common_flags::{LLVM, Paths, Syntax};
use super::spirv_tools::only_input;
use crate::commands::container::with_file;
use crate::flags::{Flags, Row, Takes};
use crate::{Outcome, files, report, status};

const HELP: &str = "\
Usage: obj2yaml [FILE] [-o FILE]

Describes the DirectX container in FILE, or on standard input, as YAML.
";

#[derive(Clone, Copy)]
enum Flag {
    MachO,
}

const FLAGS: &[Row<Flag>] = &[("-raw-segment --raw-segment", Takes::Joined, Flag::MachO)];

const SYNTAX: Syntax<Flag> = Syntax { help: HELP, family: LLVM, own: FLAGS };

pub fn run(flags: Flags) -> Outcome {
    let paths = SYNTAX.read(flags, |Flag::MachO, _, flags| Err(flags.refuse("only DirectX containers can be read")))?;
    let Some(Paths { inputs, output }) = paths else { return Ok(status(true)) };
    let description = with_file(&only_input(inputs)?, |file| to_yaml(file, Dialect::Llvm))?;
    files::write(&output.unwrap_or("-".into()), description.text)?;
    if !description.lost.is_empty() {
        let names: Vec<_> = description.lost.iter().take(24).map(ToString::to_string).collect();
        let names = names.join(", ");
        report::to_stderr(&format!(
            "obj2yaml: warning: LLVM's schema leaves out the contents of {names}; `shadewright container to-yaml` keeps them\n"
        ));
    }
    Ok(status(true))
}

//! `spirv-link`.

use super::spirv_tools::{print_help, print_version};
use crate::Outcome;
use crate::commands::link::{self, Args};
use crate::flags::{Arg, Flags, Row, Takes};

const HELP: &str = "\
Usage: spirv-link [OPTIONS] FILE...

Joins SPIR-V modules into one, resolving each import to the export of the same name.

  -o FILE                    Write the result here (default: out.spv)
  --create-library           Keep exports, so that the result can be linked again
  --allow-partial-linkage    Let imports that nothing exports stay imports
  --use-highest-version      Accept modules of different SPIR-V versions
  --target-env ENV           Refuse modules that are newer than this environment takes
  --verify-ids               Validate the result
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    TargetEnv,
    Enable(fn(&mut Args) -> &mut bool),
    Refused(&'static str),
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-o", Takes::Separate, Flag::Output),
    ("--target-env", Takes::EqualsOrSeparate, Flag::TargetEnv),
    ("--create-library", Takes::Nothing, Flag::Enable(|it| &mut it.create_library)),
    ("--allow-partial-linkage", Takes::Nothing, Flag::Enable(|it| &mut it.allow_partial_linkage)),
    ("--use-highest-version", Takes::Nothing, Flag::Enable(|it| &mut it.use_highest_version)),
    ("--verify-ids", Takes::Nothing, Flag::Enable(|it| &mut it.validate)),
    ("--allow-pointer-mismatch", Takes::Nothing, Flag::Refused("an import and its export must have the same type")),
    (
        "--fnvar-targets --fnvar-architectures --fnvar-capabilities",
        Takes::Joined,
        Flag::Refused("modules are not combined into SPV_INTEL_function_variants"),
    ),
];

pub fn run(mut flags: Flags) -> Outcome {
    let mut args = Args { output: "out.spv".into(), ..Args::default() };
    while let Some(arg) = flags.next(FLAGS)? {
        match arg {
            Arg::Path(path) => args.inputs.push(path),
            Arg::Flag(Flag::Help, _) => return print_help(HELP),
            Arg::Flag(Flag::Version, _) => return print_version(),
            Arg::Flag(Flag::Output, path) => args.output = path.into(),
            Arg::Flag(Flag::TargetEnv, name) => args.target_env = Some(name.parse()?),
            Arg::Flag(Flag::Enable(field), _) => *field(&mut args) = true,
            Arg::Flag(Flag::Refused(reason), _) => return Err(flags.refuse(reason)),
        }
    }
    link::run(args)
}

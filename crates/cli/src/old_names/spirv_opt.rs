//! `spirv-opt`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadewright::opt::{self, PASSES, Pass};

use super::spirv_tools::{only_input, print_help, print_version};
use crate::commands::optimize::{Job, list_passes};
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files};

const HELP: &str = "\
Usage: spirv-opt [OPTIONS] [FILE] -o FILE

Validates and optimises the SPIR-V module in FILE, or on standard input. Passes run in the order given.

  -O, -Os                    Optimise for speed, or for size
  -Oconfig=FILE              Read more flags from FILE
  --preserve-bindings        Keep even the resources that no function mentions
  --preserve-interface       Keep every variable that an entry point lists
  --preserve-spec-constants  Always so
  --target-env=ENV           The environment that the input is validated for
  --scalar-block-layout, --workgroup-scalar-block-layout, --relax-block-layout, --skip-block-layout,
  --uniform-buffer-standard-layout, --relax-struct-store, --relax-logical-pointer, --before-hlsl-legalization,
  --max-id-bound=N           As for spirv-val
  --skip-validation          Check only what the passes rely on
  --validate-after-all       Validate the result
  --print-all                List the module on standard error before each pass, and after the last
  --time-report              Say on standard error how long each pass takes
  -h, --help, --version

Passes:
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    Config,
    TargetEnv,
    IdBound,
    /// A pass, by its name and perhaps `=VALUE`.
    Pass,
    Enable(fn(&mut Job) -> &mut bool),
    Ignored,
    Refused(&'static str),
}

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-o", Takes::Separate, Flag::Output),
    ("-O -Os", Takes::Nothing, Flag::Pass),
    ("--", Takes::Joined, Flag::Pass),
    ("-Oconfig=", Takes::Joined, Flag::Config),
    ("--target-env", Takes::EqualsOrSeparate, Flag::TargetEnv),
    ("--max-id-bound=", Takes::Joined, Flag::IdBound),
    ("--print-all", Takes::Nothing, Flag::Enable(|it| &mut it.prints_steps)),
    ("--time-report", Takes::Nothing, Flag::Enable(|it| &mut it.times_steps)),
    ("--preserve-bindings", Takes::Nothing, Flag::Enable(|it| &mut it.options.preserve_bindings)),
    ("--preserve-interface", Takes::Nothing, Flag::Enable(|it| &mut it.options.preserve_interface)),
    ("--skip-validation", Takes::Nothing, Flag::Enable(|it| &mut it.skip_validation)),
    ("--validate-after-all", Takes::Nothing, Flag::Enable(|it| &mut it.validate_output)),
    ("--relax-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.validation.relax_block_layout)),
    ("--scalar-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.validation.scalar_block_layout)),
    ("--skip-block-layout", Takes::Nothing, Flag::Enable(|it| &mut it.validation.skip_block_layout)),
    ("--relax-struct-store", Takes::Nothing, Flag::Enable(|it| &mut it.validation.relax_struct_store)),
    ("--relax-logical-pointer", Takes::Nothing, Flag::Enable(|it| &mut it.validation.relax_logical_pointer)),
    ("--before-hlsl-legalization", Takes::Nothing, Flag::Enable(|it| &mut it.validation.before_hlsl_legalization)),
    (
        "--workgroup-scalar-block-layout",
        Takes::Nothing,
        Flag::Enable(|it| &mut it.validation.workgroup_scalar_block_layout),
    ),
    (
        "--uniform-buffer-standard-layout",
        Takes::Nothing,
        Flag::Enable(|it| &mut it.validation.uniform_buffer_standard_layout),
    ),
    // No pass removes one.
    ("--preserve-spec-constants", Takes::Nothing, Flag::Ignored),
    ("--convert-to-untyped", Takes::Nothing, Flag::Refused("pointers keep their types")),
];

#[derive(Default)]
struct Line {
    job: Job,
    inputs: Vec<PathBuf>,
    output: Option<PathBuf>,
}

pub fn run(flags: Flags) -> Outcome {
    let mut line = Line::default();
    if let Some(done) = line.read(flags, false)? {
        return Ok(done);
    }
    let output = line.output.context("an output file is required: use -o")?;
    line.job.run(&only_input(line.inputs)?, &output)
}

impl Line {
    /// Gives an exit status if a flag has answered the whole command.
    fn read(&mut self, mut flags: Flags, is_config: bool) -> Result<Option<std::process::ExitCode>> {
        while let Some(arg) = flags.next(FLAGS)? {
            match arg {
                Arg::Path(path) => self.inputs.push(path),
                Arg::Flag(Flag::Help, _) => return print_help(&(HELP.to_owned() + &list_passes("--"))).map(Some),
                Arg::Flag(Flag::Version, _) => return print_version().map(Some),
                Arg::Flag(Flag::Output, path) => self.output = Some(path.into()),
                Arg::Flag(Flag::Config, _) if is_config => {
                    return Err(flags.refuse("one file of flags cannot name another"));
                }
                Arg::Flag(Flag::Config, path) => {
                    if let Some(done) = self.read(config(path.as_ref())?, true)? {
                        return Ok(Some(done));
                    }
                }
                Arg::Flag(Flag::TargetEnv, name) => self.job.validation.target_env = name.parse()?,
                Arg::Flag(Flag::IdBound, bound) => {
                    self.job.validation.limits.id_bound = bound.parse().map_err(|_| flags.invalid(&bound))?
                }
                Arg::Flag(Flag::Pass, _) => self.job.add_pass(pass(&mut flags)?),
                Arg::Flag(Flag::Ignored, _) => {}
                Arg::Flag(Flag::Enable(field), _) => *field(&mut self.job) = true,
                Arg::Flag(Flag::Refused(reason), _) => return Err(flags.refuse(reason)),
            }
        }
        Ok(None)
    }
}

/// The pass that the current flag names. A value that it needs may be the next argument.
fn pass(flags: &mut Flags) -> Result<Pass> {
    let mut text = flags.current().to_owned();
    if PASSES.iter().any(|known| text.strip_prefix("--") == Some(known.name) && known.required_value().is_some()) {
        text = format!("{text}={}", flags.value()?);
    }
    text.parse().map_err(|error| match error {
        opt::Error::UnknownPass(_) => anyhow::anyhow!("unknown argument: '{}'", flags.current()),
        other => other.into(),
    })
}

/// Flags separated by white space. A line that starts with `#` is a comment.
fn config(path: &Path) -> Result<Flags> {
    let text = files::read_text(path)?;
    Ok(Flags::new(
        text.lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(str::split_whitespace)
            .map(OsString::from),
    ))
}

/// What a list of flags asks of the optimiser, for a script that names its passes.
pub fn options(flags: &[String]) -> Result<shadewright::opt::Options> {
    let mut line = Line::default();
    line.read(Flags::new(flags.iter().map(OsString::from)), true)?;
    Ok(line.job.options)
}

//! `spirv-opt`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use shadewright::opt::Passes;

use super::spirv_tools::{only_input, print_help, print_version};
use crate::commands::optimize::{Job, spec_constant};
use crate::flags::{Arg, Flags, Row, Takes};
use crate::{Outcome, files};

const HELP: &str = "\
Usage: spirv-opt [OPTIONS] [FILE] -o FILE

Validates and optimises the SPIR-V module in FILE, or on standard input. Ids come out compact.

  -O, -Os                    Optimise for speed, or for size
  -Oconfig=FILE              Read more flags from FILE
  --PASS                     Any optimisation pass of SPIRV-Tools selects the pass that covers it
  --strip-debug              Remove names, sources, lines and debug information
  --strip-nonsemantic        Remove non-semantic instructions and HLSL's reflection decorations
  --set-spec-const-default-value \"ID:VALUE ...\", --freeze-spec-const, --fold-spec-const-op-composite
  --preserve-bindings        Keep even the resources that no function mentions
  --preserve-interface       Keep every variable that an entry point lists
  --preserve-spec-constants  Always so
  --target-env=ENV           The environment that the input is validated for
  --scalar-block-layout, --workgroup-scalar-block-layout, --relax-block-layout, --skip-block-layout,
  --uniform-buffer-standard-layout, --relax-struct-store, --relax-logical-pointer, --before-hlsl-legalization,
  --max-id-bound=N           As for spirv-val
  --skip-validation          Check only what the passes rely on
  --validate-after-all       Validate the result
  -h, --help, --version
";

#[derive(Clone, Copy)]
enum Flag {
    Help,
    Version,
    Output,
    Config,
    TargetEnv,
    IdBound,
    SpecValues,
    Size,
    Select(Passes),
    /// Takes `=NUMBER`, which tunes a decision that our pass makes by itself.
    Tuned(Passes),
    Enable(fn(&mut Job) -> &mut bool),
    Refused(&'static str),
}

const fn both(one: Passes, other: Passes) -> Passes {
    one.union(other)
}

const VALUES: Passes = both(Passes::SIMPLIFY, Passes::DEAD_CODE);
const BRANCHES: Passes = both(Passes::SIMPLIFY, Passes::MERGE_BLOCKS);

const FLAGS: &[Row<Flag>] = &[
    ("-h --help", Takes::Nothing, Flag::Help),
    ("--version", Takes::Nothing, Flag::Version),
    ("-o", Takes::Separate, Flag::Output),
    ("-O", Takes::Nothing, Flag::Select(Passes::all())),
    ("-Os", Takes::Nothing, Flag::Size),
    ("-Oconfig=", Takes::Joined, Flag::Config),
    ("--target-env", Takes::EqualsOrSeparate, Flag::TargetEnv),
    ("--max-id-bound=", Takes::Joined, Flag::IdBound),
    ("--set-spec-const-default-value", Takes::EqualsOrSeparate, Flag::SpecValues),
    ("--freeze-spec-const", Takes::Nothing, Flag::Enable(|it| &mut it.options.freeze_spec_constants)),
    ("--strip-debug", Takes::Nothing, Flag::Enable(|it| &mut it.options.strip_debug)),
    ("--strip-nonsemantic --strip-reflect", Takes::Nothing, Flag::Enable(|it| &mut it.options.strip_nonsemantic)),
    ("--flatten-decorations", Takes::Nothing, Flag::Enable(|it| &mut it.options.flatten_decorations)),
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
    // Every run does these.
    ("--compact-ids --preserve-spec-constants", Takes::Nothing, Flag::Select(Passes::empty())),
    (
        "--inline-entry-points-exhaustive --inline-entry-points-opaque --merge-return",
        Takes::Nothing,
        Flag::Select(Passes::INLINE),
    ),
    ("--private-to-local", Takes::Nothing, Flag::Select(Passes::PRIVATE_TO_LOCAL)),
    ("--scalar-replacement", Takes::Joined, Flag::Tuned(Passes::SPLIT)),
    (
        "--ssa-rewrite --convert-local-access-chains --eliminate-local-multi-store --eliminate-local-single-block \
         --eliminate-local-single-store",
        Takes::Nothing,
        Flag::Select(Passes::PROMOTE),
    ),
    ("--copy-propagate-arrays", Takes::Nothing, Flag::Select(both(Passes::COPY_ARRAYS, VALUES))),
    (
        "--ccp --simplify-instructions --eliminate-insert-extract --redundancy-elimination --local-redundancy-elimination \
         --combine-access-chains --strength-reduction",
        Takes::Nothing,
        Flag::Select(Passes::SIMPLIFY),
    ),
    ("--reduce-load-size", Takes::Joined, Flag::Tuned(both(Passes::COPY_ARRAYS, VALUES))),
    ("--eliminate-dead-branches", Takes::Nothing, Flag::Select(BRANCHES)),
    ("--merge-blocks --cfg-cleanup", Takes::Nothing, Flag::Select(Passes::MERGE_BLOCKS)),
    ("--if-conversion", Takes::Nothing, Flag::Select(Passes::IF_CONVERSION)),
    ("--loop-unroll", Takes::Nothing, Flag::Select(both(Passes::UNROLL, BRANCHES))),
    ("--vector-dce --eliminate-dead-inserts", Takes::Nothing, Flag::Select(Passes::DEAD_CODE)),
    ("--eliminate-dead-code-aggressive", Takes::Nothing, Flag::Select(both(Passes::DEAD_CODE, Passes::DEAD_GLOBALS))),
    (
        "--eliminate-dead-const --eliminate-dead-functions --eliminate-dead-variables --unify-const --remove-duplicates \
         --remove-unused-interface-variables",
        Takes::Nothing,
        Flag::Select(Passes::DEAD_GLOBALS),
    ),
    ("--fold-spec-const-op-composite", Takes::Nothing, Flag::Select(Passes::FOLD_SPEC_CONSTANTS)),
    // Drivers reshape loops themselves; what gains from these is the simplification that follows them.
    (
        "--loop-invariant-code-motion --loop-unswitch --loop-peeling --loop-peeling-threshold --loop-fission --loop-fusion \
         --loop-unroll-partial --code-sink",
        Takes::Joined,
        Flag::Tuned(both(VALUES, BRANCHES)),
    ),
    (
        "--print-all --time-report",
        Takes::Nothing,
        Flag::Refused("passes run fused, so there is nothing to show between them"),
    ),
    ("--canonicalize-ids", Takes::Nothing, Flag::Refused("ids are always numbered in order; see --compact-ids")),
    (
        "--legalize-hlsl --legalize-multidim-array --fix-func-call-param --fix-storage-class --replace-invalid-opcode \
         --interpolate-fixup --inv-interlock-placement",
        Takes::Nothing,
        Flag::Refused("it repairs invalid modules, and only valid ones are taken"),
    ),
    (
        "--amd-ext-to-khr --convert-relaxed-to-half --relax-float-ops --convert-to-sampled-image --descriptor-scalar-replacement \
         --descriptor-composite-scalar-replacement --descriptor-array-scalar-replacement --eliminate-dead-input-components \
         --eliminate-dead-members --replace-desc-array-access-using-var-index --spread-volatile-semantics \
         --graphics-robust-access --modify-maximal-reconvergence --resolve-binding-conflicts --split-combined-image-sampler \
         --struct-packing --switch-descriptorset --trim-capabilities --upgrade-memory-model --workaround-1209 --wrap-opkill \
         --remove-dont-inline",
        Takes::Joined,
        Flag::Refused("it changes what a module means or needs, and no pass here does"),
    ),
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
            let options = &mut self.job.options;
            match arg {
                Arg::Path(path) => self.inputs.push(path),
                Arg::Flag(Flag::Help, _) => return print_help(HELP).map(Some),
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
                Arg::Flag(Flag::SpecValues, pairs) => {
                    for pair in pairs.split_whitespace() {
                        options.spec_constants.push(spec_constant(pair, ':').map_err(|message| anyhow!(message))?);
                    }
                }
                Arg::Flag(Flag::Size, _) => (options.passes, options.prefer_size) = (Passes::all(), true),
                Arg::Flag(Flag::Select(passes), _) => options.passes |= passes,
                Arg::Flag(Flag::Tuned(passes), value)
                    if value.is_empty()
                        || value.strip_prefix('=').is_some_and(|number| number.parse::<f64>().is_ok()) =>
                {
                    options.passes |= passes;
                }
                Arg::Flag(Flag::Tuned(_), value) => return Err(flags.invalid(&value)),
                Arg::Flag(Flag::Enable(field), _) => *field(&mut self.job) = true,
                Arg::Flag(Flag::Refused(reason), _) => return Err(flags.refuse(reason)),
            }
        }
        Ok(None)
    }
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

//! `shadewright optimize`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::builder::{PossibleValue, TypedValueParser};
use shadewright::opt::{self, Options, PASSES, Pass, Passes};
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::validate;

use crate::heap::Work;
use crate::{Outcome, files, report, status};

const EXAMPLES: &str = "\
Examples:
  shadewright optimize blur.spv -o small.spv --strip-debug
  shadewright optimize blur.spv -o plain.spv --pass merge-return --pass O --pass trim-capabilities";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, after_long_help = EXAMPLES)]
pub struct Args {
    /// The module, or - for standard input
    input: PathBuf,
    /// Where to write the result; it may be the input
    #[arg(short, long)]
    output: PathBuf,
    /// Prefer a small module: do not copy large functions or loops
    #[arg(short, long)]
    size: bool,
    /// Run these passes, in order, in place of the usual optimisation
    #[arg(short, long, value_name = "NAME[=VALUE]", value_parser = PassParser)]
    pass: Vec<Pass>,
    /// The environment that the input is validated for
    #[arg(long, value_name = "ENV")]
    target_env: Option<TargetEnv>,
    /// Accept blocks with scalar layout
    #[arg(long)]
    scalar_block_layout: bool,
    /// Keep even the resources that no function mentions
    #[arg(long)]
    preserve_bindings: bool,
    /// Keep every variable that an entry point lists
    #[arg(long)]
    preserve_interface: bool,
    /// Remove names, sources, lines and debug information
    #[arg(long)]
    strip_debug: bool,
    /// Remove non-semantic instructions and HLSL's reflection decorations
    #[arg(long)]
    strip_nonsemantic: bool,
    /// Change the default value of a specialization constant
    #[arg(long, value_name = "ID=VALUE", value_parser = spec_constant)]
    spec_constant: Vec<(u32, String)>,
    /// Turn specialization constants into ordinary ones
    #[arg(long)]
    freeze_spec_constants: bool,
}

fn spec_constant(text: &str) -> Result<(u32, String), String> {
    let pair = text.split_once('=').and_then(|(id, value)| Some((id.parse().ok()?, value.to_owned())));
    pair.ok_or_else(|| format!("expected a number, '=' and a value, not '{text}'"))
}

/// Offers the passes' names to help and to shells, and lists them only when one of those asks.
#[derive(Clone)]
struct PassParser;

impl TypedValueParser for PassParser {
    type Value = Pass;

    fn parse_ref(&self, command: &clap::Command, arg: Option<&clap::Arg>, value: &OsStr) -> Result<Pass, clap::Error> {
        str::parse::<Pass>.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(PASSES.iter().map(|pass| {
            let value = pass.required_value().map(|form| format!("(={form}) ")).unwrap_or_default();
            PossibleValue::new(pass.name).help(format!("{value}{}", pass.summary))
        })))
    }
}

/// Two lines of help for each pass, with `prefix` before its name.
pub fn list_passes(prefix: &str) -> String {
    let entry = |pass: &opt::NamedPass| {
        let value = pass.required_value().map(|form| format!("={form}")).unwrap_or_default();
        format!("  {prefix}{}{value}\n      {}\n", pass.name, pass.summary)
    };
    PASSES.iter().map(entry).collect()
}

/// One run of the optimiser, from file to file.
#[derive(Default)]
pub struct Job {
    pub options: Options,
    pub validation: validate::Options,
    pub skip_validation: bool,
    pub validate_output: bool,
    /// Each of these has the passes run one at a time, with a report on standard error.
    pub prints_steps: bool,
    pub times_steps: bool,
}

pub fn run(args: Args) -> Outcome {
    files::check_module_suffix(&args.output)?;
    let options = Options {
        prefer_size: args.size,
        preserve_bindings: args.preserve_bindings,
        preserve_interface: args.preserve_interface,
        strip_debug: args.strip_debug,
        strip_nonsemantic: args.strip_nonsemantic,
        spec_constants: args.spec_constant,
        freeze_spec_constants: args.freeze_spec_constants,
        passes: if args.pass.is_empty() { Passes::all() } else { Passes::empty() },
        ..Options::default()
    };
    let mut validation = validate::Options::new(args.target_env.unwrap_or(TargetEnv::UNIVERSAL));
    validation.scalar_block_layout = args.scalar_block_layout;
    let mut job = Job { options, validation, ..Job::default() };
    args.pass.into_iter().for_each(|pass| job.add_pass(pass));
    job.run(&args.input, &args.output)
}

impl Job {
    pub fn add_pass(&mut self, pass: Pass) {
        self.skip_validation |= pass.repairs();
        self.options.sequence.push(pass);
    }

    pub fn run(&self, input: &Path, output: &Path) -> Outcome {
        let words = self.optimize(input)?;
        files::write_all(vec![files::edited(&[input], output, bytemuck::cast_slice(&words))])?;
        Ok(status(true))
    }

    /// The module in the file `input`, after the passes.
    pub fn optimize(&self, input: &Path) -> Result<Vec<u32>> {
        self.optimize_bytes(&files::read_for(Work::Optimize, input)?).with_context(|| input.display().to_string())
    }

    fn optimize_bytes(&self, bytes: &[u8]) -> Result<Vec<u32>> {
        let words = words_from_bytes(bytes)?;
        if !self.skip_validation {
            validate::validate(&words, &self.validation)?;
        }
        let result = match (self.prints_steps || self.times_steps, self.skip_validation) {
            (true, _) => self.step_by_step(words.into())?,
            (false, true) => opt::optimize(&words, &self.options)?,
            (false, false) => opt::optimize_valid(&words, &self.options)?,
        };
        if self.validate_output {
            validate::validate(&result, &self.validation).context("the optimised module is invalid")?;
        }
        Ok(result)
    }

    fn step_by_step(&self, original: Vec<u32>) -> Result<Vec<u32>> {
        let print = |title: String, words: &[u32]| -> Result<()> {
            if self.prints_steps {
                report::to_stderr(&format!(
                    "; {title}\n{}",
                    shadewright::asm::disassemble(words, &Default::default())?
                ));
            }
            Ok(())
        };
        let only = |sequence: &[Pass]| Options { sequence: sequence.to_vec(), ..self.options.clone() };
        let mut words = original.clone();
        for pass in &self.options.sequence {
            print(format!("IR before pass {pass:?}"), &words)?;
            let start = std::time::Instant::now();
            words = opt::optimize(&words, &only(std::slice::from_ref(pass)))?;
            if self.times_steps {
                report::to_stderr(&format!("{:10.3} ms  {pass:?}\n", start.elapsed().as_secs_f64() * 1e3));
            }
        }
        // Watching must not change the result, and passes that run together may find more.
        let result = opt::optimize(&original, &self.options)?;
        print("IR after last pass".into(), &result)?;
        Ok(result)
    }
}

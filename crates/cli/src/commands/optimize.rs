//! `shadewright optimize`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadewright::opt::{self, Options};
use shadewright::spirv::{TargetEnv, words_from_bytes};
use shadewright::validate;

use crate::heap::Work;
use crate::{Outcome, files, status};

const EXAMPLES: &str = "\
Example:
  shadewright optimize blur.spv -o small.spv --strip-debug";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The module, or - for standard input
    input: PathBuf,
    /// Where to write the result; it may be the input
    #[arg(short, long)]
    output: PathBuf,
    /// Prefer a small module: do not copy large functions or loops
    #[arg(short, long)]
    size: bool,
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
    #[arg(long, value_name = "ID=VALUE", value_parser = |text: &str| spec_constant(text, '='))]
    spec_constant: Vec<(u32, String)>,
    /// Turn specialization constants into ordinary ones
    #[arg(long)]
    freeze_spec_constants: bool,
}

/// `ID`, the separator, then a value.
pub fn spec_constant(text: &str, separator: char) -> Result<(u32, String), String> {
    let pair = text.split_once(separator).and_then(|(id, value)| Some((id.parse().ok()?, value.to_owned())));
    pair.ok_or_else(|| format!("expected a number, '{separator}' and a value, not '{text}'"))
}

/// One run of the optimiser, from file to file.
#[derive(Default)]
pub struct Job {
    pub options: Options,
    pub validation: validate::Options,
    pub skip_validation: bool,
    pub validate_output: bool,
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
        ..Options::performance()
    };
    let mut validation = validate::Options::new(args.target_env.unwrap_or(TargetEnv::UNIVERSAL));
    validation.scalar_block_layout = args.scalar_block_layout;
    Job { options, validation, ..Job::default() }.run(&args.input, &args.output)
}

impl Job {
    pub fn run(&self, input: &Path, output: &Path) -> Outcome {
        let words =
            self.optimize(&files::read_for(Work::Optimize, input)?).with_context(|| input.display().to_string())?;
        files::write_all(vec![files::edited(&[input], output, bytemuck::cast_slice(&words))])?;
        Ok(status(true))
    }

    fn optimize(&self, bytes: &[u8]) -> Result<Vec<u32>> {
        let words = words_from_bytes(bytes)?;
        let result = if self.skip_validation {
            opt::optimize(&words, &self.options)?
        } else {
            validate::validate(&words, &self.validation)?;
            opt::optimize_valid(&words, &self.options)?
        };
        if self.validate_output {
            validate::validate(&result, &self.validation).context("the optimised module is invalid")?;
        }
        Ok(result)
    }
}

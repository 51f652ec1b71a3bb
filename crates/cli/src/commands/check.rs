//! `shadewright check`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shadewright::source::Diagnostic;
use shadewright::spirv::words_from_bytes;
use shadewright::{Compilation, CompileOptions, validate};

use crate::heap::Work;
use crate::report::{self, MessageFormat};
use crate::source_options::{SourceOptions, is_module};
use crate::{Outcome, files, parallel, status};

const EXAMPLES: &str = "\
Examples:
  shadewright check shaders/*.frag shaders/*.wgsl
  shadewright check --target-env vulkan1.3 out/*.spv
  shadewright check --message-format json scene.frag";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// GLSL or WGSL sources and SPIR-V modules, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// SPIR-V: allow VK_EXT_scalar_block_layout
    #[arg(long)]
    scalar_block_layout: bool,
    /// How to print diagnostics
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    message_format: MessageFormat,
    #[command(flatten)]
    source: SourceOptions,
}

pub fn run(args: Args) -> Outcome {
    let options = CompileOptions { check_only: true, ..args.source.to_library() };
    let check = |input: &Path| {
        let work = if files::has_suffix(input, "spv") { Work::Inspect } else { Work::Compile };
        let bytes = files::read_for(work, input)?;
        if is_module(input, &bytes) {
            let fault = args.validate(input, &bytes).err();
            let diagnostics = Vec::from_iter(fault.map(|it| Diagnostic::error("invalid-module", format!("{it:#}"))));
            return Ok(Compilation { diagnostics, ..Compilation::default() });
        }
        Ok(args.source.compile(input, &bytes, &options))
    };
    let reports = parallel::map(&args.inputs, |input| report::of_file(&check(input), args.message_format));
    Ok(status(report::print_all(reports)))
}

impl Args {
    fn validate(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut options = validate::Options::new(self.source.target_env.unwrap_or_default());
        options.scalar_block_layout = self.scalar_block_layout;
        let name = || path.display().to_string();
        validate::validate(&words_from_bytes(bytes).with_context(name)?, &options).with_context(name)
    }
}

//! `shadewright reflect`.

use std::path::PathBuf;

use anyhow::Context;
use shadewright::reflect::reflect;
use shadewright::spirv::words_from_bytes;

use crate::report::{self, MessageFormat};
use crate::source_options::{SourceOptions, is_module};
use crate::{Outcome, files, heap, status};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

const EXAMPLES: &str = "\
Examples:
  shadewright reflect scene.frag
  shadewright reflect blur.spv --format json -o blur.json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A SPIR-V module, or GLSL or WGSL source
    input: PathBuf,
    /// How to print the facts
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Where to write them
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    source: SourceOptions,
}

pub fn run(args: Args) -> Outcome {
    let (bytes, name) = (files::map(&args.input)?, args.input.to_string_lossy());
    let words = if is_module(&args.input, &bytes) {
        words_from_bytes(&bytes).with_context(|| name.to_string())?.into_owned()
    } else {
        let result = args.source.compile(&args.input, &bytes, &args.source.to_library());
        report::to_stderr(&MessageFormat::Human.render(&result.diagnostics, &result.sources));
        let Some(words) = result.words else { return Ok(status(false)) };
        words
    };
    heap::expect(words.len() * 8);
    let reflection = reflect(&words).with_context(|| name.to_string())?;
    files::write(
        &args.output,
        match args.format {
            Format::Table => reflection.to_string(),
            Format::Json => reflection.to_json(),
        },
    )?;
    Ok(status(true))
}

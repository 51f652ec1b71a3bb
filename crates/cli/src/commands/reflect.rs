//! `shadewright reflect`.

use std::path::PathBuf;

use anyhow::{Context, anyhow};
use shadewright::reflect::reflect;
use shadewright::spirv::words_from_bytes;
use shadewright::{Language, wgsl};

use crate::heap::Work;
use crate::report::{self, MessageFormat};
use crate::source_options::{SourceOptions, is_module};
use crate::{Outcome, files, status};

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
    /// How to print the facts [default: json for an output that ends in .json, else table]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Where to write them
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    source: SourceOptions,
}

pub fn run(args: Args) -> Outcome {
    let format =
        args.format.unwrap_or(if files::has_suffix(&args.output, "json") { Format::Json } else { Format::Table });
    match format {
        Format::Table => files::check_suffix(&args.output, "a table", &[]),
        Format::Json => files::check_suffix(&args.output, "JSON", &["json"]),
    }?;
    let (bytes, name) = (files::read_for(Work::Inspect, &args.input)?, args.input.to_string_lossy());
    let reflection = if is_module(&args.input, &bytes) {
        reflect(&words_from_bytes(&bytes).with_context(|| name.to_string())?)
    } else {
        let options = args.source.to_library();
        let result = args.source.compile(&args.input, &bytes, &options);
        report::to_stderr(&MessageFormat::Human.render(&result.diagnostics, &result.sources));
        let Some(words) = result.words else { return Ok(status(false)) };
        if args.source.language_of(&args.input) == Language::Wgsl {
            let declared = wgsl::declared(&args.source.plain_wgsl(&args.input, &bytes, &options)?, &options)
                .map_err(|error| anyhow!("{}", error.message))?;
            reflect(&words).map(|facts| facts.with_wgsl(declared))
        } else {
            reflect(&words)
        }
    };
    let reflection = reflection.with_context(|| name.to_string())?;
    files::write(
        &args.output,
        match format {
            Format::Table => reflection.to_string(),
            Format::Json => reflection.to_json(),
        },
    )?;
    Ok(status(true))
}

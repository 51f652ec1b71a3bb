//! `shadewright reflect`.

use std::path::PathBuf;

use crate::heap::Work;
use crate::source_options::SourceOptions;
use crate::{Outcome, files, report, status};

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
    /// A SPIR-V module or listing, or GLSL or WGSL source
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
    let request = args.source.request(&args.input, Work::Inspect, &args.source.to_library())?;
    let outcome = request.reflect(&mut args.source.includer());
    report::diagnostics(outcome.as_ref().map(|(_, output)| output));
    let Ok((reflection, _)) = outcome else { return Ok(status(false)) };
    files::write(
        &args.output,
        match format {
            Format::Table => reflection.to_string(),
            Format::Json => reflection.to_json(),
        },
    )?;
    Ok(status(true))
}

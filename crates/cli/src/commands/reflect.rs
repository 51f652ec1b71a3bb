//! `shadewright reflect`.

use std::path::PathBuf;

use anyhow::Context;
use shadewright::reflect::reflect;
use shadewright::spirv::words_from_bytes;
use shadewright::{CompileOptions, Language};

use crate::report::{self, MessageFormat};
use crate::{Outcome, files, status};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Table,
    Json,
}

#[derive(clap::Args)]
pub struct Args {
    /// A SPIR-V module, or GLSL or WGSL source
    input: PathBuf,
    /// How to print the facts
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    /// Where to write them
    #[arg(short, long, default_value = "-")]
    output: PathBuf,
}

pub fn run(args: Args) -> Outcome {
    let (bytes, name) = (files::read(&args.input)?, args.input.to_string_lossy());
    let words = if name.ends_with(".spv") {
        words_from_bytes(&bytes).with_context(|| name.to_string())?.into_owned()
    } else {
        let language = if name.ends_with(".wgsl") { Language::Wgsl } else { Language::Glsl };
        let result =
            shadewright::compile(language, &name, &shadewright::source::decode(&bytes), &CompileOptions::default());
        report::to_stderr(&MessageFormat::Human.render(&result.diagnostics, &result.sources));
        let Some(words) = result.words else { return Ok(status(false)) };
        words
    };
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

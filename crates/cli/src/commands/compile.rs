//! `shadewright compile`.

use std::path::PathBuf;

use shadewright::{CompileOptions, Language};

use crate::report::{self, MessageFormat};
use crate::{Outcome, files, status};

#[derive(clap::Args)]
pub struct Args {
    file: PathBuf,
    #[arg(short)]
    output: Option<PathBuf>,
    #[arg(long)]
    entry_point: Option<String>,
    #[arg(long = "override")]
    overrides: Vec<String>,
    #[arg(short = 'g')]
    debug_info: bool,
}

pub fn run(args: Args) -> Outcome {
    let overrides = args.overrides.iter().filter_map(|it| it.split_once('=')).map(|(k, v)| Ok((k.into(), v.parse()?)));
    let options = CompileOptions {
        entry_point: args.entry_point,
        debug_info: args.debug_info,
        check_only: args.output.is_none(),
        overrides: overrides.collect::<anyhow::Result<_>>()?,
        ..Default::default()
    };
    let result =
        shadewright::compile(Language::Wgsl, &args.file.to_string_lossy(), &files::read_text(&args.file)?, &options);
    report::to_stderr(&MessageFormat::Human.render(&result.diagnostics, &result.sources));
    if let (Some(words), Some(output)) = (&result.words, &args.output) {
        files::write_words(output, words)?;
    }
    Ok(status(result.succeeded()))
}

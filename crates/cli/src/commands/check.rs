//! `shadewright check`.

use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{Context, Result};
use shadewright::source::{Diagnostic, lints};
use shadewright::spirv::words_from_bytes;
use shadewright::{Compilation, CompileOptions, Error, Input, Output, Request, Warnings, validate};
use shadewright_build::Manifest;

use crate::heap::Work;
use crate::report::{self, MessageFormat, Rendered};
use crate::source_options::{SourceOptions, is_module};
use crate::{Outcome, files, parallel, status};

const EXAMPLES: &str = "\
Examples:
  shadewright check shaders/*.frag shaders/*.wgsl
  shadewright check --deny-warnings --allow unused-function shaders.toml
  shadewright check --target-env vulkan1.3 out/*.spv
  shadewright check --message-format json scene.frag";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Sources, includes, SPIR-V modules, listings (.spvasm) and manifests (.toml), or - for standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// Keep quiet about a lint, such as unused-variable
    #[arg(long, value_name = "LINT", value_delimiter = ',', value_parser = lints::checked_name)]
    allow: Vec<String>,
    /// Fail if there is a warning
    #[arg(long)]
    deny_warnings: bool,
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
    let options = args.checking(args.source.to_library());
    let reports = parallel::map(&args.inputs, |input| match files::has_suffix(input, "toml") {
        true => args.manifest(input),
        false => vec![report::of_file(&args.file(input, &options), args.message_format)],
    });
    Ok(status(report::print_all(reports.into_iter().flatten())))
}

impl Args {
    fn checking(&self, mut options: CompileOptions) -> CompileOptions {
        options.allowed_lints.extend_from_slice(&self.allow);
        let warnings = if self.deny_warnings { Warnings::AsErrors } else { Warnings::Report };
        CompileOptions { check_only: true, lint: true, warnings, ..options }
    }

    fn file(&self, input: &Path, options: &CompileOptions) -> Result<Compilation> {
        let work = if files::has_suffix(input, "spv") { Work::Inspect } else { Work::Compile };
        let (bytes, name) = (files::read_for(work, input)?, files::name_of(input));
        if is_module(input, &bytes) {
            let outcome = words_from_bytes(&bytes).map_err(Into::into).and_then(|words| self.validate(&words));
            return Ok(Compilation { diagnostics: invalid(outcome, input), ..Compilation::default() });
        }
        let source = Input::new(&*name, shadewright::source::decode(&bytes));
        let is_glsl = self.source.language_of(input) == shadewright::Language::Glsl;
        let Output { mut diagnostics, sources, artifacts, .. } = if files::has_suffix(input, "spvasm") {
            let options = CompileOptions { target_env: options.target_env, ..CompileOptions::default() };
            Request::linking([source]).with_options(options).compile().unwrap_or_else(Error::into_output)
        } else if is_glsl && !files::is_standard_stream(input) && source.is_include() {
            Request::linking([source]).with_options(options.clone()).check_alone(&mut self.source.includer()).1
        } else {
            return Ok(self.source.compile(input, &bytes, options));
        };
        diagnostics.extend(artifacts.iter().flat_map(|listing| invalid(self.validate(&listing.words), input)));
        Ok(Compilation { diagnostics, sources, ..Compilation::default() })
    }

    fn validate(&self, words: &[u32]) -> Result<()> {
        let mut options = validate::Options::new(self.source.target_env.unwrap_or_default());
        options.scalar_block_layout = self.scalar_block_layout;
        Ok(validate::validate(words, &options)?)
    }

    /// Each permutation is checked with the manifest's own settings.
    fn manifest(&self, path: &Path) -> Vec<(Rendered, bool)> {
        let problems = match Manifest::load(path) {
            Ok(manifest) => manifest.check(|options| self.checking(options)),
            Err(error) => return vec![report::of_file(&Err(error.into()), self.message_format)],
        };
        let render =
            |it: &shadewright_build::Problem| self.message_format.render(slice::from_ref(&it.diagnostic), &it.sources);
        problems.iter().map(|problem| (render(problem), !problem.diagnostic.is_error())).collect()
    }
}

fn invalid(outcome: Result<()>, path: &Path) -> Vec<Diagnostic> {
    let fault = outcome.with_context(|| path.display().to_string()).err();
    Vec::from_iter(fault.map(|it| Diagnostic::error("invalid-module", format!("{it:#}"))))
}

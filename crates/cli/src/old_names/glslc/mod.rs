//! `glslc`.

mod flags;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shadewright::glsl::{self, Stage};
use shadewright::source::{Diagnostic, Severity};
use shadewright::{Compilation, CompileOptions, Language, asm};
use shadewright_build::{Files, Search, escape_for_make, hex_rows};

use super::glsl_tools::{NO_HLSL, Place, make_rule, place, sentence};
use super::spirv_tools::print_help;
use crate::files::Output;
use crate::flags::Flags;
use crate::heap::Work;
use crate::{Outcome, files, parallel, report, status};
use flags::{Command, Format, Input, Job};

const VERSION: &str = concat!(
    "shaderc v2026.3 compatible: this is Shadewright ",
    env!("CARGO_PKG_VERSION"),
    ", which takes glslc's flags\n\nTarget: SPIR-V 1.0\n"
);

/// What one input has to say and to write. Both are done in the inputs' order.
#[derive(Default)]
struct Report {
    outputs: Vec<Output<'static>>,
    stderr: String,
    warnings: usize,
    errors: usize,
}

pub fn run(flags: Flags) -> Outcome {
    let command = Command::parse(flags)?;
    match command.job {
        Job::Help => return print_help(include_str!("help.txt")),
        Job::Version => return print_help(VERSION),
        Job::Limits => return print_help(&command.options.glsl.resources.to_string()),
        _ => {}
    }
    let includes = files::includes();
    let mut reports = parallel::map(&command.inputs, |input| {
        let mut report = Report::default();
        if let Err(error) = command.process(input, &includes, &mut report) {
            let _ = writeln!(report.stderr, "glslc: error: {error:#}");
            report.errors += 1;
        }
        report
    });
    reports.iter().for_each(|report| report::to_stderr(&report.stderr));
    files::write_all(last_of_each_name(&mut reports))?;
    let (warnings, errors) = reports.iter().fold((0, 0), |sum, it| (sum.0 + it.warnings, sum.1 + it.errors));
    let counts = [(warnings, "warning"), (errors, "error")].into_iter().filter(|it| it.0 > 0);
    let counts: Vec<_> =
        counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" })).collect();
    if !counts.is_empty() {
        report::to_stderr(&format!("{} generated.\n", counts.join(" and ")));
    }
    Ok(status(errors == 0))
}

/// The outputs of all inputs that compiled. As in glslc, an input's output replaces that of an earlier one of its name.
fn last_of_each_name(reports: &mut [Report]) -> Vec<Output<'static>> {
    let (mut taken, mut outputs) = (std::collections::HashSet::new(), Vec::new());
    for report in reports.iter_mut().rev() {
        report.outputs.retain(|output| files::is_standard_stream(output.path()) || !taken.contains(output.path()));
        taken.extend(report.outputs.iter().map(|output| output.path().to_owned()));
        outputs.extend(report.outputs.drain(..).rev());
    }
    outputs.reverse();
    outputs
}

impl Command {
    fn process(&self, input: &Input, includes: &Files, report: &mut Report) -> Result<()> {
        let name = if files::is_standard_stream(&input.path) { "<stdin>".into() } else { files::name_of(&input.path) };
        ensure!(!files::has_suffix(&*name, "hlsl"), "'{name}' is not supported: {NO_HLSL}");
        let bytes = files::read_for(Work::CompileWithIncludes, &input.path)?;
        let (result, preprocessed) = self.translate(input, &name, &shadewright::source::decode(&bytes), includes)?;
        self.describe(&name, &result, report);
        if report.errors > 0 {
            return Ok(());
        }
        let mut write = |path: &Path, contents: Vec<u8>| report.outputs.push(Output::new(path, contents));
        let object = || self.object_name(&input.path);
        let output = self.output.clone().unwrap_or_else(|| match self.job {
            Job::Link => "a.spv".into(),
            Job::Compile | Job::Listing => object(),
            _ => "-".into(),
        });
        let rule = |target: &Path| {
            let target = self.make_target.clone().unwrap_or_else(|| escape_for_make(&files::name_of(target)));
            make_rule(&target, &result.sources)
        };
        let words = result.words.as_deref().unwrap_or_default();
        match (self.job, self.format) {
            (Job::Dependencies, _) => write(self.depfile.as_ref().unwrap_or(&output), rule(&object())),
            (Job::Preprocess, _) => write(&output, preprocessed.into()),
            (Job::Listing, _) => write(&output, asm::disassemble_to_bytes(words, &Default::default())?),
            (_, Some(Format::C)) => write(&output, format!("{{{}}}\n", hex_rows(words, 4, "")).into()),
            (_, Some(Format::Numbers)) => write(&output, (hex_rows(words, 4, "") + "\n").into()),
            (_, Some(Format::Binary) | None) => write(&output, bytemuck::cast_slice(words).to_vec()),
        }
        if self.writes_depfile {
            let target = self.output.clone().unwrap_or_else(object);
            let beside = PathBuf::from(format!("{}.d", files::name_of(&target)));
            write(self.depfile.as_ref().unwrap_or(&beside), rule(&target));
        }
        Ok(())
    }

    /// The module, or with `-E` and `-M` the preprocessed text.
    fn translate(&self, input: &Input, name: &str, text: &str, includes: &Files) -> Result<(Compilation, String)> {
        if files::has_suffix(name, "spvasm") {
            return Ok((self.assemble(name, text), text.to_owned()));
        }
        let includer = &mut includes.includer(&self.folders, Search::Beside);
        let usual = Stage::from_file_name(name);
        let stage = input.stage.or_else(|| glsl::stated_stage((name, text), usual, &self.options.glsl, includer));
        if self.job >= Job::Preprocess {
            let options = CompileOptions { stage: stage.or(Some(Stage::Vertex)), ..self.options.clone() };
            let glsl::Output { texts, diagnostics, sources, .. } =
                shadewright::preprocess(name, text, &options, includer);
            return Ok((Compilation { words: None, diagnostics, sources }, texts.concat()));
        }
        let stage = stage.with_context(|| {
            format!(
                "'{name}': cannot tell the stage: give -fshader-stage before it, or add `#pragma shader_stage(...)`"
            )
        })?;
        let options = CompileOptions { stage: Some(stage), ..self.options.clone() };
        Ok((shadewright::compile_with_includes(Language::Glsl, name, text, &options, includer), String::new()))
    }

    fn assemble(&self, name: &str, text: &str) -> Compilation {
        let mut result = Compilation::default();
        let options =
            asm::AssembleOptions { target_env: Some(self.options.target(Language::Glsl)), ..Default::default() };
        match result.sources.add(name, text).and_then(|_| asm::assemble(text, &options)) {
            Ok(words) => result.words = Some(words),
            Err(error) => result.diagnostics.push(error),
        }
        result
    }

    /// `scene.vert` gives `scene.vert.spv`, and `plain.glsl` gives `plain.spv`, in the current folder.
    fn object_name(&self, input: &Path) -> PathBuf {
        let is_stage = input.extension().and_then(|it| Stage::from_name(&it.to_str()?.to_ascii_lowercase())).is_some();
        let stem = if is_stage { input.file_name() } else { input.file_stem() };
        let mut name = stem.filter(|_| !files::is_standard_stream(input)).unwrap_or("a".as_ref()).to_owned();
        name.push(if self.job == Job::Listing { ".spvasm" } else { ".spv" });
        name.into()
    }

    fn describe(&self, input: &str, result: &Compilation, report: &mut Report) {
        let shows_warnings = !self.hides_warnings && self.job != Job::Dependencies;
        for diagnostic in result.diagnostics.iter().filter(|it| Diagnostic::is_error(it) || shows_warnings) {
            let is_error =
                diagnostic.is_error() || self.warnings_are_errors && diagnostic.severity == Severity::Warning;
            let (severity, count) =
                if is_error { ("error", &mut report.errors) } else { ("warning", &mut report.warnings) };
            *count += 1;
            let message = sentence(diagnostic);
            let _ = match place(diagnostic, &result.sources) {
                Place::Line { name, line, .. } => writeln!(report.stderr, "{name}:{line}: {severity}: {message}"),
                Place::Whole(prefix) => writeln!(report.stderr, "{input}: {severity}: {prefix}{message}"),
            };
        }
    }
}

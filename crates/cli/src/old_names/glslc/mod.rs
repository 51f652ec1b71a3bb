//! `glslc`.

mod flags;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shadewright::glsl::Stage;
use shadewright::source::{Severity, Span};
use shadewright::{Code, Error, Language, Optimization, Request, Target, Warnings, messages};
use shadewright_build::{Files, Search, escape_for_make, hex_rows};

use super::glsl_tools::{NO_HLSL, make_rule};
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
        let result = self.translate(input, &name, &shadewright::source::decode(&bytes), includes);
        ensure!(
            !result.diagnostics.iter().any(|it| it.code == "stage" && it.span() == Some(Span::default())),
            "'{name}': cannot tell the stage: give -fshader-stage before it, or add `#pragma shader_stage(...)`"
        );
        report.stderr += &messages::glslc(&result, &name);
        (report.warnings, report.errors) = (result.count(Severity::Warning), result.count(Severity::Error));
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
            // Make has no `<stdin>`, so what reads that rule is a build tool's own parser, which wants glslc's bare names.
            let escape = if files::is_standard_stream(&input.path) { str::to_owned } else { escape_for_make };
            let target = self.make_target.clone().unwrap_or_else(|| escape(&files::name_of(target)));
            make_rule(&target, &result.sources, escape)
        };
        let words = result.words();
        match (self.job, self.format) {
            (Job::Dependencies, _) => write(self.depfile.as_ref().unwrap_or(&output), rule(&object())),
            (Job::Preprocess | Job::Listing, _) => write(&output, result.text().into()),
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

    /// The module and perhaps its listing, or with `-E` and `-M` the preprocessed text.
    fn translate(&self, input: &Input, name: &str, text: &str, includes: &Files) -> shadewright::Output {
        let (mut options, is_assembly) = (self.options.clone(), files::has_suffix(name, "spvasm"));
        if self.job == Job::Dependencies {
            options.warnings = Warnings::Ignore;
        }
        if is_assembly {
            (options.target_env, options.optimization) = (Some(options.target(Language::Glsl)), Optimization::None);
        }
        let code = if is_assembly { Code::Assembly(text.into()) } else { Code::Glsl(text.into()) };
        let target = match self.job {
            Job::Listing => Target::Listing,
            job if job >= Job::Preprocess => Target::Preprocessed,
            _ => Target::Spirv,
        };
        let request = Request::linking([shadewright::Input::with_code(name, code).in_stage(input.stage)]);
        let includer = &mut includes.includer(&self.folders, Search::Beside);
        let result = request.with_target(target).with_options(options).compile_with_includes(includer);
        result.unwrap_or_else(Error::into_output)
    }

    /// `scene.vert` gives `scene.vert.spv`, and `plain.glsl` gives `plain.spv`, in the current folder.
    fn object_name(&self, input: &Path) -> PathBuf {
        let is_stage = input.extension().and_then(|it| Stage::from_name(&it.to_str()?.to_ascii_lowercase())).is_some();
        let stem = if is_stage { input.file_name() } else { input.file_stem() };
        let mut name = stem.filter(|_| !files::is_standard_stream(input)).unwrap_or("a".as_ref()).to_owned();
        name.push(if self.job == Job::Listing { ".spvasm" } else { ".spv" });
        name.into()
    }
}

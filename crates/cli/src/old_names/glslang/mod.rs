//! `glslang` and `glslangValidator`.

mod flags;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shadewright::glsl::{self, Client, DebugInfo, Input, Stage};
use shadewright::spirv::Version;
use shadewright::{Optimization, asm, opt, reflect, validate};
use shadewright_build::{Search, escape_for_make, hex_rows};

use super::glsl_tools::{NO_HLSL, Place, make_rule, place, sentence};
use super::spirv_tools::print_help;
use crate::files::Output;
use crate::flags::Flags;
use crate::{Outcome, files, parallel, report, status};
use flags::{Command, Job};

/// The release of glslang whose language and flags we take.
const RELEASE: &str = "16.6.0";
const OUR_NAME: &str = concat!("Shadewright ", env!("CARGO_PKG_VERSION"));

pub fn run(flags: Flags) -> Outcome {
    let command = Command::parse(flags)?;
    match command.job {
        Job::Help => print_help(include_str!("help.txt")),
        Job::BareVersion => print_help(&format!("{RELEASE}\n")),
        Job::Configuration => print_help(&command.options.resources.to_string()),
        Job::Version => print_help(&format!(
            "Glslang Version: 11:{RELEASE}\nESSL Version: OpenGL ES GLSL 3.20\nGLSL Version: 4.60\n\
             SPIR-V Version {:#010x}\nThis is {OUR_NAME}, which takes glslang's flags.\n",
            Version::LATEST.word()
        )),
        Job::Preprocess => command.preprocess(&command.read_inputs()?),
        Job::Compile if command.links => command.link(&command.read_inputs()?),
        Job::Compile => command.check_each(&command.read_inputs()?),
    }
}

impl Command {
    fn read_inputs(&self) -> Result<Vec<Input>> {
        let read = |name: String, path: &Path| {
            ensure!(!files::has_suffix(&name, "hlsl"), "'{name}' is not supported: {NO_HLSL}");
            let stage = self.stage.or_else(|| Stage::from_file_name(&name));
            ensure!(stage.is_some(), "cannot tell the stage of '{name}': end it with .vert or the like, or use -S");
            Ok(Input { text: shadewright::source::decode(&files::read(path)?).into(), name, stage })
        };
        if self.reads_stdin {
            ensure!(self.inputs.is_empty(), "--stdin cannot be used with input files");
            return Ok(vec![read("stdin".to_owned(), Path::new("-"))?]);
        }
        ensure!(!self.inputs.is_empty(), "no input files; see --help");
        self.inputs.iter().map(|path| read(files::name_of(path).into_owned(), path)).collect()
    }

    fn compile(&self, inputs: &[Input], options: &glsl::Options) -> glsl::Output {
        glsl::compile(inputs, options, &mut files::includes().includer(&self.folders, Search::BesideAncestors))
    }

    fn preprocess(&self, inputs: &[Input]) -> Outcome {
        let files = files::includes();
        let output =
            glsl::preprocess(inputs, &self.options, &mut files.includer(&self.folders, Search::BesideAncestors));
        files::print(output.texts.concat())?;
        report::to_stderr(&self.messages(&output, None));
        Ok(status(errors(&output) == 0))
    }

    /// Without linking, each file stands alone, and messages call it `0`.
    fn check_each(&self, inputs: &[Input]) -> Outcome {
        let reports = parallel::map(inputs, |input| {
            let inputs = std::slice::from_ref(input);
            let output = self.compile(inputs, &self.options);
            let messages = self.messages(&output, Some(&input.name));
            (if messages.is_empty() { messages } else { self.names(inputs) + &messages }, errors(&output) == 0)
        });
        files::print(reports.iter().map(|report| &*report.0).collect::<String>())?;
        Ok(status(reports.iter().all(|report| report.1)))
    }

    fn link(&self, inputs: &[Input]) -> Outcome {
        let mut output = self.compile(inputs, &self.options);
        report::to_stderr(&(self.names(inputs) + &self.messages(&output, None)));
        if errors(&output) > 0 {
            files::print(if self.makes_spirv() { "SPIR-V is not generated for failed compile or link\n" } else { "" })?;
            return Ok(status(false));
        }
        if self.reflects {
            files::print(self.reflection(inputs)?)?;
        }
        let (mut outputs, mut rules) = (Vec::<Output>::new(), Vec::new());
        for module in &mut output.modules {
            let path = self.output.clone().unwrap_or_else(|| PathBuf::from(format!("{}.spv", module.stage.suffix())));

            self.finish(module)?;
            // As in glslang, of several stages with one name the last is kept.
            outputs.retain(|earlier| earlier.path() != path || files::is_standard_stream(&path));
            outputs.push(Output::new(&path, self.contents(&module.words)?));
            if self.depfile.is_some() {
                rules.extend(make_rule(&escape_for_make(&files::name_of(&path)), &output.sources));
            }
        }
        outputs.extend(self.depfile.iter().map(|path| Output::new(path, rules.clone())));
        files::write_all(outputs)?;
        Ok(status(true))
    }

    fn finish(&self, glsl::Module { words, has_intrinsics, .. }: &mut glsl::Module) -> Result<()> {
        let optimize = if *has_intrinsics { opt::optimize } else { opt::optimize_valid };
        match self.optimization {
            Optimization::None => {}
            Optimization::Performance => *words = optimize(words, &opt::Options::performance())?,
            Optimization::Size => *words = optimize(words, &opt::Options::size())?,
        }
        if self.validates {
            let mut options = validate::Options::new(self.target_env.unwrap_or_default());
            (options.scalar_block_layout, options.workgroup_scalar_block_layout) = (true, true);
            validate::validate(words, &options).context("the module is not valid")?;
        }
        Ok(())
    }

    /// A module as its file holds it. Its listings are printed on the way.
    fn contents(&self, words: &[u32]) -> Result<Vec<u8>> {
        for &style in &self.listings {
            files::print(asm::disassemble_to_bytes(words, &asm::DisassembleOptions { style, ..Default::default() })?)?;
        }
        if !self.is_hexadecimal {
            return Ok(bytemuck::cast_slice(words).to_vec());
        }
        let rows = hex_rows(words, 8, "\t");
        let text = match &self.variable_name {
            Some(name) => format!("\t// {OUR_NAME}\n\t #pragma once\nconst uint32_t {name}[] = {{\n{rows}\n}};\n"),
            None => format!("\t// {OUR_NAME}\n{rows}\n"),
        };
        Ok(text.into_bytes())
    }

    /// Reflection reads SPIR-V with its names, whatever else was asked for.
    fn reflection(&self, inputs: &[Input]) -> Result<String> {
        let mut options = glsl::Options { debug_info: DebugInfo::Names, ..self.options.clone() };
        if !self.makes_spirv() {
            (options.client, options.auto_locations, options.auto_bindings) = (Client::OpenGl, true, true);
        }
        let output = self.compile(inputs, &options);
        ensure!(errors(&output) == 0, "-q needs shaders that can become SPIR-V:\n{}", self.messages(&output, None));
        let stages = output.modules.iter().map(|module| reflect::reflect(&module.words));
        Ok(reflect::glslang_report(&stages.collect::<Result<Vec<_>, _>>()?, &self.reflection)?)
    }

    fn names(&self, inputs: &[Input]) -> String {
        inputs.iter().filter(|_| !self.is_quiet && !self.is_silent).flat_map(|input| [&input.name, "\n"]).collect()
    }

    fn messages(&self, output: &glsl::Output, unnamed: Option<&str>) -> String {
        let mut text = String::new();
        if self.is_silent {
            return text;
        }
        for diagnostic in output.diagnostics.iter().filter(|it| it.is_error() || !self.hides_warnings) {
            let place = match place(diagnostic, &output.sources) {
                Place::Whole(prefix) => prefix.to_owned(),
                Place::Line { name, line, position } => {
                    let column = self.shows_columns.then(|| format!("{}:", output.sources.locate(position).column));
                    let name = match self.shows_absolute_paths.then(|| std::path::absolute(name).ok()).flatten() {
                        Some(path) => path.display().to_string(),
                        None => if unnamed == Some(name) { "0" } else { name }.to_owned(),
                    };
                    format!("{name}:{line}:{} ", column.unwrap_or_default())
                }
            };
            let severity = if diagnostic.is_error() { "ERROR" } else { "WARNING" };
            let _ = writeln!(text, "{severity}: {place}{}", sentence(diagnostic));
        }
        if let count @ 1.. = errors(output) {
            let _ = writeln!(text, "ERROR: {count} compilation errors.  No code generated.\n");
        }
        text
    }
}

fn errors(output: &glsl::Output) -> usize {
    output.diagnostics.iter().filter(|it| it.is_error()).count()
}

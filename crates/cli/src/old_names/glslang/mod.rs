//! `glslang` and `glslangValidator`.

mod flags;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use shadewright::glsl::{Client, DebugInfo, Stage};
use shadewright::spirv::Version;
use shadewright::{
    Code, CompileOptions, Error, Input, Optimization, Request, Target, Warnings, asm, messages, reflect,
};
use shadewright_build::{Search, escape_for_make, hex_rows};

use super::glsl_tools::{NO_HLSL, make_rule};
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
            let code = Code::Glsl(shadewright::source::decode(&files::read(path)?).into());
            Ok(Input::with_code(name, code).in_stage(stage))
        };
        if self.reads_stdin {
            ensure!(self.inputs.is_empty(), "--stdin cannot be used with input files");
            return Ok(vec![read("stdin".to_owned(), Path::new("-"))?]);
        }
        ensure!(!self.inputs.is_empty(), "no input files; see --help");
        self.inputs.iter().map(|path| read(files::name_of(path).into_owned(), path)).collect()
    }

    fn request(&self, inputs: &[Input]) -> Request {
        Request::linking(inputs.to_vec()).with_options(CompileOptions {
            target_env: self.target_env,
            warnings: if self.hides_warnings { Warnings::Ignore } else { Warnings::Report },
            optimization: self.optimization,
            preserve_names: true,
            optimize_beyond_vulkan: true,
            validate: self.validates,
            glsl: self.options.clone(),
            ..CompileOptions::default()
        })
    }

    fn carry_out(&self, request: &Request) -> shadewright::Output {
        let files = files::includes();
        let includer = &mut files.includer(&self.folders, Search::BesideAncestors);
        request.compile_with_includes(includer).unwrap_or_else(Error::into_output)
    }

    fn preprocess(&self, inputs: &[Input]) -> Outcome {
        let output = self.carry_out(&self.request(inputs).with_target(Target::Preprocessed));
        files::print(output.artifacts.iter().map(|it| &*it.text).collect::<String>())?;
        report::to_stderr(&self.messages(&output, None));
        Ok(status(output.succeeded()))
    }

    /// Without linking, each file stands alone, and messages call it `0`.
    fn check_each(&self, inputs: &[Input]) -> Outcome {
        let reports = parallel::map(inputs, |input| {
            let inputs = std::slice::from_ref(input);
            let output = self.carry_out(&self.request(inputs));
            let messages = self.messages(&output, Some(&input.name));
            (if messages.is_empty() { messages } else { self.names(inputs) + &messages }, output.succeeded())
        });
        files::print(reports.iter().map(|report| &*report.0).collect::<String>())?;
        Ok(status(reports.iter().all(|report| report.1)))
    }

    fn link(&self, inputs: &[Input]) -> Outcome {
        let output = self.carry_out(&self.request(inputs));
        report::to_stderr(&(self.names(inputs) + &self.messages(&output, None)));
        if !output.succeeded() {
            files::print(if self.makes_spirv() { "SPIR-V is not generated for failed compile or link\n" } else { "" })?;
            return Ok(status(false));
        }
        if self.reflects {
            files::print(self.reflection(inputs)?)?;
        }
        let (mut outputs, mut rules) = (Vec::<Output>::new(), Vec::new());
        for module in &output.artifacts {
            let suffix = module.stage.expect("a module of GLSL has a stage").suffix();
            let path = self.output.clone().unwrap_or_else(|| PathBuf::from(format!("{suffix}.spv")));
            // As in glslang, of several stages with one name the last is kept.
            outputs.retain(|earlier| earlier.path() != path || files::is_standard_stream(&path));
            outputs.push(Output::new(&path, self.contents(&module.words)?));
            if self.depfile.is_some() {
                rules.extend(make_rule(&escape_for_make(&files::name_of(&path)), &output.sources, escape_for_make));
            }
        }
        outputs.extend(self.depfile.iter().map(|path| Output::new(path, rules.clone())));
        files::write_all(outputs)?;
        Ok(status(true))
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
        let mut request = self.request(inputs);
        (request.options.optimization, request.options.validate) = (Optimization::None, false);
        let options = &mut request.options.glsl;
        options.debug_info = DebugInfo::Names;
        if !self.makes_spirv() {
            (options.client, options.auto_locations, options.auto_bindings) = (Client::OpenGl, true, true);
        }
        let output = self.carry_out(&request);
        ensure!(output.succeeded(), "-q needs shaders that can become SPIR-V:\n{}", self.messages(&output, None));
        let stages = output.artifacts.iter().map(|module| reflect::reflect(&module.words));
        Ok(reflect::glslang_report(&stages.collect::<Result<Vec<_>, _>>()?, &self.reflection)?)
    }

    fn names(&self, inputs: &[Input]) -> String {
        inputs.iter().filter(|_| !self.is_quiet && !self.is_silent).flat_map(|input| [&input.name, "\n"]).collect()
    }

    /// The file `unnamed` is called `0`.
    fn messages(&self, output: &shadewright::Output, unnamed: Option<&str>) -> String {
        let rename = |name: &str| match self.shows_absolute_paths.then(|| std::path::absolute(name).ok()).flatten() {
            Some(path) => path.display().to_string(),
            None => if unnamed == Some(name) { "0" } else { name }.to_owned(),
        };
        if self.is_silent { String::new() } else { messages::glslang(output, self.shows_columns, rename) }
    }
}

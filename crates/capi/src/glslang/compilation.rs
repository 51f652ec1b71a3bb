//! One run of the compiler over a program's shaders.

use std::ffi::CString;
use std::sync::Arc;

use shadewright::glsl::{self, Client, DebugInfo, Includer, Stage};
use shadewright::source::Diagnostic;
use shadewright::{Code, Error, Input, Output, Request, Target, messages};

use super::includes::Answers;
use super::settings::{Numbering, Settings, message, option};
use crate::boundary::{BUG, c_string, caught};

/// What glslang's logs call a text that has no name.
pub const UNNAMED: &str = "0";

/// All that is known of one shader.
#[derive(Clone, Default)]
pub struct Source {
    pub stage: Option<Stage>,
    pub text: Arc<str>,
    /// The names of the strings that the text was joined from, where they have any.
    pub names: Vec<Option<String>>,
    pub preamble: String,
    pub settings: Settings,
    pub numbering: Numbering,
    pub includes: Answers,
}

/// The choices that are made after parsing, and that change a module.
#[derive(Clone, Default, PartialEq)]
pub struct Variant {
    pub link_messages: u32,
    pub debug_info: DebugInfo,
    /// What debug information calls the file of a stage.
    pub file_name: Option<(Stage, String)>,
    pub command_line: String,
    pub is_unlinked: bool,
    /// glslang makes SPIR-V even of a shader that was read for no client. We then read it for OpenGL.
    pub needs_client: bool,
}

impl Source {
    pub fn name(&self) -> &str {
        self.names.first().and_then(Option::as_deref).unwrap_or(UNNAMED)
    }

    /// The variant that the caller will most likely ask for.
    pub fn likely_variant(&self) -> Variant {
        let debug_info = match self.settings.has_message(message::DEBUG_INFO) {
            _ if self.settings.has_option(option::DEBUG_INFO) => DebugInfo::NonSemanticWithSource,
            true => DebugInfo::Lines,
            false => DebugInfo::Names,
        };
        Variant {
            link_messages: self.settings.reading.messages & message::OF_LINKING,
            debug_info,
            ..Variant::default()
        }
    }

    /// The info log for `output`.
    pub fn log(&self, output: &Output) -> CString {
        let rename = |name: &str| {
            let name = name.parse().ok().and_then(|string: usize| self.names.get(string)?.as_deref()).unwrap_or(name);
            let is_absolute = self.settings.has_message(message::ABSOLUTE_PATH) && name.parse::<usize>().is_err();
            let path = is_absolute.then(|| std::path::absolute(name).ok()).flatten();
            path.map_or_else(|| name.to_owned(), |path| path.display().to_string())
        };
        c_string(&messages::glslang(output, self.settings.has_message(message::DISPLAY_ERROR_COLUMN), rename))
    }
}

pub fn failure(message: &str) -> Output {
    let mut output = Output::default();
    output.diagnostics.push(Diagnostic::error("glslang", message));
    output
}

/// Compiles `sources` under `settings`. A panic becomes an error.
pub fn compile(
    sources: &[&Source],
    settings: &Settings,
    variant: &Variant,
    target: Target,
    includer: &mut Includer,
) -> Output {
    let work = || match request(sources, settings, variant) {
        Ok(request) => request.with_target(target).compile_with_includes(includer).unwrap_or_else(Error::into_output),
        Err(problem) => failure(problem),
    };
    caught(work).unwrap_or_else(|| failure(BUG))
}

/// The same, with the files that the shaders included when they were parsed.
pub fn compile_again(sources: &[&Source], settings: &Settings, variant: &Variant, target: Target) -> Output {
    let renamed = |name: &str| variant.file_name.as_ref().is_some_and(|(_, new)| new == name);
    compile(sources, settings, variant, target, &mut |request: glsl::IncludeRequest| {
        let includer = |source: &Source| {
            if renamed(request.includer) { source.name().to_owned() } else { request.includer.into() }
        };
        let mut answers =
            sources.iter().map(|it| it.includes.repeat(glsl::IncludeRequest { includer: &includer(it), ..request }));
        answers.find_map(|answer| answer).ok_or_else(|| "it was not included when the shader was parsed".to_owned())
    })
}

fn request(sources: &[&Source], settings: &Settings, variant: &Variant) -> Result<Request, &'static str> {
    let mut settings = settings.clone();
    settings.reading.messages = settings.reading.messages & !message::OF_LINKING | variant.link_messages;
    let mut request = Request::default().with_options(settings.compile_options()?);
    let options = &mut request.options.glsl;
    (options.debug_info, options.command_line) = (variant.debug_info, variant.command_line.clone());
    options.link &= !variant.is_unlinked;
    if variant.needs_client {
        (options.client, options.auto_bindings, options.auto_locations) = (Client::OpenGl, true, true);
    }
    for source in sources {
        let stage = source.stage.ok_or("there is no such stage")?;
        source.numbering.add_to(options, stage)?;
        options.input_preambles.push(source.preamble.clone());
        let name = variant.file_name.as_ref().filter(|&&(of, _)| of == stage).map_or(source.name(), |(_, name)| name);
        request.inputs.push(Input::with_code(name, Code::Glsl(source.text.clone())).in_stage(stage));
    }
    Ok(request)
}

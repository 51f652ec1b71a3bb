//! Short ways to make the [`Request`](crate::Request) for one shader's SPIR-V.

use shadewright_source::{Diagnostic, Includer, Sources};

#[cfg(feature = "glsl")]
use crate::glsl;
use crate::{Code, CompileOptions, Input, Language, Output, Target, request};

/// What [`compile`] gives, whether or not the shader has errors.
#[derive(Clone, Debug, Default)]
pub struct Compilation {
    /// The module, unless there were errors or only a check was asked for.
    pub words: Option<Vec<u32>>,
    /// The errors and the warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// The input and every file that it included; the diagnostics' spans point into these.
    pub sources: Sources,
}

impl Compilation {
    /// Whether no diagnostic is an error.
    pub fn succeeded(&self) -> bool {
        !self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

fn compile_one(
    language: Language,
    name: &str,
    text: &str,
    options: &CompileOptions,
    includer: &mut Includer,
) -> Compilation {
    let inputs = [Input::with_code(name, Code::source(language, text))];
    let Output { mut artifacts, diagnostics, sources } = request::run(&inputs, &Target::Spirv, options, includer);
    Compilation { words: artifacts.pop().map(|artifact| artifact.words), diagnostics, sources }
}

/// Compiles one shader, which may include no file. `name` is used in diagnostics and debug information.
pub fn compile(language: Language, name: &str, text: &str, options: &CompileOptions) -> Compilation {
    compile_one(language, name, text, options, &mut request::no_includes)
}

/// As [`compile`], and asks `includer` for each file that a GLSL shader includes.
pub fn compile_with_includes(
    language: Language,
    name: &str,
    text: &str,
    options: &CompileOptions,
    includer: &mut Includer,
) -> Compilation {
    compile_one(language, name, text, options, includer)
}

/// Runs GLSL's preprocessor alone.
#[cfg(feature = "glsl")]
pub fn preprocess(name: &str, text: &str, options: &CompileOptions, includer: &mut glsl::Includer) -> glsl::Output {
    let inputs = [Input::with_code(name, Code::Glsl(text.into()))];
    let Output { artifacts, diagnostics, sources } = request::run(&inputs, &Target::Preprocessed, options, includer);
    let texts = artifacts.into_iter().map(|artifact| artifact.text).collect();
    glsl::Output { modules: Vec::new(), texts, diagnostics, sources }
}

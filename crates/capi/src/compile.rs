//! The four functions that make a result.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};

use shadewright::asm::{self, AssembleOptions, DisassembleOptions};
use shadewright::source::{Diagnostic, Severity, Sources};
use shadewright::{CompileOptions, Language, glsl};

use crate::kind::Kind;
use crate::options::Options;
use crate::result::{Outcome, Status};
use crate::{Compiler, counted, terminated};

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Module,
    Listing,
    PreprocessedText,
}

/// Checks the options, and turns a panic into a result.
fn guarded(name: &str, options: Option<&Options>, job: impl FnOnce(&Options) -> Outcome) -> Box<Outcome> {
    let checked = || {
        let defaults = Options::default();
        let options = options.unwrap_or(&defaults);
        options
            .problem()
            .map_or_else(|| job(options), |problem| Outcome::failure(Status::ConfigurationError, name, problem))
    };
    Box::new(catch_unwind(AssertUnwindSafe(checked)).unwrap_or_else(|_| {
        Outcome::failure(Status::InternalError, name, "a bug in Shadewright stopped the compilation")
    }))
}

fn report(name: &str, mut diagnostics: Vec<Diagnostic>, sources: &Sources, options: &Options) -> Outcome {
    diagnostics.retain(|it| it.is_error() || !options.suppresses_warnings);
    for warning in diagnostics.iter_mut().filter(|it| it.severity == Severity::Warning && options.warnings_are_errors) {
        warning.severity = Severity::Error;
    }
    Outcome::report(name, &diagnostics, sources, Status::CompilationError)
}

/// The options' include callbacks must be sound to call.
unsafe fn compile(product: Product, text: &str, kind: Kind, name: &str, options: &Options) -> Outcome {
    let includer = &mut |request: glsl::IncludeRequest| unsafe { options.includes.include(request) };
    let stage = match kind {
        Kind::Forced(stage) => Some(stage),
        _ => glsl::stated_stage((name, text), kind.stage(), &options.compile.glsl, includer),
    };
    let mut settings = CompileOptions { stage: stage.or(Some(glsl::Stage::Vertex)), ..options.compile.clone() };
    settings.glsl.beyond_vulkan = true;
    if product == Product::PreprocessedText {
        let result = shadewright::preprocess(name, text, &settings, includer);
        return report(name, result.diagnostics, &result.sources, options).with_text(result.texts.concat().as_bytes());
    } else if stage.is_none() {
        let message = "the stage is neither given nor named by `#pragma shader_stage(...)`";
        return Outcome::failure(Status::InvalidStage, name, message);
    }
    let result = shadewright::compile_with_includes(Language::Glsl, name, text, &settings, includer);
    let outcome = report(name, result.diagnostics, &result.sources, options);
    match result.words {
        None => outcome,
        Some(words) if product == Product::Module => outcome.with_words(words),
        Some(words) => {
            let listing = asm::disassemble_to_bytes(&words, &DisassembleOptions::default());
            outcome.with_text(&listing.expect("the compiler's modules can be read"))
        }
    }
}

macro_rules! compile_into {
    ($function:ident, $product:expr) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(
            _: *const Compiler,
            source: *const c_char,
            source_length: usize,
            kind: c_int,
            file_name: *const c_char,
            _entry_point: *const c_char,
            options: Option<&Options>,
        ) -> Box<Outcome> {
            let (text, name) = unsafe { (counted(source, source_length), terminated(file_name)) };
            guarded(&name, options, |options| unsafe { compile($product, &text, Kind::from_c(kind), &name, options) })
        }
    };
}

compile_into!(shaderc_compile_into_spv, Product::Module);
compile_into!(shaderc_compile_into_spv_assembly, Product::Listing);
compile_into!(shaderc_compile_into_preprocessed_text, Product::PreprocessedText);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    _: *const Compiler,
    source: *const c_char,
    source_length: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    const NAME: &str = "assembly";
    let text = unsafe { counted(source, source_length) };
    // Callers pass `sizeof` a string, and shaderc stops at its zero.
    let text = text.trim_end_matches('\0');
    guarded(NAME, options, |options| {
        let target_env = Some(options.compile.target(Language::Glsl));
        match asm::assemble(text, &AssembleOptions { target_env, ..AssembleOptions::default() }) {
            Ok(words) => Outcome::default().with_words(words),
            Err(error) => {
                let mut sources = Sources::default();
                let error = sources.add(NAME, text).err().unwrap_or(error);
                Outcome::report(NAME, &[error], &sources, Status::InvalidAssembly)
            }
        }
    })
}

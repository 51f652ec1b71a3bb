//! The four functions that make a result.
//!
//! Each fills one [`Request`], and always returns a result, even after a panic.

use std::ffi::{c_char, c_int};

use shadewright::{Code, CompileOptions, DefaultStage, Error, Input, Language, Request, Target, glsl};

use super::Compiler;
use super::kind::Kind;
use super::options::Options;
use super::result::{Outcome, Status};
use crate::boundary::{BUG, caught, counted, terminated};

/// Checks the options, and turns a panic into a result.
fn guarded(name: &str, options: Option<&Options>, job: impl FnOnce(&Options) -> Outcome) -> Box<Outcome> {
    let checked = || {
        let defaults = Options::default();
        let options = options.unwrap_or(&defaults);
        options
            .problem()
            .map_or_else(|| job(options), |problem| Outcome::failure(Status::ConfigurationError, name, problem))
    };
    Box::new(caught(checked).unwrap_or_else(|| Outcome::failure(Status::InternalError, name, BUG)))
}

/// # Safety
///
/// The options' include callbacks must be as [`Callbacks::include`](super::includes::Callbacks::include) needs them.
unsafe fn compile(target: Target, text: &str, kind: Kind, name: &str, options: &Options) -> Outcome {
    let mut input = Input::with_code(name, Code::Glsl(text.into()));
    match kind {
        Kind::Forced(stage) => input.stage = Some(stage),
        Kind::Default(stage) => input.default_stage = DefaultStage::Stage(stage),
        Kind::FromSource => input.default_stage = DefaultStage::None,
    }
    let mut request = Request::linking([input]).with_target(target).with_options(options.compile.clone());
    request.options.glsl.beyond_vulkan = true;
    // SAFETY: our caller vouches for the callbacks, and they are called only until this function returns.
    let includer = &mut |include: glsl::IncludeRequest| unsafe { options.includes.include(include) };
    let output = request.compile_with_includes(includer).unwrap_or_else(Error::into_output);
    let lacks_stage = output.diagnostics.iter().any(|it| it.is_error() && it.code == "stage");
    Outcome::new(
        name,
        output,
        &request.target,
        if lacks_stage { Status::InvalidStage } else { Status::CompilationError },
    )
}

macro_rules! compile_into {
    ($function:ident, $target:expr) => {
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
            // SAFETY: the header asks for `source_length` bytes and a terminated name, which outlive this call.
            let (text, name) = unsafe { (counted(source, source_length), terminated(file_name)) };
            // SAFETY: the header asks that the callbacks stay callable for as long as the options hold them.
            guarded(&name, options, |options| unsafe { compile($target, &text, Kind::from_c(kind), &name, options) })
        }
    };
}

compile_into!(shaderc_compile_into_spv, Target::Spirv);
compile_into!(shaderc_compile_into_spv_assembly, Target::Listing);
compile_into!(shaderc_compile_into_preprocessed_text, Target::Preprocessed);

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    _: *const Compiler,
    source: *const c_char,
    source_length: usize,
    options: Option<&Options>,
) -> Box<Outcome> {
    const NAME: &str = "assembly";
    // SAFETY: the header asks for `source_length` bytes, which outlive this call.
    let text = unsafe { counted(source, source_length) };
    // Callers pass `sizeof` a string, and shaderc stops at its zero.
    let text = text.trim_end_matches('\0');
    guarded(NAME, options, |options| {
        let target_env = Some(options.compile.target(Language::Glsl));
        let request = Request::linking([Input::with_code(NAME, Code::Assembly(text.into()))]);
        let result = request.with_options(CompileOptions { target_env, ..CompileOptions::default() }).compile();
        Outcome::new(NAME, result.unwrap_or_else(Error::into_output), &Target::Spirv, Status::InvalidAssembly)
    })
}

//! `shaderc_compilation_result_t`.

use std::ffi::{CString, c_char};

use shadewright::source::{Diagnostic, Severity};
use shadewright::{Output, Target, messages};

/// `shaderc_compilation_status`, with the values that can occur here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    #[default]
    Success = 0,
    InvalidStage = 1,
    CompilationError = 2,
    InternalError = 3,
    NullResultObject = 4,
    InvalidAssembly = 5,
    ConfigurationError = 8,
}

/// A finished compilation. It owns all that the accessors point to, until it is released.
#[derive(Default)]
pub struct Outcome {
    status: Status,
    /// Words, so that a module is aligned for the caller to cast; text is followed by a zero.
    data: Vec<u32>,
    length: usize,
    warnings: usize,
    errors: usize,
    messages: CString,
}

impl Outcome {
    pub fn failure(status: Status, name: &str, message: &str) -> Self {
        let mut output = Output::default();
        output.diagnostics.push(Diagnostic::error("shaderc", message));
        Self::new(name, output, &Target::Spirv, status)
    }

    /// The result of a request for `target`. The status is `on_error` if any diagnostic is an error.
    pub fn new(name: &str, mut output: Output, target: &Target, on_error: Status) -> Self {
        let mut outcome = Outcome {
            status: if output.succeeded() { Status::Success } else { on_error },
            warnings: output.count(Severity::Warning),
            errors: output.count(Severity::Error),
            messages: crate::boundary::c_string(&messages::glslc(&output, name)),
            ..Outcome::default()
        };
        match output.artifacts.pop().filter(|_| output.succeeded()) {
            Some(module) if *target == Target::Spirv => {
                (outcome.length, outcome.data) = (size_of_val(&module.words[..]), module.words);
            }
            Some(artifact) => {
                outcome.length = artifact.text.len();
                shadewright::spirv::pack_string(artifact.text, &mut outcome.data);
            }
            None => {}
        }
        outcome
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(_: Option<Box<Outcome>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_length(result: Option<&Outcome>) -> usize {
    result.map_or(0, |it| it.length)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_warnings(result: Option<&Outcome>) -> usize {
    result.map_or(0, |it| it.warnings)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_errors(result: Option<&Outcome>) -> usize {
    result.map_or(0, |it| it.errors)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_compilation_status(result: Option<&Outcome>) -> Status {
    result.map_or(Status::NullResultObject, |it| it.status)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_bytes(result: Option<&Outcome>) -> *const c_char {
    static EMPTY: [u32; 1] = [0];
    result.filter(|it| !it.data.is_empty()).map_or(EMPTY.as_ptr(), |it| it.data.as_ptr()).cast()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_error_message(result: Option<&Outcome>) -> *const c_char {
    result.map_or(c"", |it| &it.messages).as_ptr()
}

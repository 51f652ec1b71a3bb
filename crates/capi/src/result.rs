//! `shaderc_compilation_result_t`.

use std::ffi::{CString, c_char};

use shadewright::source::{Diagnostic, Severity, Sources};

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
        Self::report(name, &[Diagnostic::error("shaderc", message)], &Sources::default(), status)
    }

    /// The status is `on_error` if any diagnostic is an error.
    pub fn report(name: &str, diagnostics: &[Diagnostic], sources: &Sources, on_error: Status) -> Self {
        let line = |it: &Diagnostic| {
            let place = it
                .span()
                .map(|span| sources.line_of(span.start))
                .map_or(name.to_owned(), |(file, line)| format!("{file}:{line}"));
            let help = it.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
            format!("{place}: {}: {}{help}\n", it.severity.name(), it.message)
        };
        let count = |severity| diagnostics.iter().filter(|it| it.severity == severity).count();
        let messages =
            CString::new(diagnostics.iter().map(line).collect::<String>().replace('\0', " ")).unwrap_or_default();
        let (warnings, errors) = (count(Severity::Warning), count(Severity::Error));
        Outcome {
            status: if errors > 0 { on_error } else { Status::Success },
            warnings,
            errors,
            messages,
            ..Outcome::default()
        }
    }

    pub fn with_words(self, words: Vec<u32>) -> Self {
        self.with_data(size_of_val(&words[..]), words)
    }

    pub fn with_text(self, text: &[u8]) -> Self {
        let mut data = Vec::new();
        shadewright::spirv::pack_string(text, &mut data);
        self.with_data(text.len(), data)
    }

    fn with_data(self, length: usize, data: Vec<u32>) -> Self {
        if self.status == Status::Success { Self { data, length, ..self } } else { self }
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

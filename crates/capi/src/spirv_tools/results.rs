//! What a call gives back: a status, and a module, a text or a diagnostic that the caller then owns.

use std::ffi::{CString, c_char, c_int};
use std::io::Write;

use crate::boundary::{BUG, c_string, caught, terminated};

/// The values of `spv_result_t` that can occur here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    Success = 0,
    Internal = -1,
    InvalidPointer = -3,
    InvalidBinary = -4,
    InvalidText = -5,
    InvalidTable = -6,
    InvalidDiagnostic = -8,
    InvalidData = -14,
}

/// `spv_position_t`. In a text, the line and the column count from zero; in a module, `index` counts instructions.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    pub index: usize,
}

pub struct Failure {
    pub status: Status,
    pub position: Position,
    pub message: String,
}

impl Failure {
    pub fn new(status: Status, message: impl ToString) -> Failure {
        Failure { status, position: Position::default(), message: message.to_string() }
    }
}

/// The value of a pointer that must not be null.
pub fn given<T>(pointer: Option<T>) -> Result<T, Failure> {
    pointer.ok_or_else(|| Failure::new(Status::InvalidPointer, "a pointer is null"))
}

/// The same for a context.
pub fn context<T>(context: Option<T>) -> Result<T, Failure> {
    context.ok_or_else(|| Failure::new(Status::InvalidTable, "the context is null"))
}

// Each of these starts with the fields that the header shows, and goes on with what owns their memory.

/// `spv_diagnostic_t`.
#[repr(C)]
pub struct Diagnostic {
    pub position: Position,
    text: *const c_char,
    is_of_text: bool,
    pub message: CString,
}

/// `spv_binary_t`.
#[repr(C)]
pub struct Binary {
    first: *mut u32,
    count: usize,
    words: Vec<u32>,
}

/// `spv_text_t`.
#[repr(C)]
pub struct Text {
    first: *const c_char,
    length: usize,
    text: CString,
}

impl Diagnostic {
    fn new(position: Position, message: &str, is_of_text: bool) -> Box<Diagnostic> {
        let message = c_string(message);
        Box::new(Diagnostic { position, text: message.as_ptr(), is_of_text, message })
    }
}

impl Binary {
    pub fn new(mut words: Vec<u32>) -> *mut Binary {
        Box::into_raw(Box::new(Binary { first: words.as_mut_ptr(), count: words.len(), words }))
    }
}

impl Text {
    pub fn new(text: &str) -> *mut Text {
        let text = c_string(text);
        Box::into_raw(Box::new(Text { first: text.as_ptr(), length: text.count_bytes(), text }))
    }
}

/// Where a caller wants a handle put. What is there before is not looked at.
pub type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<*mut T>>;

/// Does `work`, and hands a failure or a panic to the caller as a diagnostic.
pub fn report(diagnostic: Out<Diagnostic>, work: impl FnOnce() -> Result<(), Failure>) -> Status {
    let failure = caught(work).unwrap_or_else(|| Err(Failure::new(Status::Internal, BUG))).err();
    if let Some(place) = diagnostic {
        let made =
            failure.as_ref().map(|it| Diagnostic::new(it.position, &it.message, it.status == Status::InvalidText));
        place.write(made.map_or(std::ptr::null_mut(), Box::into_raw));
    }
    failure.map_or(Status::Success, |failure| failure.status)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticCreate(position: Option<&Position>, message: *const c_char) -> Box<Diagnostic> {
    // SAFETY: the header asks for a terminated string, which is copied at once.
    Diagnostic::new(position.copied().unwrap_or_default(), &unsafe { terminated(message) }, false)
}

#[unsafe(no_mangle)]
pub extern "C" fn spvDiagnosticPrint(diagnostic: Option<&Diagnostic>) -> c_int {
    let Some(Diagnostic { position, is_of_text, message, .. }) = diagnostic else {
        return Status::InvalidDiagnostic as c_int;
    };
    let place = match position.index {
        _ if *is_of_text => format!("{}: {}: ", position.line + 1, position.column + 1),
        0 => String::new(),
        index => format!("{index}: "),
    };
    _ = writeln!(std::io::stderr(), "error: {place}{}", message.to_string_lossy());
    Status::Success as c_int
}

#[unsafe(no_mangle)]
pub extern "C" fn spvDiagnosticDestroy(_: Option<Box<Diagnostic>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn spvBinaryDestroy(_: Option<Box<Binary>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn spvTextDestroy(_: Option<Box<Text>>) {}

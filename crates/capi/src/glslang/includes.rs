//! The caller's include callbacks, and the memory of what they gave.
//!
//! A program may be compiled again when it is linked. By then the callbacks may be gone, so their answers are kept.

use std::collections::HashMap;
use std::ffi::{c_char, c_int, c_void};

use shadewright::glsl::{IncludeRequest, Included};

use crate::boundary::{c_string, counted, terminated};

/// `glsl_include_result_t`, which the caller owns until it is released.
#[repr(C)]
pub struct IncludeResult {
    name: *const c_char,
    text: *const c_char,
    length: usize,
}

type Find = unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, usize) -> *mut IncludeResult;

/// `glsl_include_callbacks_t`, and the context that follows it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Callbacks {
    system: Option<Find>,
    local: Option<Find>,
    release: Option<unsafe extern "C" fn(*mut c_void, *mut IncludeResult) -> c_int>,
    context: *mut c_void,
}

/// The files that were found, by the file that asked, the name, and whether that was in angle brackets.
#[derive(Clone, Default)]
pub struct Answers(HashMap<(String, String, bool), Included>);

fn key(request: IncludeRequest) -> (String, String, bool) {
    (request.includer.into(), request.name.into(), request.is_system)
}

impl Answers {
    pub fn repeat(&self, request: IncludeRequest) -> Option<Included> {
        self.0.get(&key(request)).cloned()
    }

    /// A quoted name that is not found is asked for again as a system one. `includer` is what the caller calls the
    /// file that asks.
    ///
    /// # Safety
    ///
    /// Each callback must be callable with the context. A result that is not null must be valid until it is released.
    pub unsafe fn ask(
        &mut self,
        callbacks: &Callbacks,
        request: IncludeRequest,
        includer: &str,
    ) -> Result<Included, String> {
        let mut found = Err("it was not found".to_owned());
        for find in [callbacks.local.filter(|_| !request.is_system), callbacks.system].into_iter().flatten() {
            let (name, includer) = (c_string(request.name), c_string(includer));
            // SAFETY: the callback is callable, and both strings outlive the call.
            let raw = unsafe { find(callbacks.context, name.as_ptr(), includer.as_ptr(), request.depth) };
            // SAFETY: a result that is not null is valid until it is released, below.
            let Some(result) = (unsafe { raw.as_ref() }) else { continue };
            // SAFETY: so are its pointers, and their text is copied before then.
            let (name, text) = unsafe { (terminated(result.name).into_owned(), counted(result.text, result.length)) };
            // Without a name, the text is the reason for the failure.
            found = if name.is_empty() { Err(text.into_owned()) } else { Ok(Included { name, text: text.into() }) };
            if let Some(release) = callbacks.release {
                // SAFETY: the result came from a callback, is released once, and is not read again.
                unsafe { release(callbacks.context, raw) };
            }
            if let Ok(included) = &found {
                self.0.insert(key(request), included.clone());
                break;
            }
        }
        found
    }
}

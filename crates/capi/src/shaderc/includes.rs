//! The caller's include callbacks.
//!
//! What a callback returns is copied, then released, before the next one is called.

use std::ffi::{CString, c_char, c_int, c_void};

use shadewright::glsl::{IncludeRequest, Included};

use crate::boundary::counted;

/// `shaderc_include_result`: a file that the caller has found, and owns until it is released.
#[repr(C)]
pub struct IncludeResult {
    source_name: *const c_char,
    source_name_length: usize,
    content: *const c_char,
    content_length: usize,
    user_data: *mut c_void,
}

pub type Resolve = unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut IncludeResult;
pub type Release = unsafe extern "C" fn(*mut c_void, *mut IncludeResult);

/// What `shaderc_compile_options_set_include_callbacks` was given.
#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub resolve: Option<Resolve>,
    pub release: Option<Release>,
    pub user_data: *mut c_void,
}

impl Callbacks {
    /// A quoted name that is not found is asked for again as a standard one. Callers put their include folders there.
    ///
    /// # Safety
    ///
    /// Both callbacks must be callable with `user_data`. `resolve` must return null, or a result whose pointers are
    /// valid for their lengths until it is passed to `release`.
    pub unsafe fn include(&self, request: IncludeRequest) -> Result<Included, String> {
        // SAFETY: `ask` needs only what our caller promises.
        let ask = |request| unsafe { self.ask(request) };
        match ask(request) {
            Err(_) if !request.is_system => ask(IncludeRequest { is_system: true, ..request }),
            answer => answer,
        }
    }

    /// # Safety
    ///
    /// As for [`Self::include`].
    unsafe fn ask(&self, request: IncludeRequest) -> Result<Included, String> {
        let resolve = self.resolve.ok_or("no include callbacks have been set")?;
        let terminated = |text: &str| CString::new(text).map_err(|_| "the name has a zero byte");
        let (name, includer) = (terminated(request.name)?, terminated(request.includer)?);
        // SAFETY: the callback is callable, and both strings are terminated and outlive the call.
        let raw = unsafe {
            resolve(self.user_data, name.as_ptr(), request.is_system.into(), includer.as_ptr(), request.depth)
        };
        // SAFETY: a result that is not null is valid until it is released, below.
        let result = unsafe { raw.as_ref() }.ok_or("the include callback returned null")?;
        // SAFETY: so are its pointers, and their text is copied before then.
        let copy = |text, length| unsafe { counted(text, length) }.into_owned();
        let (name, text) =
            (copy(result.source_name, result.source_name_length), copy(result.content, result.content_length));
        if let Some(release) = self.release {
            // SAFETY: the result came from `resolve`, is released once, and is not read again.
            unsafe { release(self.user_data, raw) };
        }
        // Without a name, the content is the reason for the failure.
        if name.is_empty() { Err(text) } else { Ok(Included { name, text: text.into() }) }
    }
}

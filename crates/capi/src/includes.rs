//! The caller's include callbacks.

use std::ffi::{CString, c_char, c_int, c_void};

use shadewright::glsl::{IncludeRequest, Included};

use crate::counted;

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

#[derive(Clone, Copy, Default)]
pub struct Callbacks {
    pub resolve: Option<Resolve>,
    pub release: Option<Release>,
    pub user_data: *mut c_void,
}

impl Callbacks {
    /// A quoted name that is not found is asked for again as a standard one. Callers put their include folders there.
    pub unsafe fn include(&self, request: IncludeRequest) -> Result<Included, String> {
        match unsafe { self.ask(request) } {
            Err(_) if !request.is_system => unsafe { self.ask(IncludeRequest { is_system: true, ..request }) },
            answer => answer,
        }
    }

    unsafe fn ask(&self, request: IncludeRequest) -> Result<Included, String> {
        let resolve = self.resolve.ok_or("no include callbacks have been set")?;
        let terminated = |text: &str| CString::new(text).map_err(|_| "the name has a zero byte");
        let (name, includer) = (terminated(request.name)?, terminated(request.includer)?);
        let raw = unsafe {
            resolve(self.user_data, name.as_ptr(), request.is_system.into(), includer.as_ptr(), request.depth)
        };
        let result = unsafe { raw.as_ref() }.ok_or("the include callback returned null")?;
        let name = unsafe { counted(result.source_name, result.source_name_length) }.into_owned();
        let text = unsafe { counted(result.content, result.content_length) }.into_owned();
        if let Some(release) = self.release {
            unsafe { release(self.user_data, raw) };
        }
        // Without a name, the content is the reason for the failure.
        if name.is_empty() { Err(text) } else { Ok(Included { name, text: text.into() }) }
    }
}

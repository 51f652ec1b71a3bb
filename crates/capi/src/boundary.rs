//! What crosses between C and Rust: text, words and panics.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What a caller is told after a panic.
pub const BUG: &str = "a bug in Shadewright stopped the work";

/// The result of `work`, or `None` if it panics.
pub fn caught<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Text for C. A zero byte, which would end it, becomes a space.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// The text at a pointer; empty for null.
///
/// # Safety
///
/// Unless `text` is null, `length` bytes there must stay readable and unchanged for `'a`.
pub unsafe fn counted<'a>(text: *const c_char, length: usize) -> Cow<'a, str> {
    if text.is_null() {
        return "".into();
    }
    // SAFETY: it is not null, bytes need no alignment, and the caller promises the rest.
    shadewright::source::decode(unsafe { std::slice::from_raw_parts(text.cast(), length) })
}

/// The text of a C string; empty for null.
///
/// # Safety
///
/// Unless `text` is null, it must end with a zero, and stay readable and unchanged for `'a`.
pub unsafe fn terminated<'a>(text: *const c_char) -> Cow<'a, str> {
    if text.is_null() {
        return "".into();
    }
    // SAFETY: it is not null, and the caller promises the rest.
    unsafe { CStr::from_ptr(text) }.to_string_lossy()
}

/// The items at a pointer; none for null.
///
/// # Safety
///
/// Unless `first` is null, it must be aligned, and `count` items there must stay readable and unchanged for `'a`.
pub unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: it is not null, and the caller promises the rest.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
}

/// Exports functions that change a handle, which is `$target` in each body. A null one is ignored.
macro_rules! setters {
    ($target:ident: $handle:ty; $($name:ident($($argument:tt: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(handle: Option<&mut $handle>, $($argument: $type),*) {
            if let Some($target) = handle $body
        }
    )*};
}
pub(crate) use setters;

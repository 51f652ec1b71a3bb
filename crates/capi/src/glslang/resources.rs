//! `glslang_resource_t`: the limits behind `gl_MaxDrawBuffers` and its kin.

use std::cell::UnsafeCell;
use std::ffi::{CString, c_char, c_int};
use std::sync::LazyLock;

use shadewright::glsl::Resources;

use crate::boundary::{c_string, terminated};

const NUMBERS: usize = 102;
const SWITCHES: usize = 9;

/// Its fields are in the order of [`Resources::names`].
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Limits {
    numbers: [c_int; NUMBERS],
    /// C's `bool`s, which a careless caller may have left with any value.
    switches: [u8; SWITCHES],
}

impl Limits {
    fn of(resources: &Resources) -> Limits {
        let values: Vec<i32> = resources.values().collect();
        Limits {
            numbers: std::array::from_fn(|index| values[index]),
            switches: std::array::from_fn(|index| (values[NUMBERS + index] != 0).into()),
        }
    }

    pub fn resources(&self) -> Resources {
        Resources::from_values(self.numbers.into_iter().chain(self.switches.map(|switch| (switch != 0).into())))
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource() -> &'static Limits {
    static DEFAULTS: LazyLock<Limits> = LazyLock::new(|| Limits::of(&Resources::default()));
    &DEFAULTS
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_default_resource_string() -> *const c_char {
    static TEXT: LazyLock<CString> = LazyLock::new(|| c_string(&Resources::default().to_string()));
    TEXT.as_ptr()
}

/// Limits that belong to the caller, who keeps its threads from racing on them.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_resource() -> *mut Limits {
    struct Shared(UnsafeCell<Limits>);
    // SAFETY: Rust code never reads or writes it but through a pointer that the caller passes back.
    unsafe impl Sync for Shared {}
    static LIMITS: Shared = Shared(UnsafeCell::new(Limits { numbers: [0; NUMBERS], switches: [0; SWITCHES] }));
    LIMITS.0.get()
}

/// Applies the text of a `.conf` file as far as it is right. There is no way to return an error, so it is printed, as
/// glslang does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_decode_resource_limits(limits: Option<&mut Limits>, text: *const c_char) {
    let Some(limits) = limits else { return };
    let mut resources = limits.resources();
    // SAFETY: the header asks for a terminated string, which outlives this call.
    if let Err(error) = resources.configure(&unsafe { terminated(text) }) {
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("Error: {error}\n"));
    }
    *limits = Limits::of(&resources);
}

//! glslang's C interface, and the few further functions that its C++ interface needs of a library.
//!
//! glslang keeps a syntax tree between its steps: parse, link, map and generate. Our compiler does all of them in one
//! go. So `parse` compiles the shader to the end, as if it were a whole program, and reports what belongs to parsing.
//! The later steps take that module unless something has changed since, or the program has more shaders.

mod compilation;
mod includes;
mod program;
mod reflection;
mod resources;
mod settings;
mod shader;

use std::ffi::{c_char, c_int};

/// `glslang_version_t`.
#[repr(C)]
pub struct Version {
    numbers: [c_int; 3],
    flavor: *const c_char,
}

/// Gives the release of glslang whose language and interface these are. `build_info.h` has the same.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_get_version(version: Option<&mut Version>) {
    version.into_iter().for_each(|version| *version = Version { numbers: [16, 6, 0], flavor: c"".as_ptr() });
}

/// There is nothing to set up.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_initialize_process() -> c_int {
    1
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_finalize_process() {}

//! shaderc's C interface, which `include/shaderc/shaderc.h` declares.

mod compile;
mod includes;
mod kind;
mod options;
mod result;

use std::ffi::{c_char, c_int, c_uint};

use shadewright::glsl::LanguageVersion;
use shadewright::spirv::Version;

use crate::boundary::terminated;

/// The revision of the SPIR-V grammar that the tables were made from.
const SPIRV_REVISION: c_uint = 7;

/// By `shaderc_profile`.
const PROFILES: [&str; 4] = ["", "core", "compatibility", "es"];

/// It holds nothing: every compilation stands alone, so one compiler may serve many threads.
pub struct Compiler(#[allow(dead_code)] u8);

/// Makes a compiler, for [`shaderc_compiler_release`] to free. It is never null.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> *mut Compiler {
    Box::into_raw(Box::new(Compiler(0)))
}

/// Frees a compiler. Its results stay valid.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_: Option<Box<Compiler>>) {}

/// Gives the newest version of SPIR-V that can be made, as a module's header has it, and its revision.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_get_spv_version(version: Option<&mut c_uint>, revision: Option<&mut c_uint>) {
    version.into_iter().for_each(|version| *version = Version::LATEST.word());
    revision.into_iter().for_each(|revision| *revision = SPIRV_REVISION);
}

/// Reads a text such as `450core` or `310es`. Returns whether it is one, and only then writes the other two.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: Option<&mut c_int>,
    profile: Option<&mut c_int>,
) -> bool {
    // SAFETY: the header asks for a terminated string, which outlives this call.
    let text = unsafe { terminated(text) };
    let (number, name) = text.split_at_checked(3).unwrap_or_default();
    let known = LanguageVersion::parse(number).zip(PROFILES.iter().position(|&it| it == name.trim()));
    let (Some((parsed, index)), Some(version), Some(profile)) = (known, version, profile) else { return false };
    (*version, *profile) = (parsed.number.into(), index as c_int);
    true
}

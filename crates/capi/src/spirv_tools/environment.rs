//! `spv_target_env`, and the context that holds one.

use std::ffi::{CStr, CString, c_char, c_int};
use std::sync::LazyLock;

use shadewright::spirv::{Op, TargetEnv, Version};

use crate::boundary::{c_string, terminated};

/// By `spv_target_env`: its name on a command line, and its description. WebGPU's has been withdrawn.
const ENVIRONMENTS: [(&str, &CStr); 27] = [
    ("spv1.0", c"SPIR-V 1.0"),
    ("vulkan1.0", c"SPIR-V 1.0 (under Vulkan 1.0 semantics)"),
    ("spv1.1", c"SPIR-V 1.1"),
    ("opencl2.1", c"SPIR-V 1.0 (under OpenCL 2.1 Full Profile semantics)"),
    ("opencl2.2", c"SPIR-V 1.2 (under OpenCL 2.2 Full Profile semantics)"),
    ("opengl4.0", c"SPIR-V 1.0 (under OpenGL 4.0 semantics)"),
    ("opengl4.1", c"SPIR-V 1.0 (under OpenGL 4.1 semantics)"),
    ("opengl4.2", c"SPIR-V 1.0 (under OpenGL 4.2 semantics)"),
    ("opengl4.3", c"SPIR-V 1.0 (under OpenGL 4.3 semantics)"),
    ("opengl4.5", c"SPIR-V 1.0 (under OpenGL 4.5 semantics)"),
    ("spv1.2", c"SPIR-V 1.2"),
    ("opencl1.2", c"SPIR-V 1.0 (under OpenCL 1.2 Full Profile semantics)"),
    ("opencl1.2embedded", c"SPIR-V 1.0 (under OpenCL 1.2 Embedded Profile semantics)"),
    ("opencl2.0", c"SPIR-V 1.0 (under OpenCL 2.0 Full Profile semantics)"),
    ("opencl2.0embedded", c"SPIR-V 1.0 (under OpenCL 2.0 Embedded Profile semantics)"),
    ("opencl2.1embedded", c"SPIR-V 1.0 (under OpenCL 2.1 Embedded Profile semantics)"),
    ("opencl2.2embedded", c"SPIR-V 1.2 (under OpenCL 2.2 Embedded Profile semantics)"),
    ("spv1.3", c"SPIR-V 1.3"),
    ("vulkan1.1", c"SPIR-V 1.3 (under Vulkan 1.1 semantics)"),
    ("", c""),
    ("spv1.4", c"SPIR-V 1.4"),
    ("vulkan1.1spv1.4", c"SPIR-V 1.4 (under Vulkan 1.1 semantics)"),
    ("spv1.5", c"SPIR-V 1.5"),
    ("vulkan1.2", c"SPIR-V 1.5 (under Vulkan 1.2 semantics)"),
    ("spv1.6", c"SPIR-V 1.6"),
    ("vulkan1.3", c"SPIR-V 1.6 (under Vulkan 1.3 semantics)"),
    ("vulkan1.4", c"SPIR-V 1.6 (under Vulkan 1.4 semantics)"),
];

fn row(env: c_int) -> Option<&'static (&'static str, &'static CStr)> {
    ENVIRONMENTS.get(usize::try_from(env).ok()?)
}

pub fn target_env(env: c_int) -> Option<TargetEnv> {
    row(env)?.0.parse().ok()
}

/// C sees only a pointer to it.
pub struct Context(pub TargetEnv);

/// Null if there is no such environment.
#[unsafe(no_mangle)]
pub extern "C" fn spvContextCreate(env: c_int) -> Option<Box<Context>> {
    target_env(env).map(|env| Box::new(Context(env)))
}

#[unsafe(no_mangle)]
pub extern "C" fn spvContextDestroy(_: Option<Box<Context>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn spvTargetEnvDescription(env: c_int) -> *const c_char {
    row(env).map_or(c"", |row| row.1).as_ptr()
}

/// Writes the first environment that `fits`, or else SPIR-V 1.0, and gives whether one does.
fn find(env: Option<&mut c_int>, fits: impl Fn(TargetEnv) -> bool) -> bool {
    let found = (0..ENVIRONMENTS.len() as c_int).find(|&number| target_env(number).is_some_and(&fits));
    env.into_iter().for_each(|env| *env = found.unwrap_or(0));
    found.is_some()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvParseTargetEnv(name: *const c_char, env: Option<&mut c_int>) -> bool {
    // SAFETY: the header asks for a terminated string, which outlives this call.
    let wanted = unsafe { terminated(name) }.parse().ok();
    find(env, |it| Some(it) == wanted)
}

/// The least environment of Vulkan that has both versions.
#[unsafe(no_mangle)]
pub extern "C" fn spvParseVulkanEnv(vulkan: u32, spirv: u32, env: Option<&mut c_int>) -> bool {
    let (vulkan, spirv) = (Version::new((vulkan >> 22) as u8, (vulkan >> 12) as u8), Version::from_word(spirv));
    find(env, |it| it.is_vulkan() && it.api_version() >= vulkan && it.spirv_version() >= spirv)
}

/// The release of SPIRV-Tools whose interface this is.
#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionString() -> *const c_char {
    c"v2026.4".as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvSoftwareVersionDetailsString() -> *const c_char {
    concat!("SPIRV-Tools v2026.4, by Shadewright ", env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// An opcode's name, without `Op`.
#[unsafe(no_mangle)]
pub extern "C" fn spvOpcodeString(opcode: u32) -> *const c_char {
    static NAMES: LazyLock<Vec<(u32, CString)>> = LazyLock::new(|| {
        let name = |number| Some((u32::from(number), c_string(Op(number).row()?.name().trim_start_matches("Op"))));
        (0..=u16::MAX).filter_map(name).collect()
    });
    NAMES.binary_search_by_key(&opcode, |&(number, _)| number).map_or(c"unknown", |index| &NAMES[index].1).as_ptr()
}

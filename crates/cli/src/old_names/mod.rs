//! The old tools' names: a file each, which maps that tool's flags to the library's options.

mod common_flags;
pub mod glsl_tools;
mod glslang;
mod glslc;
mod llvm_dis;
mod llvm_objcopy;
mod obj2yaml;
mod spirv_as;
mod spirv_cross;
mod spirv_dis;
mod spirv_link;
pub mod spirv_opt;
mod spirv_remap;
mod spirv_tools;
mod spirv_val;
mod tint;
mod yaml2obj;

use std::ffi::OsStr;

use crate::Outcome;
use crate::flags::Flags;

pub type Tool = (&'static str, fn(Flags) -> Outcome);

/// The tools that we replace whole.
pub const TOOLS: &[Tool] = &[
    ("glslang", glslang::run),
    ("glslangValidator", glslang::run),
    ("glslc", glslc::run),
    ("tint", tint::run),
    ("spirv-as", spirv_as::run),
    ("spirv-dis", spirv_dis::run),
    ("spirv-val", spirv_val::run),
    ("spirv-opt", spirv_opt::run),
    ("spirv-link", spirv_link::run),
    ("spirv-remap", spirv_remap::run),
    ("spirv-cross", spirv_cross::run),
];

/// LLVM's tools, which we replace for DirectX containers alone.
pub const LLVM_TOOLS: &[Tool] = &[
    ("llvm-objcopy", llvm_objcopy::run),
    ("yaml2obj", yaml2obj::run),
    ("obj2yaml", obj2yaml::run),
    ("llvm-dis", llvm_dis::run),
];

pub fn find(name: &OsStr) -> Option<Tool> {
    TOOLS.iter().chain(LLVM_TOOLS).copied().find(|&(old, _)| name == old)
}

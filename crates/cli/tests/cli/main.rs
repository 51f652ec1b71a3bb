//! The binary, as users run it.

mod asm;
mod build;
mod check;
mod compile;
mod container;
mod format;
mod fuzz;
mod glslang;
mod glslc;
mod host_structures;
mod link_names;
mod manual;
mod optimize;
mod outputs;
#[cfg(unix)]
mod processes;
mod reflect;
mod run;
mod sandbox;
mod spirv_cross;
mod stored;
mod tint;
mod translate;
mod validate;
mod wesl;

//! The binary, as users run it.

mod asm;
mod build;
mod compile;
mod container;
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
mod tint;
mod translate;
mod validate;

//! The C interfaces of shaderc, glslang and SPIRV-Tools, so that a program relinks and changes no source. The headers in
//! `include` declare them, and build the C++ interfaces on top.
//!
//! # Safety
//!
//! Every function has the contract that its header states: a handle is null or comes from this library and has not
//! been released, a pointer with a length is valid for that length, and a string without one ends with a zero.
//! A null handle is ignored, or gets the interface's own error. No panic leaves the library.
#![allow(unsafe_code, clippy::missing_safety_doc)]
#![deny(missing_docs, clippy::undocumented_unsafe_blocks)]

mod boundary;
mod glslang;
mod shaderc;
mod spirv_tools;

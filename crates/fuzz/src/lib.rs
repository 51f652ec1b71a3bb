//! Equivalent variants of shaders, and their reduction.

pub mod spirv;

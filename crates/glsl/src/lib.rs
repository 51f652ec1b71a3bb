//! The `glsl` crate.

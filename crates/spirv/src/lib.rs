//! The `spirv` crate.

//! The `wgsl` crate.

//! The `dx` crate.

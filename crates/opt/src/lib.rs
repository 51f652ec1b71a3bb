//! The `opt` crate.

//! The `flow` crate.

//! The `validate` crate.

//! The `reflect` crate.

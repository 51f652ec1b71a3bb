//! Tests of `tint`.

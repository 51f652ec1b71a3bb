//! Tests of `reflect`.

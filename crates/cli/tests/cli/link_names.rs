//! Tests of `link_names`.

//! Tests of `glslc`.

//! Tests of `glslang`.

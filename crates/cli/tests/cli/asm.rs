//! Tests of `asm`.

//! Limits of the back ends.

use super::Limit;

pub const STATEMENT_NESTING: Limit = Limit::new(1024, "levels of nested statements");
pub const TEXT_BYTES: Limit = Limit::new(256 << 20, "bytes of translated text");
pub const EXPANDED_MEMBERS: Limit = Limit::new(1 << 20, "members that whole-value copies are taken apart into");
pub const ACCESS_PARTS: Limit = Limit::new(1 << 16, "parts of one load or store, in a buffer that gets another layout");
pub const POINTER_DEPTH: Limit =
    Limit::new(200, "levels of nesting in an expression that gives a pointer or a resource");
pub const STAGE_VALUES: Limit = Limit::new(1024, "scalars and vectors in an input or output, for HLSL, MSL and WGSL");
pub const IMMEDIATE_PARTS: Limit =
    Limit::new(256, "scalars, vectors and matrices in push constants that have arrays, for WGSL");

pub const ALL: &[Limit] =
    &[STATEMENT_NESTING, TEXT_BYTES, EXPANDED_MEMBERS, ACCESS_PARTS, POINTER_DEPTH, STAGE_VALUES, IMMEDIATE_PARTS];

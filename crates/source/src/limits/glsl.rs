//! Limits of `glsl`.

use super::Limit;

pub const TOKENS: Limit = Limit::new(1 << 23, "tokens, macro expansions included");
pub const INCLUDE_DEPTH: Limit = Limit::new(200, "nested `#include`s");
pub const INCLUDES: Limit = Limit::new(100_000, "included files");
pub const NESTING: Limit = Limit::new(256, "nested expressions, statements, types or macro arguments");
pub const TOKEN_LENGTH: Limit = Limit::new(1024, "characters in a name or number");
pub const CONSTANT_SCALARS: Limit = Limit::new(1 << 24, "scalars in constants");
pub const TYPE_BYTES: Limit = Limit::new(u32::MAX as usize, "bytes in a type");
pub const EXPANDED_PARTS: Limit = Limit::new(1 << 16, "parts of a value that is built or compared piece by piece");
pub const OPAQUE_MEMBERS: Limit = Limit::new(4096, "opaque members of one structure, under relaxed rules");

pub const ALL: &[Limit] = &[
    TOKENS,
    INCLUDE_DEPTH,
    INCLUDES,
    NESTING,
    TOKEN_LENGTH,
    CONSTANT_SCALARS,
    TYPE_BYTES,
    EXPANDED_PARTS,
    OPAQUE_MEMBERS,
];

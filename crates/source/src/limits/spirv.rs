//! Limits of `spirv`.

use super::Limit;

pub const ALL: &[Limit] = &[];

//! Limits of `glsl`.

use super::Limit;

pub const ALL: &[Limit] = &[];

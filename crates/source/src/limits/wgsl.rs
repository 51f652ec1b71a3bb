//! Limits of `wgsl`.

use super::Limit;

pub const ALL: &[Limit] = &[];

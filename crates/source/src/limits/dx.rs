//! Limits of `dx`.

use super::Limit;

pub const ALL: &[Limit] = &[];

//! Limits of `run`.

use super::Limit;

pub const ALL: &[Limit] = &[];

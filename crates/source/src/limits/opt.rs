//! Limits of `opt`.

use super::Limit;

pub const ALL: &[Limit] = &[];

//! Limits of the back ends.

use super::Limit;

pub const STATEMENT_NESTING: Limit = Limit::new(1024, "levels of nested statements");
pub const TEXT_BYTES: Limit = Limit::new(256 << 20, "bytes of translated text");
pub const EXPANDED_MEMBERS: Limit = Limit::new(1 << 20, "members that whole-value copies are taken apart into");

pub const ALL: &[Limit] = &[STATEMENT_NESTING, TEXT_BYTES, EXPANDED_MEMBERS];

//! Limits of the language server.

use super::{Limit, SOURCE_BYTES};

pub const MESSAGE_BYTES: Limit = Limit::new(SOURCE_BYTES.most, "bytes in a message; a longer one is skipped");
pub const SEARCHED_ENTRIES: Limit =
    Limit::new(50_000, "files and folders that are searched for other shaders; past it, the search ends");

pub const ALL: &[Limit] = &[MESSAGE_BYTES, SEARCHED_ENTRIES];

//! Limits of `dx`.

use super::Limit;

/// The format allows 4 GiB. This keeps a few lines of YAML from asking for that much memory.
pub const CONTAINER_BYTES: Limit = Limit::new(1 << 30, "bytes in a DirectX container");
/// Offsets and YAML aliases let many items share one large one.
pub const SHARED_ITEMS: Limit = Limit::new(1 << 22, "items that a container or its YAML repeats by reference");
pub const BITCODE_OPERANDS: Limit = Limit::new(1 << 26, "operands in the records of a DXIL module");
pub const BITCODE_DEPTH: Limit = Limit::new(128, "levels of nesting in a DXIL block, type or constant");
pub const LISTING_BYTES: Limit = Limit::new(1 << 28, "bytes in a DXIL listing");

pub const ALL: &[Limit] = &[CONTAINER_BYTES, SHARED_ITEMS, BITCODE_OPERANDS, BITCODE_DEPTH, LISTING_BYTES];

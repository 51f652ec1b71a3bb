//! Limits of the validator, of reflection and of manifests, beyond those that SPIR-V itself states.

use super::Limit;

pub const TYPE_NESTING: Limit = Limit::new(512, "levels of nesting in a SPIR-V type");
pub const GROUP_DECORATIONS: Limit = Limit::new(1 << 20, "decorations applied through groups");
pub const REFLECTED_MEMBERS: Limit = Limit::new(1 << 20, "reflected members");
pub const PERMUTATIONS: Limit = Limit::new(1 << 20, "permutations in a manifest");

pub const ALL: &[Limit] = &[TYPE_NESTING, GROUP_DECORATIONS, REFLECTED_MEMBERS, PERMUTATIONS];

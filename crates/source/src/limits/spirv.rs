//! Limits of the validator, of reflection and of manifests, beyond those that SPIR-V itself states.

use super::Limit;

pub const TYPE_NESTING: Limit = Limit::new(512, "levels of nesting in a SPIR-V type");
pub const GROUP_DECORATIONS: Limit = Limit::new(1 << 20, "decorations applied through groups");
pub const REFLECTED_MEMBERS: Limit = Limit::new(1 << 20, "reflected members");
pub const PERMUTATIONS: Limit = Limit::new(1 << 20, "permutations in a manifest");

pub const ALL: &[Limit] = &[TYPE_NESTING, GROUP_DECORATIONS, REFLECTED_MEMBERS, PERMUTATIONS];

pub const DERIVED_NAME_BYTES: Limit =
    Limit::new(4096, "characters in a name that a listing derives; past it, the id's number");
pub const NAME_BYTES: Limit = Limit::new(1 << 30, "characters in all the names of a listing; past it, numbers");
pub const INDENTATION: Limit = Limit::new(2048, "levels of indentation in a listing");
pub const TRACED_CHAINS: Limit = Limit::new(64, "access chains that the validator follows to a pointer's variable");
pub const LOCATIONS: Limit = Limit::new(4096, "locations that the validator checks for overlaps");

/// Past these, nothing is refused.
pub const EFFORT: &[Limit] = &[DERIVED_NAME_BYTES, NAME_BYTES, INDENTATION, TRACED_CHAINS, LOCATIONS];

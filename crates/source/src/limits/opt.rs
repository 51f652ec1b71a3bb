//! Limits of `opt`. Past one of these the call or the loop stays as it is, unless its pass was asked for by name.

use super::Limit;

pub const COPIED_INSTRUCTIONS: Limit = Limit::new(500_000, "instructions copied by inlining and unrolling");
pub const COPIED_BY_NAME: Limit = Limit::new(3_000_000, "instructions copied by a pass that is asked for by name");
pub const COPIED_FOR_SIZE: Limit = Limit::new(2000, "instructions copied for one function or loop, with `-Os`");
pub const UNROLLED_ITERATIONS: Limit = Limit::new(1024, "iterations of an unrolled loop");
pub const INLINED_NESTING: Limit = Limit::new(250, "levels of control flow around inlined code");

pub const ALL: &[Limit] = &[COPIED_INSTRUCTIONS, COPIED_BY_NAME, COPIED_FOR_SIZE, UNROLLED_ITERATIONS, INLINED_NESTING];

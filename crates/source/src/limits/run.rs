//! Limits of `run` and `fuzz`.

use super::Limit;

pub const OPERATIONS: Limit = Limit::new(1 << 21, "scalar operations in a shader, with its calls expanded");
pub const CALL_DEPTH: Limit = Limit::new(128, "nested calls on the CPU");
pub const TYPE_DEPTH: Limit = Limit::new(128, "nested types in a shader that is run");
pub const VALUE_WORDS: Limit = Limit::new(1 << 18, "words in one value or variable of an invocation");
pub const WORKGROUP_INVOCATIONS: Limit = Limit::new(1 << 12, "invocations in a workgroup");
pub const WORKGROUP_BYTES: Limit = Limit::new(1 << 30, "bytes of variables in a workgroup");
pub const RESOURCE_BYTES: Limit = Limit::new(1 << 31, "bytes in a buffer or an image");
pub const DESCRIPTORS: Limit = Limit::new(1 << 16, "descriptors in an array that is filled for a shader");
pub const SCRIPT_KIBIBYTES: Limit = Limit::new(1 << 22, "KiB in all the buffers of a script");
pub const COLOR_ATTACHMENTS: Limit = Limit::new(32, "colour attachments");
pub const GRID_CELLS: Limit = Limit::new(1 << 22, "cells in a grid that is drawn");
pub const FUZZED_STEPS: Limit = Limit::new(1 << 27, "steps that a workgroup of a fuzzed shader takes");
/// What one run keeps in memory for `debugPrintfEXT`.
pub const PRINTED_BYTES: Limit = Limit::new(1 << 26, "bytes that a shader prints in one run");

pub const ALL: &[Limit] = &[
    OPERATIONS,
    CALL_DEPTH,
    TYPE_DEPTH,
    VALUE_WORDS,
    WORKGROUP_INVOCATIONS,
    WORKGROUP_BYTES,
    RESOURCE_BYTES,
    DESCRIPTORS,
    SCRIPT_KIBIBYTES,
    COLOR_ATTACHMENTS,
    GRID_CELLS,
    FUZZED_STEPS,
    PRINTED_BYTES,
];

//! Limits of `wgsl`. Each is at least what the specification (section 2.4) asks for.

use super::Limit;

pub const BRACE_DEPTH: Limit = Limit::new(128, "levels of braces in a WGSL function");
/// Each one nests a SPIR-V selection, and SPIR-V allows 1023 levels.
pub const ELSE_IF_CHAIN: Limit = Limit::new(512, "`else if` clauses around a WGSL statement");
pub const EXPRESSION_NESTING: Limit = Limit::new(128, "levels of brackets and prefixes in a WGSL expression");
pub const EXPRESSION_HEIGHT: Limit = Limit::new(512, "operations applied one to another in a WGSL expression");
pub const TYPE_DEPTH: Limit = Limit::new(255, "levels in a WGSL type");
pub const TYPE_BYTES: Limit = Limit::new(u32::MAX as usize, "bytes in a WGSL type");
pub const MEMBERS: Limit = Limit::new(16383, "members in a WGSL structure");
pub const PARAMETERS: Limit = Limit::new(255, "parameters of a WGSL function");
pub const CASE_SELECTORS: Limit = Limit::new(16383, "case selectors in a WGSL `switch`");
pub const CONSTRUCTOR_ELEMENTS: Limit = Limit::new(32767, "elements in a WGSL array constructor");
pub const CONSTANT_SCALARS: Limit = Limit::new(1 << 23, "scalars in the composite constants of a WGSL module");
/// A function is compiled once for each choice of variables that its pointer and texture parameters stand for.
pub const SPECIALISED_EXPRESSIONS: Limit = Limit::new(1 << 21, "expressions in further copies of WGSL functions");
pub const ERRORS: Limit = Limit::new(100, "errors in a WGSL module");
pub const MODULES: Limit = Limit::new(1024, "WESL modules in one shader");
pub const EXPORT_CHAIN: Limit = Limit::new(64, "`public import`s that lead to one another");

pub const ALL: &[Limit] = &[
    BRACE_DEPTH,
    ELSE_IF_CHAIN,
    EXPRESSION_NESTING,
    EXPRESSION_HEIGHT,
    TYPE_DEPTH,
    TYPE_BYTES,
    MEMBERS,
    PARAMETERS,
    CASE_SELECTORS,
    CONSTRUCTOR_ELEMENTS,
    CONSTANT_SCALARS,
    SPECIALISED_EXPRESSIONS,
    ERRORS,
    MODULES,
    EXPORT_CHAIN,
];

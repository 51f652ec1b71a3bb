//! Writes one entry point of a SPIR-V module as MSL.

#![deny(missing_docs)]

use shadewright_ir::Module;
use shadewright_lift::{Refusal, Slot, Translation};

/// How to write MSL.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Options {
    /// The version without its point. `None` leaves it to what the shader needs.
    pub version: Option<u32>,
    /// Moves the resource at each first slot to the second.
    pub bindings: Vec<(Slot, Slot)>,
    /// Negates the position's y.
    pub flip_y: bool,
}

/// The text for the entry point at that index of a valid module.
pub fn translate(_module: Module, _entry_point: usize, _options: &Options) -> Result<Translation, Refusal> {
    Err(Refusal::new("this shader").by("MSL"))
}

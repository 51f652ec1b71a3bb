//! Buffers whose offsets and strides are not those that a target would give them.

mod rules;

pub use rules::{Offsets, Packing, Rules, fits, natural_offsets};
use shadewright_ir::{Id, Module};
use shadewright_lift::Refusal;

/// Gives the buffer `variable` a block that [`fits`] the rules, with every byte where it was.
pub fn relay(module: &mut Module, variable: Id, rules: Rules) -> Result<(), Refusal> {
    let block = module.innermost_element(module.pointee(variable));
    if fits(module, block, rules) { Ok(()) } else { Err(Refusal::at(module, variable, "the layout of a buffer")) }
}

/// Makes the block of `variable` one array of four-component vectors.
pub fn flatten_to_vectors(module: &mut Module, variable: Id) -> Result<(), Refusal> {
    Err(Refusal::at(module, variable, "a flattened uniform block"))
}

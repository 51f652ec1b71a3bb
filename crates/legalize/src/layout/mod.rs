//! Buffers whose offsets and strides are not those that a target would give them.
//!
//! The host has already decided where each byte is, so it is the declaration that must give way. A block that [`fits`]
//! is declared as it is. For any other, [`relay`] finds a block with the same members and some padding, or failing that
//! an array of words, and rewrites each access.

mod accesses;
mod addresses;
mod padded;
mod padding;
mod rules;
mod words;

use accesses::Buffer;
pub use addresses::{Address, Layouts};
pub use rules::{Matrices, Offsets, Packing, Rules, fits, natural_offsets};
use shadewright_ir::{Annotation, Id, Module, TypeId};
use shadewright_lift::Refusal;
use words::Words;

/// Gives the buffer `variable` a new block that [`fits`] the rules, unless it has one. The code computes the same, and
/// a store changes no byte that it left alone before. Other variables of the old block's type keep it.
///
/// A pointer into the buffer must reach no function, `OpPhi` or `OpSelect`. After a refusal the module is of no use.
pub fn relay(module: &mut Module, variable: Id, rules: Rules) -> Result<(), Refusal> {
    if fits(module, module.innermost_element(module.pointee(variable)), rules) {
        return Ok(());
    }
    let buffer = Buffer::survey(module, variable)?;
    match padding::plan(module, &buffer, rules) {
        Some(plan) => buffer.move_to(module, plan),
        None => {
            let words = Words::of_integers(module, &buffer, rules.packing)?;
            buffer.move_to(module, words)
        }
    }
}

/// Makes the block of the uniform buffer or the push constants `variable` one array of four-component vectors, which a
/// host can set with one call. They have the block's scalar type if it has only one, and are unsigned otherwise.
pub fn flatten_to_vectors(module: &mut Module, variable: Id) -> Result<(), Refusal> {
    let buffer = Buffer::survey(module, variable)?;
    let vectors = Words::of_vectors(module, &buffer)?;
    buffer.move_to(module, vectors)
}

/// Gives the structure `new` the name and the decorations that `old` has as a whole.
fn inherit(module: &mut Module, old: TypeId, new: TypeId) {
    let own = module.annotations(old).filter(|item| item.member().is_none());
    for (op, operands) in own.map(|item| (item.op, item.operands.to_vec())).collect::<Vec<_>>() {
        module.annotate(new, Annotation { op, operands: &operands });
    }
}

//! Copying blocks, for inlining and unrolling.

use shadewright_ir::{Block, Id, Module, Table};

/// A copy of `block` that uses the values in `copies` in place of their originals, and adds its own to them. Its
/// edges and merges still name the original blocks. Blocks must be copied after those that dominate them.
pub fn copy_block(module: &mut Module, copies: &mut Table<Id>, block: &Block) -> Block {
    let mut copy = block.clone();
    copy.label = Id::NONE;
    let exit = Some(&mut copy.exit).filter(|exit| exit.is_some());
    for id in copy.parameters.iter_mut().chain(&mut copy.body).chain(exit) {
        *id = copy_instruction(module, copies, *id);
    }
    for argument in copy.edges.iter_mut().flat_map(|edge| &mut edge.arguments) {
        *argument = copies.map(module.resolve(*argument));
    }
    copy
}

/// The same, for one instruction.
#[inline]
pub fn copy_instruction(module: &mut Module, copies: &mut Table<Id>, id: Id) -> Id {
    let copy = module.duplicate(id);
    module.map_uses(copy, |used| copies.map(used));
    copies.set(id, copy);
    copy
}

//! The ways in which code can be cut. A cut need not keep a module's meaning, nor even its validity, which is checked.

use shadewright_ir::{Block, BlockId, Construct, Id, Module, TypeId};
use shadewright_spirv::Op;

/// A block, by the place of its function in the module.
type BlockOf = (usize, BlockId);

#[derive(Clone, Copy)]
pub enum Cut {
    /// By its function.
    EntryPoint(Id),
    /// An instruction, parameter, variable, function, or line of the preamble.
    Remove(Id),
    /// A value becomes another, which is one of its operands or a constant.
    Replace(Id, Id),
    /// An access chain becomes a variable of its own: a local one, or one in the chain's storage class.
    Detach { function: usize, chain: Id, is_local: bool },
    /// From a header straight to its merge, or out of the function if it has none.
    Skip(BlockOf),
    /// Only this edge is left.
    Take(BlockOf, usize),
    /// The annotation at this place in the list of an id.
    Annotation(Id, usize),
    /// The last member of a structure.
    LastMember(TypeId),
}

fn blocks(module: &Module) -> impl DoubleEndedIterator<Item = (BlockOf, &Block)> {
    module
        .functions
        .iter()
        .enumerate()
        .flat_map(|(index, function)| function.block_ids().map(move |block| ((index, block), &function[block])))
}

pub fn entry_points(module: &Module) -> Vec<Cut> {
    module.entry_points.iter().map(|entry_point| Cut::EntryPoint(entry_point.function)).collect()
}

/// Users come before what they use.
pub fn instructions(module: &Module) -> Vec<Cut> {
    let values = blocks(module).flat_map(|(_, block)| block.parameters.iter().chain(&block.body));
    let variables = module.functions.iter().flat_map(|function| &function.variables);
    variables.chain(values).rev().map(|&id| Cut::Remove(id)).collect()
}

/// Lets go of the structures and arrays that an access goes through.
pub fn chains(module: &Module) -> Vec<Cut> {
    let chains = || {
        blocks(module).flat_map(|((function, _), block)| {
            block.body.iter().filter(|&&id| module[id].op == Op::AccessChain).map(move |&id| (function, id))
        })
    };
    [true, false]
        .into_iter()
        .flat_map(|is_local| chains().map(move |(function, chain)| Cut::Detach { function, chain, is_local }))
        .collect()
}

pub fn constructs(module: &Module) -> Vec<Cut> {
    blocks(module).filter(|(_, block)| block.construct != Construct::None).map(|(at, _)| Cut::Skip(at)).collect()
}

/// All first edges, then all second ones, so that a run of cuts seldom names one block twice. A loop counts as having
/// one more edge, which stands for running its body once.
pub fn edges(module: &Module) -> Vec<Cut> {
    let ways = |block: &Block| match block.construct {
        Construct::Loop if block.merge.is_some() => block.edges.len() + 1,
        _ if block.edges.len() > 1 => block.edges.len(),
        _ => 0,
    };
    let mut cuts: Vec<_> =
        blocks(module).flat_map(|(at, block)| (0..ways(block)).map(move |edge| (edge, at))).collect();
    cuts.sort_unstable();
    cuts.into_iter().map(|(edge, at)| Cut::Take(at, edge)).collect()
}

/// A value becomes an operand of its type, and a constant becomes the first of its type.
pub fn operands(module: &Module) -> Vec<Cut> {
    let code = blocks(module).flat_map(|(_, block)| &block.body);
    let through = code.filter_map(|&id| {
        Some(Cut::Replace(
            id,
            module.uses(id).find(|&used| module[used].ty == module[id].ty && module[id].ty.is_some())?,
        ))
    });
    let mut firsts = rustc_hash::FxHashMap::default();
    let constants = module.globals.iter().filter(|&&id| module[id].op.is_constant() || module[id].op == Op::Undef);
    through
        .chain(constants.filter_map(|&id| {
            Some(Cut::Replace(id, Some(*firsts.entry(module[id].ty).or_insert(id)).filter(|&first| first != id)?))
        }))
        .collect()
}

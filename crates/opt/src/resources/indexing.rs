//! Makes every index into an array of descriptors a constant, for devices that take no other.
//!
//! A descriptor cannot leave a `switch` as a value. So the instruction that finally uses it moves into one, with a
//! case for each element, and the pointers and handles that lead to it are made again in each case.

use rustc_hash::FxHashMap;
use shadewright_ir::{Block, BlockId, Construct, Edge, Function, Id, Module, Type, TypeId, UseCounts};
use shadewright_spirv::{Op, StorageClass};

use crate::Error;
use crate::inline::{repair, separate_header};
use crate::pipeline::Context;

/// How many pointers and handles may lie between an array and the instruction that uses one of its elements.
const MOST_LINKS: usize = 32;

pub fn switch_on_indices(module: &mut Module) -> Result<(), Error> {
    Context::for_each_function(module, |context, function| {
        let (mut block, count) = (BlockId::ENTRY, function.blocks.len());
        // The cases are added at the end, and so get their turn: one instruction may use two arrays.
        while block < function.end() {
            if function[block].body.iter().any(|&id| dynamic_chain(context.module, id).is_some()) {
                expand_block(context, function, block)?;
            }
            block = block.plus(1);
        }
        if function.blocks.len() > count {
            context.analysis.arrange(function);
            repair::sampled_images(context, function);
            remove_unused_links(context.module, function);
        }
        Ok(())
    })
}

/// Whether `id` only leads from a resource's variable towards a use of it.
fn is_link(module: &Module, id: Id) -> bool {
    let is_pointer = module.storage_class(id).is_some_and(|class| class != StorageClass::PhysicalStorageBuffer);
    let op = module[id].op;
    (is_pointer || module.is_handle(module[id].ty))
        && (module.chain(id).is_some()
            || matches!(op, Op::Load | Op::CopyObject | Op::SampledImage | Op::Image | Op::ImageTexelPointer))
}

/// The links that `user` depends on, each after those that it uses.
fn links(module: &Module, user: Id) -> Vec<Id> {
    let (mut found, mut next) = (vec![user], 0);
    while next < found.len().min(MOST_LINKS) {
        found.extend(module.uses(found[next]).map(|used| module.resolve(used)).filter(|&used| is_link(module, used)));
        next += 1;
    }
    found.into_iter().skip(1).rev().collect()
}

/// An access chain with a variable index into an array of descriptors, if `user` is a final use of one.
fn dynamic_chain(module: &Module, user: Id) -> Option<Id> {
    (!is_link(module, user) && !module.is_non_semantic(user))
        .then(|| links(module, user).into_iter().find(|&id| choice(module, id).is_some()))?
}

/// If `id` chooses among descriptors by a variable index: that index, and how many there are.
fn choice(module: &Module, id: Id) -> Option<(Id, u32)> {
    let chain = module.chain(id).filter(|it| module.is_resource(it.base) && module.kind(it.base).is_descriptor())?;
    let (array, index) = (module.pointee(chain.base), module.resolve(*chain.indices.first()?));
    let count = module.member_count(array).filter(|_| module[array].op == Op::TypeArray)?;
    (!module.is_constant(index)).then_some((index, count))
}

fn expand_block(context: &mut Context, function: &mut Function, mut block: BlockId) -> Result<(), Error> {
    if function[block].construct == Construct::Loop && !separate_header(function, &mut block) {
        return Err(Error::Unsupported(
            "a descriptor is chosen in a loop's header that also branches within the loop".into(),
        ));
    }
    let mut ending = Block::default();
    ending.take_ending(&mut function[block]);
    for id in std::mem::take(&mut function[block].body) {
        match dynamic_chain(context.module, id) {
            Some(chain) => block = switch_around(context, function, block, id, chain)?,
            None => function[block].body.push(id),
        }
    }
    function[block].take_ending(&mut ending);
    Ok(())
}

/// Ends `header` with a switch on the first index of `chain`, and gives the block after it, where `user` has its value.
fn switch_around(
    context: &mut Context,
    function: &mut Function,
    header: BlockId,
    user: Id,
    chain: Id,
) -> Result<BlockId, Error> {
    let (links, (index, count)) = (links(context.module, user), choice(context.module, chain).unwrap_or_default());
    if !context.afford(count as usize * (links.len() + 1)) {
        return Err(Error::Limit(context.effort.copy_limit()));
    }
    let module = &mut *context.module;
    let has_result = !matches!(module.type_of(user), Type::Void | Type::Other(Op::Nop));
    let merge =
        function.push(Block { parameters: has_result.then_some(user).into_iter().collect(), ..Block::default() });
    let leave = |value: Id| Edge { target: merge, arguments: has_result.then_some(value).into_iter().collect() };
    let outside = if has_result { module.zero(module[user].ty) } else { Id::NONE };
    function[header].branch(leave(outside));

    let mut literals = Vec::new();
    for element in 0..count {
        let (mut copies, mut case) = (FxHashMap::default(), Block::default());
        for &original in links.iter().chain([&user]) {
            let copy = module.duplicate(original);
            module.map_uses(copy, |used| copies.get(&used).copied().unwrap_or(used));
            // A texture and its sampler often come from two arrays by one index.
            if choice(module, original) == Some((index, count)) {
                let constant = module.word(element);
                module.set_operand(copy, 1, constant);
            }
            copies.insert(original, copy);
            case.body.push(copy);
        }
        case.branch(leave(copies[&user]));
        let case = function.push(case);
        function[header].edges.push(Edge::to(case));
        literals.push(element);
        literals.extend((module.width(module[index].ty) == Some(64)).then_some(0));
    }
    (function[header].construct, function[header].merge) = (Construct::Switch, merge);
    function[header].exit = module.add_at(user, Op::Switch, TypeId::NONE, (index, literals));
    module.rewrite(user, Op::Phi, ());
    Ok(merge)
}

/// The links that had the variable index are still there, though nothing uses them.
fn remove_unused_links(module: &Module, function: &mut Function) {
    let mut counts = UseCounts::default();
    for _ in 0..MOST_LINKS {
        let size = function.size();
        counts.count(module, function);
        function.blocks.iter_mut().for_each(|block| block.body.retain(|&id| counts.of(id) > 0 || !is_link(module, id)));
        if function.size() == size {
            return;
        }
    }
}

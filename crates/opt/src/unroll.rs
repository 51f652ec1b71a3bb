//! Full unrolling of loops that have one exit and a trip count that can be worked out.
//!
//! A loop is unrolled if its hint asks for that, or if it goes round so few times that nothing grows. The original
//! blocks become the last, partial iteration, so that code after the loop keeps the values that it uses.

use rustc_hash::FxHashMap;
use shadewright_eval::{Flags, Value, evaluate};
use shadewright_ir::{Block, BlockId, Construct, Function, Id, Incoming, Module, Predecessors};
use shadewright_source::limits::opt::{COPIED_FOR_SIZE, UNROLLED_ITERATIONS};
use shadewright_spirv::{LoopControl, Op};
use smallvec::SmallVec;

use crate::control;
use crate::copy::copy_block;
use crate::fold::operation;
use crate::pipeline::{Context, Effort};

/// How many operations deep a counter's step or test may be.
const MOST_DEPTH: u32 = 5;

struct Plan {
    header: BlockId,
    /// The block whose condition decides, and its edge that leaves the loop.
    test: BlockId,
    leaving: usize,
    /// How often the back edge is taken.
    trips: usize,
}

pub fn run(context: &mut Context, function: &mut Function) -> bool {
    context.analysis.need_predecessors(function);
    let plans: Vec<Plan> = function
        .block_ids()
        .filter_map(|header| plan(context.module, function, &context.analysis.predecessors, header))
        .collect();
    // Inner loops first, so that an outer one copies them unrolled.
    let unrolled = plans.iter().rev().fold(false, |any, plan| any | unroll(context, function, plan))
        || cut_short(context, function);
    if unrolled {
        context.analysis.arrange(function);
        control::tidy(context, function);
    }
    unrolled
}

/// Folds each test that a loop with several exits must pass to go round, and fails on its first trip.
fn cut_short(context: &mut Context, function: &mut Function) -> bool {
    let (module, predecessors) = (&*context.module, &context.analysis.predecessors);
    let mut exits = Vec::new();
    for header in function.block_ids().filter(|&header| function[header].construct == Construct::Loop) {
        let merge = function[header].merge;
        let (&[entry, back], true) = (predecessors.of(header), merge.is_some()) else { continue };
        if predecessors.of(merge).len() > 1 && entry.source < header {
            let counters = counters(module, function, header, [entry, back]);
            let taken = predecessors.of(merge).iter().filter(|&&Incoming { source: test, edge }| {
                is_at_top(function, header, test) && leaves(module, function, &counters, test, edge) == Some(true)
            });
            exits.extend(taken.map(|&Incoming { source: test, edge }| (test, edge, back.source)).next());
        }
    }
    exits.into_iter().fold(false, |any, (test, edge, last)| {
        // Folding only removes edges, so a block goes on dominating what it did.
        context.analysis.need_dominators(function);
        let predecessors = &context.analysis.predecessors;
        any | (context.analysis.dominates(test, last)
            && control::fold_branch(function, predecessors, test, edge as usize))
    })
}

fn is_at_top(function: &Function, header: BlockId, block: BlockId) -> bool {
    block == header || function[block].parent == header && function[block].construct == Construct::None
}

/// Whether `test` takes its edge numbered `leaving`, if the counters decide that.
fn leaves(module: &Module, function: &Function, counters: &[Counter], test: BlockId, leaving: u32) -> Option<bool> {
    let exit = Some(function[test].exit).filter(|&exit| module[exit].op == Op::BranchConditional)?;
    Some((compute(module, counters, module.argument(exit, 0), MOST_DEPTH)?[0] == 0) == (leaving == 1))
}

fn plan(module: &Module, function: &Function, predecessors: &Predecessors, header: BlockId) -> Option<Plan> {
    let Block { construct: Construct::Loop, merge, continue_target, control, is_irregular: false, .. } =
        function[header]
    else {
        return None;
    };
    if merge.is_none() || continue_target.is_none() {
        return None;
    }
    let (&[Incoming { source: test, edge: leaving }], &[entry, back]) =
        (predecessors.of(merge), predecessors.of(header))
    else {
        return None;
    };
    let is_at_top = |block| is_at_top(function, header, block);
    // A `continue` would have nothing to leave once the loop is gone.
    let falls_through = |source: BlockId| is_at_top(source) && (source == test || function[source].edges.len() == 1);
    let is_straight = continue_target == header
        || matches!(predecessors.of(continue_target), &[Incoming { source, .. }] if falls_through(source));
    if !is_at_top(test) || !is_straight || entry.source >= header {
        return None;
    }

    let hints = LoopControl(module.literal(control, 0));
    let most = match (hints.contains(LoopControl::DontUnroll), hints.contains(LoopControl::Unroll)) {
        (true, _) => return None,
        (_, true) => UNROLLED_ITERATIONS.most,
        _ => usize::from(test == header && back.source != header),
    };
    let mut counters = counters(module, function, header, [entry, back]);
    for trips in 0..=most {
        if leaves(module, function, &counters, test, leaving)? {
            return Some(Plan { header, test, leaving: leaving as usize, trips });
        }
        let step = |counter: &Counter| {
            Some(Counter { value: compute(module, &counters, counter.next, MOST_DEPTH)?, ..*counter })
        };
        counters = counters.iter().filter_map(step).collect();
    }
    None
}

/// A parameter of the header whose value is known in the current iteration.
#[derive(Clone, Copy)]
struct Counter {
    parameter: Id,
    next: Id,
    value: Value,
}

type Counters = SmallVec<[Counter; 2]>;

/// Those of the first iteration, given the edge that enters the loop and its back edge.
fn counters(module: &Module, function: &Function, header: BlockId, edges: [Incoming; 2]) -> Counters {
    let [first, next] = edges.map(|incoming| function.edge(incoming).arguments.iter().map(|&id| module.resolve(id)));
    let counter = |(&parameter, (first, next))| Some(Counter { parameter, next, value: module.value(first)? });
    function[header].parameters.iter().zip(first.zip(next)).filter_map(counter).collect()
}

/// Only integers count: a driver may round floats otherwise, and so go round another time.
fn compute(module: &Module, counters: &[Counter], id: Id, depth: u32) -> Option<Value> {
    let shape = module.shape(module[id].ty).filter(|shape| !shape.scalar.is_float())?;
    if let Some(counter) = counters.iter().find(|counter| counter.parameter == id) {
        return Some(counter.value);
    } else if module.is_constant(id) {
        return module.value(id);
    }
    let ((operation, operands), depth) = (operation(module, id)?, depth.checked_sub(1)?);
    let operands = operands.iter().map(|&operand| compute(module, counters, module.resolve(operand), depth));
    let (value, flags) = evaluate(operation, shape, &operands.collect::<Option<SmallVec<[Value; 2]>>>()?)?;
    (!flags.contains(Flags::UNDEFINED)).then_some(value)
}

fn unroll(context: &mut Context, function: &mut Function, plan: &Plan) -> bool {
    let Plan { header, test, leaving, trips } = *plan;
    let merge = function[header].merge;
    // The loop's blocks, each after its dominators, and each one's place among them.
    let mut places = FxHashMap::default();
    let (mut blocks, mut work) = (Vec::new(), vec![header]);
    while let Some(block) = work.pop() {
        if block != merge && !places.contains_key(&block) {
            places.insert(block, blocks.len());
            blocks.push(block);
            work.extend(function[block].edges.iter().rev().map(|edge| edge.target));
        }
    }
    let size = trips * blocks.iter().map(|&block| function[block].body.len() + 2).sum::<usize>();
    // Copies of a loop, a barrier or a return seldom simplify. The hint stays, for a driver that knows more.
    let is_complex = |&block: &BlockId| {
        let Block { construct, edges, body, .. } = &function[block];
        *construct == Construct::Loop && block != header
            || edges.is_empty()
            || body.iter().any(|&id| context.module[id].op == Op::ControlBarrier)
    };
    let is_unwanted = match context.effort {
        Effort::Insist => false,
        effort => effort == Effort::Size && size > COPIED_FOR_SIZE.most || blocks.iter().any(is_complex),
    };
    if trips > 1 && is_unwanted || !context.afford(size) {
        return false;
    }

    let [copies, ..] = &mut context.ids;
    let (first, count) = (function.end(), blocks.len());
    let keep_edge = |block: &mut Block, edge: usize| block.branch(block.edges[edge].clone());
    function[header].dissolve();
    for trip in 0..trips {
        let start = first.plus(trip * count);
        // The original header is about to change places with the first copy.
        let next = if trip + 1 == trips { first } else { start.plus(count) };
        copies.clear();
        for &block in &blocks {
            let mut copy = copy_block(context.module, copies, &function[block]);
            if block == test {
                keep_edge(&mut copy, 1 - leaving);
            }
            copy.map_targets(|target| match places.get(&target) {
                None => BlockId::NONE,
                Some(0) => next,
                Some(&place) => start.plus(place),
            });
            function.push(copy);
        }
    }
    keep_edge(&mut function[test], leaving);
    if trips > 0 {
        function.blocks.swap(header.index(), first.index());
    }
    true
}

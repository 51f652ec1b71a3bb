//! Edits of the control-flow graph that keep it structured: folding a branch, and removing what only has form.

use shadewright_ir::{Block, BlockId, Construct, Function, Id, Incoming, Module, Predecessors};

use crate::Passes;
use crate::facts::substitute;
use crate::pipeline::Context;

/// Leaves `block` with only the edge numbered `taken`, unless the structure needs the others.
pub fn fold_branch(function: &mut Function, predecessors: &Predecessors, block: BlockId, taken: usize) -> bool {
    let Block { construct, has_breaks, is_irregular, .. } = function[block];
    let edge = function[block].edges[taken].clone();
    let is_lost_back_edge =
        |&target: &BlockId| target <= block && target != edge.target && function[target].construct == Construct::Loop;
    if let Some(header) = function[block].edges.iter().map(|edge| edge.target).find(is_lost_back_edge) {
        // The continue target becomes an ordinary block, which only works if it has one ordinary way in.
        let is_plain = |source: BlockId| {
            let is_exit = |target| target == block || target == function[header].merge;
            source == header
                || function[source].construct == Construct::None
                    && function[source].edges.iter().all(|edge| is_exit(edge.target))
        };
        let is_alone =
            block == header || matches!(predecessors.of(block), &[Incoming { source, .. }] if is_plain(source));
        if function[header].continue_target != block || !is_alone {
            return false;
        }
        function[header].continue_target = BlockId::NONE;
    }
    match construct {
        Construct::If if has_breaks => return false,
        Construct::If | Construct::Switch if is_irregular => return false,
        Construct::If => function[block].dissolve(),
        _ => {}
    }
    function[block].branch(edge);
    true
}

/// Removes the parameters of `block` that `keep` refuses, with their arguments.
pub fn retain_parameters(
    function: &mut Function,
    predecessors: &Predecessors,
    block: BlockId,
    keep: impl Fn(Id) -> bool,
) {
    if function[block].parameters.iter().all(|&parameter| keep(parameter)) {
        return;
    }
    let mut parameters = std::mem::take(&mut function[block].parameters);
    for &Incoming { source, edge: index } in predecessors.of(block) {
        // An edge may have gone, or moved up, since the predecessors were listed.
        let edges = &mut function[source].edges;
        let index = (index as usize).min(edges.len() - 1);
        if edges[index].target == block && edges[index].arguments.len() == parameters.len() {
            let mut kept = parameters.iter().map(|&parameter| keep(parameter));
            edges[index].arguments.retain(|_| kept.next() == Some(true));
        }
    }
    parameters.retain(|&mut parameter| keep(parameter));
    function[block].parameters = parameters;
}

/// Removes needless parameters, constructs and blocks. True if values were replaced, which may let others fold.
pub fn tidy(context: &mut Context, function: &mut Function) -> bool {
    let mut replaced = false;
    // Removing a construct can leave the one around it without breaks, so this repeats, but not for every level.
    for _ in 0..4 {
        context.analysis.need_predecessors(function);
        let predecessors = &context.analysis.predecessors;
        replaced |= remove_trivial_parameters(context.module, function, predecessors);
        if !context.wants(Passes::MERGE_BLOCKS) {
            break;
        }
        let restructured =
            function.block_ids().fold(false, |any, block| any | restructure(function, predecessors, block));
        let merged =
            function.block_ids().fold(false, |any, block| any | absorb_successors(function, predecessors, block));
        let skipped =
            function.block_ids().fold(false, |any, block| any | skip_empty_arm(function, predecessors, block));
        if restructured || merged || skipped {
            context.analysis.arrange(function);
        }
        if !restructured {
            break;
        }
    }
    replaced
}

/// Inner loops go first: an outer loop's parameter is often trivial only once theirs are gone.
fn remove_trivial_parameters(module: &mut Module, function: &mut Function, predecessors: &Predecessors) -> bool {
    let mut replaced = false;
    for block in function.block_ids().rev() {
        for (position, &parameter) in function[block].parameters.iter().enumerate() {
            let argument = |&incoming: &Incoming| module.resolve(function.edge(incoming).arguments[position]);
            let mut others = predecessors.of(block).iter().map(argument).filter(|&argument| argument != parameter);
            let only = others.next().filter(|&first| others.all(|other| other == first));
            drop(others);
            if let Some(only) = only {
                substitute(module, parameter, only);
                replaced = true;
            }
        }
        retain_parameters(function, predecessors, block, |parameter| !module.is_replaced(parameter));
    }
    replaced
}

/// Whether `block` does nothing but pass on from its only predecessor.
fn is_empty(function: &Function, predecessors: &Predecessors, block: BlockId) -> bool {
    let this = &function[block];
    this.body.is_empty()
        && this.exit.is_none()
        && this.edges.len() == 1
        && this.construct == Construct::None
        && is_plain(this, predecessors.of(block).len())
}

fn is_plain(block: &Block, predecessors: usize) -> bool {
    predecessors == 1 && block.merge_of.is_none() && block.continue_of.is_none() && block.parameters.is_empty()
}

/// Dissolves a construct that nothing needs: one that neither chooses nor repeats, or an `if` around a lone `break`.
fn restructure(function: &mut Function, predecessors: &Predecessors, header: BlockId) -> bool {
    let Block { construct, merge, continue_target, has_breaks, is_irregular, parent, .. } = function[header];
    let runs_once = construct == Construct::Switch || construct == Construct::Loop && continue_target.is_none();
    if has_breaks || is_irregular {
        return runs_once && !is_irregular && guard_to_else(function, predecessors, header).is_some();
    } else if construct == Construct::If && merge.is_some() && parent.is_some() {
        let leaves_loop = |target: BlockId| {
            is_empty(function, predecessors, target) && function[target].edges[0].target == function[parent].merge
        };
        let arm = function[header].edges.iter().position(|edge| leaves_loop(edge.target));
        let is_in_loop = function[parent].construct == Construct::Loop && !function[header].in_continue;
        let Some(arm) = arm.filter(|_| is_in_loop && predecessors.of(merge).len() == 1) else { return false };
        // The other arm must not need the merge either: it is the merge, or it falls into it.
        let source = predecessors.of(merge)[0].source;
        if source != header && function[source].edges.len() > 1 {
            return false;
        }
        let empty = function[header].edges[arm].target;
        function[header].edges[arm] = function[empty].edges[0].clone();
    } else if !runs_once || function[header].edges.len() > 1 {
        return false;
    }
    function[header].dissolve();
    if merge.is_some() {
        function[merge].merge_of = BlockId::NONE;
    }
    true
}

/// `once { if (c) { a; break; } b; }`, which an inlined early return leaves, becomes `if (c) a; else b;`.
fn guard_to_else(function: &mut Function, predecessors: &Predecessors, header: BlockId) -> Option<()> {
    let merge = Some(function[header].merge).filter(|&merge| merge.is_some())?;
    let &[Incoming { source: first, .. }, Incoming { source: second, .. }] = predecessors.of(merge) else {
        return None;
    };
    let guard = function[first].parent;
    let Block { construct: Construct::If, parent, merge: rest, has_breaks: false, .. } = *function.get(guard)? else {
        return None;
    };
    let only_branches =
        |block: BlockId| function[block].edges.len() == 1 && function[block].construct == Construct::None;
    let is_else = match rest {
        BlockId::NONE => function[second].parent == guard,
        _ => {
            let falls_in =
                matches!(predecessors.of(rest), &[Incoming { source, .. }] if source == guard || only_branches(source));
            falls_in && function[second].parent == header && second >= rest
        }
    };
    if !(is_else
        && parent == header
        && [first, second].into_iter().all(only_branches)
        && function[header].edges.len() == 1)
    {
        return None;
    }
    function[header].dissolve();
    function[guard].merge = merge;
    function[merge].merge_of = guard;
    // Until the function is arranged again, this keeps other rules away from a construct whose blocks they misjudge.
    function[guard].has_breaks = true;
    Some(())
}

/// Appends to `block` each block that only it leads to.
fn absorb_successors(function: &mut Function, predecessors: &Predecessors, block: BlockId) -> bool {
    let mut merged = false;
    while let [edge] = &function[block].edges[..] {
        let (this, next_id) = (&function[block], edge.target);
        let next = &function[next_id];
        let is_only_way = predecessors.of(next_id).len() == 1 && next.merge_of.is_none() && next.parameters.is_empty();
        let fits = match this.construct {
            Construct::None if next.continue_of.is_none() => next.construct != Construct::Loop,
            // It becomes the continue target, which must not be inside another construct or the end of one.
            Construct::None => {
                this.parent == next.continue_of && this.merge_of.is_none() && next.construct != Construct::Loop
            }
            // `OpLoopMerge` must stand before a branch, and a header can only be the whole of its continue construct.
            Construct::Loop => {
                let closes_loop = next.continue_of == block && next.edges.iter().any(|edge| edge.target == block);
                next.construct == Construct::None
                    && !next.edges.is_empty()
                    && (next.continue_of.is_none() || closes_loop)
            }
            Construct::If | Construct::Switch => false,
        };
        if this.exit.is_some() || !is_only_way || !fits {
            break;
        }
        let mut next = std::mem::take(&mut function[next_id]);
        if next.continue_of.is_some() {
            function[next.continue_of].continue_target = block;
            function[block].continue_of = next.continue_of;
        }
        function[block].body.append(&mut next.body);
        function[block].take_ending(&mut next);
        merged = true;
    }
    merged
}

/// Sends an `if` straight to its merge instead of through an empty arm. Only one arm can go that way.
fn skip_empty_arm(function: &mut Function, predecessors: &Predecessors, header: BlockId) -> bool {
    let Block { construct, merge, ref edges, .. } = function[header];
    if construct != Construct::If || edges.iter().any(|edge| edge.target == merge) {
        return false;
    }
    let is_skippable = |target| is_empty(function, predecessors, target) && function[target].edges[0].target == merge;
    let Some(arm) = edges.iter().rposition(|edge| is_skippable(edge.target)) else { return false };
    function[header].edges[arm] = function[edges[arm].target].edges[0].clone();
    true
}

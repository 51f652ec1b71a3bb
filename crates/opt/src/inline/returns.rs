//! Gives a function one return, outside every construct, so that its body can stand in for a call.
//!
//! The body is wrapped in a construct that runs once, and each return breaks out of it. A break leaves only one loop,
//! so a loop with a return inside gets a new merge block, which tests a flag and breaks again.

use shadewright_ir::{Block, BlockId, Construct, Edge, Function, Id, Ids, Module, TypeId};
use shadewright_spirv::{Op, ShaderDebugInfo};

use super::repair;
use crate::pipeline::Context;

/// What a block is inside of.
#[derive(Clone, Copy)]
struct Surroundings {
    innermost_loop: BlockId,
    /// Whether a switch lies between the block and that loop.
    has_switch: bool,
}

pub fn unify(context: &mut Context, function: &mut Function) {
    let module = &mut *context.module;
    let returns: Vec<BlockId> = function.block_ids().filter(|&block| function[block].returns(module)).collect();
    if !context.facts.is_shader || returns.iter().all(|&block| function[block].parent.is_none()) {
        return;
    }
    let mut around: Vec<Surroundings> = Vec::with_capacity(function.blocks.len());
    for &Block { parent, .. } in &function.blocks {
        around.push(match function.get(parent).map(|header| header.construct) {
            None => Surroundings { innermost_loop: BlockId::NONE, has_switch: false },
            Some(Construct::Loop) => Surroundings { innermost_loop: parent, has_switch: false },
            Some(Construct::Switch) => Surroundings { has_switch: true, ..around[parent] },
            Some(_) => around[parent],
        });
    }
    let mut has_return = vec![false; function.blocks.len()];
    let mut needs_loop = false;
    for &(mut block) in &returns {
        while around[block].innermost_loop.is_some() {
            block = around[block].innermost_loop;
            has_return[block] = true;
        }
        // A switch can only be left for the merge of a loop.
        needs_loop |= around[block].has_switch;
    }

    let (end, result_type) = add_end(module, function);
    let mut exits = Exits { end, result_type, stops: vec![None; around.len()], around };
    let loops: Vec<BlockId> = BlockId::ENTRY.until(end).filter(|&header| has_return[header]).collect();
    if !loops.is_empty() {
        exits.add_stops(context, function, &loops);
    }
    for block in returns {
        let edge = exits.leave(context, block, context.module.argument(function[block].exit, 0));
        function[block].branch(edge);
    }

    wrap(context.module, function, end, needs_loop);
    context.analysis.arrange(function);
    if !loops.is_empty() {
        repair::dominance(context, function);
    }
}

/// Leads all returns to one, in a function whose control flow need not be structured.
pub fn join(module: &mut Module, function: &mut Function) {
    let returns: Vec<BlockId> = function.block_ids().filter(|&block| function[block].returns(module)).collect();
    if returns.len() > 1 {
        let (target, _) = add_end(module, function);
        for block in returns {
            let arguments = module.uses(function[block].exit).collect();
            function[block].branch(Edge { target, arguments });
        }
        function.arrange();
    }
}

/// Adds a block that returns its parameter, and gives it with the type of that, if the function has a result.
fn add_end(module: &mut Module, function: &mut Function) -> (BlockId, Option<TypeId>) {
    let result_type = Some(module[function.id].ty).filter(|&ty| module[ty].op != Op::TypeVoid);
    let result: Ids = result_type.map(|ty| module.add(Op::Phi, ty, ())).into_iter().collect();
    let exit = module.add(if result.is_empty() { Op::Return } else { Op::ReturnValue }, TypeId::NONE, &result);
    (function.push(Block { parameters: result, exit, ..Block::default() }), result_type)
}

/// Puts the whole body in a construct that runs once, and whose merge is `end`.
fn wrap(module: &Module, function: &mut Function, end: BlockId, needs_loop: bool) {
    // Nothing leads to the entry, so it can move.
    let mut wrapper = Block { construct: Construct::Switch, merge: end, ..Block::default() };
    let old_entry = std::mem::take(&mut function[BlockId::ENTRY]);
    let body = function.push(old_entry);
    wrapper.branch(Edge::to(body));
    if needs_loop {
        wrapper.construct = Construct::Loop;
        let header = function.push(wrapper);
        function[BlockId::ENTRY].branch(Edge::to(header));
    } else {
        function[BlockId::ENTRY] = wrapper;
    }
    let is_definition = |id: &mut Id| module.debug_instruction(*id) == Some(ShaderDebugInfo::DebugFunctionDefinition);
    function[BlockId::ENTRY].body = function[body].body.extract_if(.., is_definition).collect();
}

struct Exits {
    end: BlockId,
    result_type: Option<TypeId>,
    around: Vec<Surroundings>,
    /// For each loop with a return: its new merge block, and undefined arguments for the old one's parameters.
    stops: Vec<Option<Edge>>,
}

impl Exits {
    /// The edge by which `block` returns `value`.
    fn leave(&self, context: &mut Context, block: BlockId, value: Id) -> Edge {
        let stop = self.stops.get(self.around[block].innermost_loop.index()).cloned().flatten();
        let mut edge = stop.unwrap_or(Edge::to(self.end));
        if edge.target != self.end {
            edge.arguments.push(context.module.boolean(true));
        }
        edge.arguments.extend(self.result_type.map(|_| value));
        edge
    }

    /// `loops` has outer loops first.
    fn add_stops(&mut self, context: &mut Context, function: &mut Function, loops: &[BlockId]) {
        let module = &mut *context.module;
        let (no, first_stop) = (module.boolean(false), function.end());
        let going_on: Ids = [no].into_iter().chain(self.result_type.map(|ty| module.undefined(ty))).collect();
        let mut stop_before = vec![BlockId::NONE; function.blocks.len()];
        for (stop, &header) in (0..).map(|index| first_stop.plus(index)).zip(loops) {
            stop_before.get_mut(function[header].merge.index()).into_iter().for_each(|before| *before = stop);
        }
        for (source, block) in function.block_ids().zip(&mut function.blocks) {
            // A merge block may head a loop itself, and that loop's back edge is not a break.
            for edge in block.edges.iter_mut().filter(|edge| edge.target > source && stop_before[edge.target].is_some())
            {
                edge.target = stop_before[edge.target];
                edge.arguments.extend_from_slice(&going_on);
            }
        }
        for &header in loops {
            let (module, merge) = (&mut *context.module, function[header].merge);
            let old = function.get(merge).map_or(&[][..], |merge| &merge.parameters);
            let carried: Ids = old.iter().map(|&parameter| module.add(Op::Phi, module[parameter].ty, ())).collect();
            let unused = carried.iter().map(|&parameter| module.undefined(module[parameter].ty)).collect();
            let added: Ids = going_on.iter().map(|&value| module.add(Op::Phi, module[value].ty, ())).collect();
            let mut stop = Block { parameters: carried.iter().chain(&added).copied().collect(), ..Block::default() };
            stop.branch(self.leave(context, header, added[added.len() - 1]));
            if merge.is_some() {
                stop.exit = context.module.add(Op::BranchConditional, TypeId::NONE, [added[0]]);
                stop.edges.push(Edge { target: merge, arguments: carried });
            }
            function[header].merge = function.push(stop);
            self.stops[header] = Some(Edge { target: function[header].merge, arguments: unused });
        }
    }
}

//! Inlining, at a cost in proportion to the result.
//!
//! A function with one caller is moved into it as it is. One with several is optimised first, then copied.

mod calls;
pub mod repair;
pub mod returns;
mod scopes;

use calls::{CallGraph, Node, Outline};
use shadewright_ir::{Block, BlockId, Construct, Edge, Function, Id, Type, TypeId};
use shadewright_source::limits::opt::{COPIED_FOR_SIZE, INLINED_NESTING};
use shadewright_spirv::{Op, ShaderDebugInfo};

use crate::Error;
use crate::copy::{copy_block, copy_instruction};
use crate::facts::substitute;
use crate::pipeline::{Context, Effort};

struct Inliner<'a, 'b> {
    context: &'a mut Context<'b>,
    functions: &'a mut [Function],
    graph: CallGraph,
    /// Functions that stay after all, and whose own calls are still to be inlined.
    pending: Vec<usize>,
}

/// Inlines every call that can be, and drops the functions that nothing needs any more.
pub fn run(context: &mut Context, functions: &mut Vec<Function>) {
    let graph = CallGraph::new(context.module, functions, context.effort == Effort::Insist);
    let order = graph.order.clone();
    let mut inliner = Inliner { context, functions, graph, pending: Vec::new() };
    for index in order {
        let Node { calls, stays, .. } = inliner.graph.nodes[index];
        if stays || calls > 1 {
            inliner.pending.push(index);
        }
        while let Some(index) = inliner.pending.pop() {
            inliner.expand(index);
        }
    }
    let mut nodes = inliner.graph.nodes.into_iter();
    functions.retain(|_| nodes.next().is_some_and(|node| node.stays));
}

impl Inliner<'_, '_> {
    /// Inlines the calls in a function, and those that this brings in.
    fn expand(&mut self, index: usize) {
        let mut function = std::mem::take(&mut self.functions[index]);
        let (mut block, count) = (BlockId::ENTRY, function.blocks.len());
        while block < function.end() {
            if function[block].body.iter().any(|&id| self.context.module[id].op == Op::FunctionCall) {
                self.expand_block(&mut function, block);
            }
            block = block.plus(1);
        }
        if function.blocks.len() > count {
            self.context.analysis.arrange(&mut function);
            repair::sampled_images(self.context, &mut function);
        }
        let node = &mut self.graph.nodes[index];
        if node.calls > 0 && !node.is_refused {
            returns::unify(self.context, &mut function);
            self.context.optimize(&mut function);
        }
        node.expanded = Some(Outline::of(self.context.module, &function));
        self.functions[index] = function;
    }

    fn expand_block(&mut self, function: &mut Function, mut block: BlockId) {
        let can_split = function[block].construct != Construct::Loop || separate_header(function, &mut block);
        let Block { depth, in_continue, .. } = function[block];
        let mut ending = Block::default();
        ending.take_ending(&mut function[block]);
        for id in std::mem::take(&mut function[block].body) {
            let callee = self.graph.callee(self.context.module, id);
            match callee.and_then(|callee| self.admit(callee, id, can_split, depth, in_continue)) {
                Some(callee) => block = self.splice(function, block, id, callee),
                None => function[block].body.push(id),
            }
        }
        function[block].take_ending(&mut ending);
    }

    /// The body to put in place of `call`, with its parameters replaced, or `None` if the call stays.
    fn admit(&mut self, index: usize, call: Id, can_split: bool, depth: u32, in_continue: bool) -> Option<Function> {
        let (module, callee, node) = (&*self.context.module, &mut self.functions[index], &mut self.graph.nodes[index]);
        if node.is_refused {
            return None;
        }
        let outline = node.expanded.unwrap_or_else(|| Outline::of(module, callee));
        // A continue construct must run to its end.
        let is_shallow = (depth + outline.depth) as usize <= INLINED_NESTING.most;
        let fits = can_split && !(in_continue && outline.aborts) && is_shallow;
        if !is_shallow {
            self.context.shortfall = Some(Error::Limit(INLINED_NESTING));
        } else if !can_split {
            let why = "a call cannot be inlined into a loop's header that also branches within the loop";
            self.context.shortfall = Some(Error::Unsupported(why.into()));
        }
        let (is_expanded, size) = (node.expanded.is_some(), node.expanded.map_or(0, |outline| outline.size));
        let is_wanted = self.context.effort != Effort::Size || size * (node.calls - 1) <= COPIED_FOR_SIZE.most;
        if !(fits && is_wanted && self.context.afford(size)) {
            if !is_expanded {
                node.is_refused = true;
                self.pending.push(index);
            }
            node.stays = true;
            return None;
        }
        if !is_expanded {
            returns::unify(self.context, callee);
        }
        let Context { module, ids: [copies, ..], .. } = self.context;
        let arguments = (1..).map(|position| module.argument(call, position));
        let bindings: Vec<(Id, Id)> = callee.parameters.iter().copied().zip(arguments).collect();
        if !is_expanded {
            bindings.into_iter().for_each(|(parameter, argument)| substitute(module, parameter, argument));
            return Some(std::mem::take(callee));
        }
        copies.clear();
        bindings.into_iter().for_each(|(parameter, argument)| copies.set(parameter, argument));
        let variables = callee.variables.iter().map(|&id| copy_instruction(module, copies, id)).collect();
        let blocks = callee.blocks.iter().map(|block| copy_block(module, copies, block)).collect();
        Some(Function { variables, blocks, ..Function::default() })
    }

    /// Continues `block` with the body of `callee`, and gives the block that its returns lead to.
    fn splice(&mut self, function: &mut Function, block: BlockId, call: Id, mut callee: Function) -> BlockId {
        let module = &mut *self.context.module;
        let Block { depth, in_continue, .. } = function[block];
        if module[call].place != 0 {
            scopes::nest(module, call, &callee);
        }
        callee[BlockId::ENTRY]
            .body
            .retain(|&id| module.debug_instruction(id) != Some(ShaderDebugInfo::DebugFunctionDefinition));
        // The call may run many times, and each time starts its variables afresh.
        for &variable in &callee.variables {
            if let Some(initializer) = module.initializer(variable) {
                let declaration = module.operands(variable).split_last().map(|(_, rest)| rest.to_vec());
                module.rewrite(variable, module[variable].op, declaration);
                function[block].body.push(module.add_at(call, Op::Store, TypeId::NONE, [variable, initializer]));
            }
        }
        function.variables.append(&mut callee.variables);

        let first = function.end();
        let after = first.plus(callee.blocks.len());
        let has_result = module.type_of(call) != Type::Void;
        function[block].branch(Edge::to(first));
        for mut inlined in callee.blocks {
            inlined.map_targets(|target| first.plus(target.index()));
            if inlined.returns(module) {
                let arguments = has_result.then(|| module.argument(inlined.exit, 0)).into_iter().collect();
                inlined.branch(Edge { target: after, arguments });
            }
            (inlined.depth, inlined.in_continue) = (inlined.depth + depth, inlined.in_continue || in_continue);
            function.push(inlined);
        }
        module.rewrite(call, Op::Phi, ());
        let parameters = has_result.then_some(call).into_iter().collect();
        function.push(Block { parameters, depth, in_continue, ..Block::default() })
    }
}

/// Moves a loop header's instructions and branch to a new block, since the header itself cannot be split. That is
/// impossible if the branch chooses between two blocks of the body, as it would need a merge of its own.
pub fn separate_header(function: &mut Function, block: &mut BlockId) -> bool {
    let (id, header) = (*block, &mut function[*block]);
    let is_exit = |target| target == header.merge || target == header.continue_target || target == id;
    let is_own_continue = header.continue_target == id;
    if header.edges.iter().filter(|edge| !is_exit(edge.target)).count() > 1 {
        return false;
    }
    let body = Block {
        body: std::mem::take(&mut header.body),
        exit: header.exit,
        edges: std::mem::take(&mut header.edges),
        depth: header.depth + 1,
        in_continue: header.in_continue || is_own_continue,
        ..Block::default()
    };
    *block = function.push(body);
    function[id].branch(Edge::to(*block));
    if is_own_continue {
        function[id].continue_target = *block;
    }
    true
}

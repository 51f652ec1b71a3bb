//! Finds the branches that only choose a value, and makes each one instruction: `a && b`, `a || b` or `c ? a : b`.
//!
//! The instructions of the arms move into the header. They must still run only when their arm is chosen, so they are
//! *guarded*: each is always written inside the operator, and never given a name.

use shadewright_ir::{
    Block, BlockId, Construct, Edge, Effect, Function, Id, Marks, Module, Predecessors, Table, UseCounts,
};
use shadewright_spirv::Op;

use crate::Syntax;

/// A longer arm reads better as a statement.
const MOST_INSTRUCTIONS: usize = 24;

/// What an instruction is in a joined branch.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Laziness {
    #[default]
    None,
    /// The operator itself.
    Operator,
    Guarded,
}

pub fn join(
    module: &mut Module,
    function: &mut Function,
    syntax: &Syntax,
    laziness: &mut Table<Laziness>,
    counts: &mut UseCounts,
) {
    let is_choice = |block: &Block| {
        block.parameters.len() == 1 && function.get(block.merge_of).is_some_and(|it| it.construct == Construct::If)
    };
    if !function.blocks.iter().any(is_choice) {
        return;
    }
    let mut predecessors = Predecessors::default();
    predecessors.compute(function);
    counts.count(module, function);
    // Inner branches come later, and must be joined first. Each merge is emptied into its header.
    let mut joiner = Joiner {
        module,
        syntax,
        laziness,
        counts,
        predecessors,
        continued_in: vec![BlockId::NONE; function.blocks.len()],
    };
    let joined = function.block_ids().rev().filter(|&header| joiner.join(function, header).is_some()).count();
    if joined > 0 {
        joiner.gather(function);
        function.arrange();
    }
}

struct Joiner<'a> {
    module: &'a mut Module,
    syntax: &'a Syntax,
    laziness: &'a mut Table<Laziness>,
    counts: &'a UseCounts,
    predecessors: Predecessors,
    /// For a header that was joined, its merge, whose body is to follow its own.
    continued_in: Vec<BlockId>,
}

impl Joiner<'_> {
    /// The instructions of the arm that `edge` leads into and the value that it gives, if it is one expression.
    fn arm(&self, function: &Function, edge: &Edge, merge: BlockId) -> Option<(Vec<Id>, Id)> {
        let (mut body, mut edge) = (Vec::new(), edge);
        let mut is_first = true;
        while edge.target != merge {
            let block = &function[edge.target];
            let [onward] = &block.edges[..] else { return None };
            let is_plain =
                block.construct == Construct::None && block.parameters.is_empty() && block.continue_of.is_none();
            if !is_plain
                || is_first && self.predecessors.of(edge.target).len() != 1
                || body.len() + block.body.len() > MOST_INSTRUCTIONS
            {
                return None;
            }
            if onward.target != merge && self.continued_in[edge.target] != onward.target {
                return None;
            }
            body.extend(block.body.iter().filter(|&&id| self.module.effect(id) != Effect::Debug));
            (edge, is_first) = (onward, false);
        }
        let is_expression = |&id: &Id| {
            let module = &*self.module;
            let is_whole = !matches!(module[id].op, Op::CompositeInsert | Op::CopyObject)
                && !(self.syntax.is_statement)(module, id);
            let is_used_once = self.counts.of(id) == 1 || self.laziness.get(id) != Laziness::None;
            module.effect(id) <= Effect::Read
                && is_whole
                && is_used_once
                && !module[id].marks.contains(Marks::NO_CONTRACTION)
        };
        body.iter().all(is_expression).then(|| (body, edge.arguments[0]))
    }

    fn join(&mut self, function: &mut Function, header: BlockId) -> Option<()> {
        let Block { construct: Construct::If, merge, exit, ref edges, .. } = function[header] else { return None };
        let (&[result], [when_true, when_false]) = (&function.get(merge)?.parameters[..], &edges[..]) else {
            return None;
        };
        if self.predecessors.of(merge).len() != 2
            || function[merge].construct == Construct::Loop
            || function[merge].continue_of.is_some()
        {
            return None;
        }
        let ((first, chosen), (second, other)) =
            (self.arm(function, when_true, merge)?, self.arm(function, when_false, merge)?);
        let (condition, module) = (self.module.argument(exit, 0), &mut *self.module);
        // An arm that gives the condition itself, or its opposite, gives a known value.
        let known = |value: Id, truth: bool| match module.bits(value) {
            _ if module[value].ty != module[condition].ty => None,
            _ if value == condition => Some(truth),
            _ if module[condition].op == Op::LogicalNot && module.argument(condition, 0) == value => Some(!truth),
            bits => bits.map(|bits| bits != 0),
        };
        match (known(chosen, true), known(other, false)) {
            (_, Some(false)) if second.is_empty() => module.rewrite(result, Op::LogicalAnd, [condition, chosen]),
            (Some(true), _) if first.is_empty() => module.rewrite(result, Op::LogicalOr, [condition, other]),
            (_, Some(true)) if second.is_empty() && module[condition].op == Op::LogicalNot => {
                module.rewrite(result, Op::LogicalOr, [module.argument(condition, 0), chosen])
            }
            _ if self.syntax.has_conditional_operator && module.shape(module[result].ty).is_some() => {
                module.rewrite(result, Op::Select, [condition, chosen, other])
            }
            _ => return None,
        }
        first.iter().chain(&second).for_each(|&id| self.laziness.set(id, Laziness::Guarded));
        self.laziness.set(result, Laziness::Operator);
        function[merge].parameters.clear();
        let block = &mut function[header];
        block.body.extend(first.into_iter().chain(second).chain([result]));
        block.dissolve();
        block.branch(Edge::to(merge));
        self.continued_in[header] = merge;
        Some(())
    }

    /// Appends each emptied merge to the block that now leads to it, so that an expression can span both.
    fn gather(&mut self, function: &mut Function) {
        for header in function.block_ids() {
            let mut last = header;
            while let Some(next) = std::mem::replace(&mut self.continued_in[last], BlockId::NONE).present() {
                let mut block = std::mem::take(&mut function[next]);
                function[header].body.append(&mut block.body);
                function[header].take_ending(&mut block);
                last = next;
            }
        }
    }
}

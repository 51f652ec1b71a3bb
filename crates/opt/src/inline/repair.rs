//! Mends the uses of values that new blocks and edges have cut off from their definitions.

use rustc_hash::FxHashMap;
use shadewright_ir::{BlockId, Function, Id, Module, Table, TypeId};
use shadewright_spirv::{Op, StorageClass};

use crate::facts::is_chain;
use crate::pipeline::Context;

fn find_homes(function: &Function, homes: &mut Table<BlockId>) {
    homes.clear();
    for (id, block) in function.numbered_blocks() {
        block.parameters.iter().chain(&block.body).for_each(|&value| homes.set(value, id));
    }
}

/// An `OpSampledImage` must be in the block that uses it, so each other block gets a copy.
pub fn sampled_images(context: &mut Context, function: &mut Function) {
    let Context { module, homes, .. } = context;
    if function.instructions().any(|id| module[id].op == Op::SampledImage) {
        find_homes(function, homes);
        let is_cut_off =
            |module: &Module, value: Id, block| module[value].op == Op::SampledImage && homes.get(value) != block;
        Repair { module, is_cut_off, variables: FxHashMap::default() }.run(function);
    }
}

/// A value that no longer dominates a use gets there through a variable, which promotion will remove.
pub fn dominance(context: &mut Context, function: &mut Function) {
    context.analysis.need_dominators(function);
    let Context { module, analysis, homes, .. } = context;
    find_homes(function, homes);
    let is_cut_off = |_: &Module, value: Id, block| !analysis.dominates(homes.get(value), block);
    Repair { module, is_cut_off, variables: FxHashMap::default() }.run(function);
}

struct Repair<'a, F> {
    module: &'a mut Module,
    is_cut_off: F,
    /// The variable that holds each value that needs one.
    variables: FxHashMap<Id, Id>,
}

impl<F: Fn(&Module, Id, BlockId) -> bool> Repair<'_, F> {
    fn run(&mut self, function: &mut Function) {
        for (id, block) in function.block_ids().zip(&mut function.blocks) {
            let mut body = Vec::with_capacity(block.body.len());
            for &inst in &block.body {
                self.mend(inst, id, &mut body);
                body.push(inst);
            }
            self.mend(block.exit, id, &mut body);
            // Edges to one block must keep the same arguments.
            let mut fetched = FxHashMap::default();
            for argument in block.edges.iter_mut().flat_map(|edge| &mut edge.arguments) {
                *argument = *fetched.entry(*argument).or_insert_with(|| self.fetch(*argument, id, &mut body));
            }
            block.body = body;
        }
        if !self.variables.is_empty() {
            self.add_stores(function);
        }
    }

    fn mend(&mut self, inst: Id, block: BlockId, body: &mut Vec<Id>) {
        for index in 0..self.module.operands(inst).len() {
            if self.module[inst].is_id(index) {
                let value = self.fetch(self.module.argument(inst, index), block, body);
                self.module.set_operand(inst, index, value);
            }
        }
    }

    /// `value`, or a stand-in for it that is appended to `body`.
    fn fetch(&mut self, value: Id, block: BlockId, body: &mut Vec<Id>) -> Id {
        let (value, module) = (self.module.resolve(value), &mut *self.module);
        if !(self.is_cut_off)(module, value, block) {
            return value;
        }
        let (op, ty) = (module[value].op, module[value].ty);

        let is_pointer = is_chain(op)
            || op == Op::ImageTexelPointer
            || op == Op::CopyObject && module.storage_class(value).is_some();
        // No variable can hold these, but they depend only on their operands.
        let stand_in = if is_pointer || module.is_handle(ty) && !matches!(op, Op::Phi | Op::FunctionCall) {
            let copy = module.duplicate(value);
            self.mend(copy, block, body);
            copy
        } else {
            let variable =
                *self.variables.entry(value).or_insert_with(|| module.add_variable(StorageClass::Function, ty));
            module.add(Op::Load, ty, [variable])
        };
        body.push(stand_in);
        stand_in
    }

    fn add_stores(&mut self, function: &mut Function) {
        for block in &mut function.blocks {
            let mut body = Vec::with_capacity(block.body.len());
            for (index, &value) in block.parameters.iter().chain(&block.body).enumerate() {
                body.extend((index >= block.parameters.len()).then_some(value));
                if let Some(&variable) = self.variables.get(&value) {
                    function.variables.push(variable);
                    body.push(self.module.add_at(value, Op::Store, TypeId::NONE, [variable, value]));
                }
            }
            block.body = body;
        }
    }
}

//! The blocks of one function as the nodes of a graph.

use shadewright_spirv::{Id, Instruction, Op};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::index::{Block, Function};

/// The blocks of one function, numbered from 0.
#[derive(Clone, Copy)]
pub struct Blocks<'c> {
    pub context: &'c Context<'c>,
    pub function: &'c Function,
}

impl<'c> Blocks<'c> {
    pub fn len(&self) -> u32 {
        self.function.blocks.len() as u32
    }

    fn block(&self, node: u32) -> Block {
        self.context.blocks[self.function.blocks.start + node as usize]
    }

    pub fn label(&self, node: u32) -> Id {
        self.block(node).label
    }

    pub fn at_label(&self, node: u32) -> Cursor<'c> {
        self.context.at_def(self.label(node))
    }

    /// The block that `id` is or is in, if that is in this function.
    #[inline]
    pub fn node(&self, id: Id) -> Option<u32> {
        Some(self.context.defs.get(id).block.wrapping_sub(self.function.blocks.start as u32))
            .filter(|&node| node < self.len())
    }

    pub fn terminator(&self, node: u32) -> Instruction<'c> {
        self.context.module.instruction_at(self.block(node).terminator as usize)
    }

    pub fn merge(&self, node: u32) -> Option<Instruction<'c>> {
        Some(self.block(node).merge)
            .filter(|&offset| offset != 0)
            .map(|offset| self.context.module.instruction_at(offset as usize))
    }

    /// The labels that the block's terminator names.
    #[inline(always)]
    pub fn targets(&self, node: u32) -> impl Iterator<Item = Id> + use<'c> {
        let it = self.terminator(node);
        let (labels, step) = match it.op() {
            Op::Branch => (it.words_from(1), 1),
            Op::BranchConditional => (&it.words()[2..4], 1),
            Op::Switch => (it.words_from(2), self.context.type_of(it.word(1)).width.div_ceil(32) as usize + 1),
            _ => (&[][..], 1),
        };
        labels.iter().copied().step_by(step)
    }

    /// The merge block, then a loop's continue target.
    #[inline(always)]
    pub fn merge_targets(&self, node: u32) -> &'c [Id] {
        self.merge(node).map_or(&[], |it| &it.words()[1..if it.op() == Op::LoopMerge { 3 } else { 2 }])
    }
}

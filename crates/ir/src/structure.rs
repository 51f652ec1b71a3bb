//! Structured control flow: the order of blocks, what is nested in what, and the blocks that exist only for form.

use shadewright_spirv::Op;

use crate::{Block, BlockId, Construct, Edge, Function, Module, TypeId};

impl Function {
    /// Drops unreachable blocks, puts the rest in structured order, and works out their nesting.
    ///
    /// In that order every edge but a back edge leads to a later block, and a construct is a run of blocks: its
    /// header, its body, its continue construct, and then its merge.
    pub fn arrange(&mut self) {
        self.arrange_dropping(|_| {});
    }

    /// [`Function::arrange`], which shows each unreachable block to `dropped` first.
    pub(crate) fn arrange_dropping(&mut self, mut dropped: impl FnMut(&Block)) {
        if self.blocks.is_empty() {
            return;
        }
        let mut reached = vec![false; self.blocks.len()];
        let mut work = vec![BlockId::ENTRY];
        reached[0] = true;
        while let Some(block) = work.pop() {
            let targets = self[block].edges.iter().map(|edge| edge.target);
            work.extend(targets.filter(|&target| !std::mem::replace(&mut reached[target], true)));
        }
        self.blocks.iter().zip(&reached).filter(|&(_, &is_reached)| !is_reached).for_each(|(block, _)| dropped(block));
        self.sort(reached);
        self.nest();
    }

    /// Keeps the blocks that are `pending`, in reverse postorder of a walk that visits merges first.
    fn sort(&mut self, mut pending: Vec<bool>) {
        let count = pending.iter().filter(|&&kept| kept).count();
        let mut places = vec![BlockId::NONE; self.blocks.len()];
        let mut next = count;
        let mut stack = Vec::with_capacity(count);
        stack.push((BlockId::ENTRY, self[BlockId::ENTRY].edges.len() + 2));
        pending[0] = false;
        while let Some((id, remaining)) = stack.last_mut() {
            let block = &self[*id];
            let Some(step) = remaining.checked_sub(1) else {
                next -= 1;
                places[*id] = BlockId::from_index(next);
                stack.pop();
                continue;
            };
            *remaining = step;
            let successor = match block.edges.get(step) {
                Some(edge) => edge.target,
                None if step == block.edges.len() => block.continue_target,
                None => block.merge,
            };
            if pending.get_mut(successor.index()).is_some_and(std::mem::take) {
                stack.push((successor, self[successor].edges.len() + 2));
            }
        }
        if self.block_ids().zip(&places).all(|(block, &place)| block == place) {
            return;
        }
        for (block, _) in self.blocks.iter_mut().zip(&places).filter(|(_, place)| place.is_some()) {
            block.map_targets(|target| places[target]);
        }
        for index in 0..places.len() {
            while places[index].is_some() && places[index].index() != index {
                let place = places[index].index();
                self.blocks.swap(index, place);
                places.swap(index, place);
            }
        }
        self.blocks.truncate(count);
    }

    /// Sets each block's parent and the fields after it. A block takes its nesting from the first block that names it,
    /// and a header names its merge and continue target before anything inside it can.
    fn nest(&mut self) {
        const UNSET: u32 = u32::MAX;
        for block in &mut self.blocks {
            (block.merge_of, block.continue_of, block.depth) = (BlockId::NONE, BlockId::NONE, UNSET);
            (block.has_breaks, block.is_irregular) = (false, false);
        }
        let enter = |block: &mut Block, (parent, depth, in_continue)| {
            if block.depth == UNSET {
                (block.parent, block.depth, block.in_continue) = (parent, depth, in_continue);
            }
        };
        enter(&mut self[BlockId::ENTRY], (BlockId::NONE, 0, false));
        for id in self.block_ids() {
            let Block { parent, depth, in_continue, construct, merge, continue_target, .. } = self[id];
            let mut inside = (parent, depth, in_continue);
            if merge.is_some() {
                self[merge].merge_of = id;
                enter(&mut self[merge], inside);
            }
            if construct != Construct::None {
                inside = (id, depth + 1, in_continue || continue_target == id);
            }
            if continue_target.is_some() {
                self[continue_target].continue_of = id;
                enter(&mut self[continue_target], (id, depth + 1, true));
            }
            let (ways, mut exits) = (self[id].edges.len(), 0);
            for index in 0..ways {
                let target = self[id].edges[index].target;
                enter(&mut self[target], inside);
                let Block { merge_of, continue_of, .. } = self[target];
                let ends_construct = merge_of.is_some() && target > id;
                if ends_construct && merge_of != id && (inside.0 != merge_of || ways > 1) {
                    self[merge_of].has_breaks = true;
                }
                exits += usize::from(ends_construct || continue_of.is_some() || target <= id);
            }
            if ways > exits + 1 && construct == Construct::None && parent.is_some() {
                self[parent].is_irregular = true;
            }
        }
    }

    /// Adds the unreachable merge blocks and continue targets that SPIR-V requires, as the writer does. The function
    /// must be arranged. Afterwards its blocks are in order, but their nesting is out of date.
    pub fn complete(&mut self, module: &mut Module) {
        let count = self.blocks.len();
        for header in self.block_ids() {
            let Block { construct, merge, continue_target, parent, in_continue, .. } = self[header];
            if construct == Construct::Loop && continue_target.is_none() {
                self[header].continue_target = self.stub(module, header);
            }
            if construct != Construct::None && merge.is_none() {
                // Every path through a continue construct, even one that is never taken, must lead to its back edge.
                let next = match self.get(parent).filter(|_| in_continue) {
                    Some(outer) if outer.continue_target <= header => parent,
                    Some(outer) => outer.merge,
                    None => BlockId::NONE,
                };
                self[header].merge = self.stub(module, next);
            }
        }
        if self.blocks.len() > count {
            self.sort(vec![true; self.blocks.len()]);
        }
    }

    fn stub(&mut self, module: &mut Module, target: BlockId) -> BlockId {
        let mut block = Block::default();
        match self.get(target) {
            Some(next) => {
                let arguments =
                    next.parameters.iter().map(|&parameter| module.undefined(module[parameter].ty)).collect();
                block.branch(Edge { target, arguments });
            }
            None => block.exit = module.add(Op::Unreachable, TypeId::NONE, ()),
        }
        self.push(block)
    }
}

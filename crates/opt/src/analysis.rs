//! Predecessors and dominators of the function in hand, computed when first asked for.

use shadewright_flow::{Dominators, Graph};
use shadewright_ir::{BlockId, Function, Incoming, Predecessors};

/// What passes ask about the shape of a function. It holds until the function's edges change.
#[derive(Default)]
pub struct Analysis {
    pub predecessors: Predecessors,
    /// A preorder of the dominator tree in which a block comes after all its predecessors, back edges aside.
    pub order: Vec<BlockId>,
    nodes: Vec<Node>,
    graph: Graph,
    dominators: Dominators,
    has_predecessors: bool,
    has_dominators: bool,
}

/// A block dominates the `size` blocks from `place` on in the order.
#[derive(Clone, Copy)]
struct Node {
    parent: BlockId,
    place: u32,
    size: u32,
}

impl Analysis {
    /// To be called when edges have changed.
    pub fn invalidate(&mut self) {
        (self.has_predecessors, self.has_dominators) = (false, false);
    }

    /// Puts a function whose edges have changed back in order.
    pub fn arrange(&mut self, function: &mut Function) {
        function.arrange();
        self.invalidate();
    }

    pub fn need_predecessors(&mut self, function: &Function) {
        if !std::mem::replace(&mut self.has_predecessors, true) {
            self.predecessors.compute(function);
        }
    }

    /// Also computes the predecessors and the order.
    pub fn need_dominators(&mut self, function: &Function) {
        self.need_predecessors(function);
        if std::mem::replace(&mut self.has_dominators, true) {
            return;
        }
        function.fill_graph(&mut self.graph);
        self.dominators.compute(&self.graph, 0);
        let nodes = &mut self.nodes;
        nodes.clear();
        nodes.extend(function.block_ids().map(|block| Node {
            parent: BlockId::from_index(self.dominators.parent(block.index() as u32).unwrap_or(0) as usize),
            place: 0,
            size: 1,
        }));
        // Blocks are arranged, so each follows its dominator. `place` first counts from the end of the parent's run.
        for block in (1..nodes.len()).rev() {
            let Node { parent, size, .. } = nodes[block];
            nodes[parent].size += size;
            nodes[block].place = nodes[parent].size - 1;
        }
        self.order.clear();
        self.order.resize(nodes.len(), BlockId::ENTRY);
        for block in 1..nodes.len() {
            let parent = nodes[nodes[block].parent];
            nodes[block].place = parent.place + parent.size - nodes[block].place;
            self.order[nodes[block].place as usize] = BlockId::from_index(block);
        }
    }

    #[inline]
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        let above = &self.nodes[dominator];
        self.nodes[block].place.wrapping_sub(above.place) < above.size
    }

    /// For each block, by its index, the joins where its dominance ends.
    pub fn frontiers(&self) -> Graph {
        let mut edges = Vec::new();
        let mut latest = vec![BlockId::ENTRY; self.nodes.len()];
        for (join, node) in (0..).map(BlockId::from_index).zip(&self.nodes) {
            for &Incoming { source: mut runner, .. } in self.predecessors.of(join) {
                while runner != node.parent && std::mem::replace(&mut latest[runner], join) != join {
                    edges.push((runner.index() as u32, join.index() as u32));
                    runner = self.nodes[runner].parent;
                }
            }
        }
        Graph::from_edges(self.nodes.len(), &edges)
    }
}

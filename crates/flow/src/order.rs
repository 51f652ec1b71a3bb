//! Depth-first orders.

use crate::{Graph, NONE};

/// A depth-first walk that takes each node's successors in their order.
#[derive(Clone, Debug, Default)]
pub struct DepthFirst {
    preorder: Vec<u32>,
    postorder: Vec<u32>,
    /// Each node's place in `preorder`.
    pub(crate) numbers: Vec<u32>,
    /// By place in `preorder`: the place of the node that the walk came from.
    pub(crate) parents: Vec<u32>,
    /// Each node's place in `postorder`.
    finishes: Vec<u32>,
    /// The nodes that the walk is inside, each with how many of its successors have been tried.
    stack: Vec<(u32, u32)>,
}

impl DepthFirst {
    /// Walks the nodes that `root` reaches.
    pub fn new(graph: &Graph, root: u32) -> DepthFirst {
        let mut walk = DepthFirst::default();
        walk.compute(graph, root);
        walk
    }

    /// Walks afresh from `root`.
    pub fn compute(&mut self, graph: &Graph, root: u32) {
        for list in [&mut self.preorder, &mut self.postorder, &mut self.parents] {
            list.clear();
            list.reserve(graph.len());
        }
        self.stack.reserve(graph.len());
        self.numbers.clear();
        self.numbers.resize(graph.len(), NONE);
        self.finishes.resize(graph.len(), NONE);
        self.extend(graph, root);
    }

    /// Goes on from another root, over the nodes not yet reached.
    pub fn extend(&mut self, graph: &Graph, root: u32) {
        if !self.reaches(root) {
            self.enter(root, NONE);
        }
        while let Some((node, next)) = self.stack.last_mut() {
            let node = *node;
            if let Some(&successor) = graph.successors(node).get(*next as usize) {
                *next += 1;
                if !self.reaches(successor) {
                    self.enter(successor, self.numbers[node as usize]);
                }
            } else {
                self.finishes[node as usize] = self.postorder.len() as u32;
                self.postorder.push(node);
                self.stack.pop();
            }
        }
    }

    #[inline]
    fn enter(&mut self, node: u32, parent: u32) {
        self.numbers[node as usize] = self.preorder.len() as u32;
        self.preorder.push(node);
        self.parents.push(parent);
        self.stack.push((node, 0));
    }

    /// Whether the walk came to `node`.
    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.numbers[node as usize] != NONE
    }

    /// The nodes in the order in which the walk entered them.
    pub fn preorder(&self) -> &[u32] {
        &self.preorder
    }

    /// The nodes in the order in which the walk left them.
    pub fn postorder(&self) -> &[u32] {
        &self.postorder
    }

    /// Each node before its successors, back edges aside.
    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator {
        self.postorder.iter().rev().copied()
    }

    /// Whether the edge from `from` to `to` leads back to a node that the walk was still inside, and so closes a cycle.
    #[inline]
    pub fn is_back_edge(&self, from: u32, to: u32) -> bool {
        self.reaches(from) && self.finishes[to as usize] >= self.finishes[from as usize]
    }
}

//! Dominator trees, by Lengauer and Tarjan's algorithm with path compression: O(e log n) on every graph, where the
//! iterative algorithms are quadratic on a long `else if` chain.

use crate::{DepthFirst, Graph, NONE};

/// Which nodes lie on every path from the root to which.
#[derive(Clone, Debug, Default)]
pub struct Dominators {
    walk: DepthFirst,
    predecessors: Graph,
    /// By place in the walk's preorder, as is every index in a `Vertex`.
    vertices: Vec<Vertex>,
    path: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Vertex {
    dominator: u32,
    semidominator: u32,
    /// The forest of finished vertices, and the one with the least semidominator on the way to `ancestor`.
    ancestor: u32,
    best: u32,
    /// A linked list of the vertices whose semidominator this is.
    bucket: u32,
    next_in_bucket: u32,
    /// This vertex dominates those whose `first` is in `first..first + size`.
    first: u32,
    size: u32,
    depth: u32,
}

impl Dominators {
    /// The dominators of the nodes that `root` reaches.
    pub fn new(graph: &Graph, root: u32) -> Dominators {
        let mut dominators = Dominators::default();
        dominators.compute(graph, root);
        dominators
    }

    /// Post-dominators: see [`Dominators::compute_post`].
    pub fn post(graph: &Graph) -> Dominators {
        let mut dominators = Dominators::default();
        dominators.compute_post(graph);
        dominators
    }

    /// Computes post-dominators. The root is an extra node, `graph.len()`, that follows each node without successors
    /// and the last node of each cycle that has no way out, so every node is reached.
    pub fn compute_post(&mut self, graph: &Graph) {
        let exit = graph.len() as u32;
        let mut reversed = graph.reversed();
        let mut sinks: Vec<u32> = (0..exit).filter(|&node| graph.successors(node).is_empty()).collect();
        if let Some(last) = exit.checked_sub(1) {
            self.walk.compute(&reversed, sinks.first().copied().unwrap_or(last));
            sinks.iter().for_each(|&sink| self.walk.extend(&reversed, sink));
            if sinks.is_empty() {
                sinks.push(last);
            }
        }
        for node in (0..exit).rev() {
            if !self.walk.reaches(node) {
                sinks.push(node);
                self.walk.extend(&reversed, node);
            }
        }
        reversed.push(sinks);
        self.compute(&reversed, exit);
    }

    /// Computes afresh, for the nodes that `root` reaches.
    pub fn compute(&mut self, graph: &Graph, root: u32) {
        self.walk.compute(graph, root);
        self.predecessors.set_reversed(graph);
        let count = self.walk.preorder().len() as u32;
        self.vertices.clear();
        self.vertices.extend((0..count).map(|vertex| Vertex {
            dominator: 0,
            semidominator: vertex,
            ancestor: NONE,
            best: vertex,
            bucket: NONE,
            next_in_bucket: NONE,
            first: 0,
            size: 1,
            depth: 0,
        }));
        (1..count).rev().for_each(|vertex| self.finish(vertex));
        for vertex in 1..count as usize {
            let Vertex { dominator, semidominator, .. } = self.vertices[vertex];
            if dominator != semidominator {
                self.vertices[vertex].dominator = self.vertices[dominator as usize].dominator;
            }
        }
        self.number_tree();
    }

    /// One step of the algorithm, which takes vertices in reverse preorder.
    ///
    /// A vertex's semidominator is the earliest vertex that reaches it through later vertices alone. Once it is found,
    /// the vertex waits in that one's bucket. Those in the parent's bucket then get either their dominator, or a vertex
    /// that has the same one, which [`Self::compute`] follows up at the end.
    fn finish(&mut self, vertex: u32) {
        let (node, parent) = (self.walk.preorder()[vertex as usize], self.walk.parents[vertex as usize]);
        let mut least = parent;
        for index in 0..self.predecessors.successors(node).len() {
            let predecessor = self.walk.numbers[self.predecessors.successors(node)[index] as usize];
            if predecessor != NONE {
                // One that comes earlier is not in the forest yet.
                let best = if predecessor <= vertex { predecessor } else { self.best_above(predecessor) };
                least = least.min(self.vertices[best as usize].semidominator);
            }
        }
        let this = &mut self.vertices[vertex as usize];
        (this.semidominator, this.ancestor, this.dominator) = (least, parent, parent);
        // Most often the semidominator is the parent, which is then the dominator too.
        if least != parent {
            let next_in_bucket = std::mem::replace(&mut self.vertices[least as usize].bucket, vertex);
            self.vertices[vertex as usize].next_in_bucket = next_in_bucket;
        }

        let mut waiting = std::mem::replace(&mut self.vertices[parent as usize].bucket, NONE);
        while waiting != NONE {
            let best = self.best_above(waiting);
            let deferred = self.vertices[best as usize].semidominator < parent;
            self.vertices[waiting as usize].dominator = if deferred { best } else { parent };
            waiting = self.vertices[waiting as usize].next_in_bucket;
        }
    }

    /// The vertex with the least semidominator between `vertex` and the root of its tree in the forest.
    #[inline(always)]
    fn best_above(&mut self, vertex: u32) -> u32 {
        let vertices = &mut self.vertices;
        let mut at = vertex;
        while let Some(above) = vertices.get(vertices[at as usize].ancestor as usize)
            && above.ancestor != NONE
        {
            self.path.push(at);
            at = vertices[at as usize].ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (above, this) = (vertices[at as usize], vertices[below as usize]);
            if vertices[above.best as usize].semidominator < vertices[this.best as usize].semidominator {
                vertices[below as usize].best = above.best;
            }
            vertices[below as usize].ancestor = above.ancestor;
            at = below;
        }
        vertices[vertex as usize].best
    }

    /// A dominator precedes what it dominates in the walk, so two passes number the tree without walking it.
    fn number_tree(&mut self) {
        let vertices = &mut self.vertices;
        for vertex in (1..vertices.len()).rev() {
            let Vertex { dominator, size, .. } = vertices[vertex];
            vertices[vertex].first = vertices[dominator as usize].size;
            vertices[dominator as usize].size += size;
        }
        for vertex in 1..vertices.len() {
            let Vertex { first, depth, .. } = vertices[vertices[vertex].dominator as usize];
            vertices[vertex].first += first;
            vertices[vertex].depth = depth + 1;
        }
    }

    #[inline]
    fn vertex(&self, node: u32) -> Option<&Vertex> {
        self.vertices.get(*self.walk.numbers.get(node as usize)? as usize)
    }

    /// Whether there is a path from the root to `node`.
    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.vertex(node).is_some()
    }

    /// Whether every path from the root to `node` passes `dominator`, in constant time. A node dominates itself;
    /// otherwise, one that is not reached neither dominates nor is dominated.
    #[inline]
    pub fn dominates(&self, dominator: u32, node: u32) -> bool {
        match (self.vertex(dominator), self.vertex(node)) {
            (Some(above), Some(below)) => below.first.wrapping_sub(above.first) < above.size,
            _ => dominator == node,
        }
    }

    /// As [`Self::dominates`], but no node dominates itself.
    #[inline]
    pub fn strictly_dominates(&self, dominator: u32, node: u32) -> bool {
        dominator != node && self.dominates(dominator, node)
    }

    /// The immediate dominator; the root and the nodes that it does not reach have none.
    #[inline]
    pub fn parent(&self, node: u32) -> Option<u32> {
        self.vertex(node)
            .filter(|vertex| vertex.depth > 0)
            .map(|vertex| self.walk.preorder()[vertex.dominator as usize])
    }

    /// The number of strict dominators.
    #[inline]
    pub fn depth(&self, node: u32) -> u32 {
        self.vertex(node).map_or(0, |vertex| vertex.depth)
    }

    /// The depth-first walk from the root.
    pub fn walk(&self) -> &DepthFirst {
        &self.walk
    }

    /// The graph reversed, edges from nodes that are not reached included.
    pub fn predecessors(&self) -> &Graph {
        &self.predecessors
    }
}

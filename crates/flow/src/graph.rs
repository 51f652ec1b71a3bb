//! A directed graph, with all edges in one array.

/// Each node's successors, in the order given. Edges may repeat.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Where each node's successors end in `targets`.
    ends: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    /// A graph of `nodes` nodes with the given `(from, to)` edges.
    pub fn from_edges(nodes: usize, edges: &[(u32, u32)]) -> Graph {
        let mut graph = Graph::default();
        graph.set_edges(nodes, edges.iter().copied());
        graph
    }

    /// Replaces the graph with one of `nodes` nodes and the given `(from, to)` edges.
    ///
    /// It is a counting sort: count each node's edges, turn the counts into starts, and move each start on to its end
    /// as the edges are placed.
    fn set_edges(&mut self, nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) {
        self.clear();
        self.ends.resize(nodes, 0);
        edges.clone().for_each(|(from, _)| self.ends[from as usize] += 1);
        let mut start = 0;
        for end in &mut self.ends {
            start += std::mem::replace(end, start);
        }
        self.targets.resize(start as usize, 0);
        edges.for_each(|(from, to)| {
            let end = &mut self.ends[from as usize];
            self.targets[*end as usize] = to;
            *end += 1;
        });
    }

    /// Replaces the graph with `other`, every edge turned round.
    pub(crate) fn set_reversed(&mut self, other: &Graph) {
        self.set_edges(other.len(), other.edges().map(|(from, to)| (to, from)));
    }

    /// The graph whose successors are this one's predecessors.
    #[must_use]
    pub fn reversed(&self) -> Graph {
        let mut reversed = Graph::default();
        reversed.set_reversed(self);
        reversed
    }

    /// Removes every node, and keeps the memory.
    pub fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds the next node. Its successors need not have been added yet.
    pub fn push(&mut self, successors: impl IntoIterator<Item = u32>) {
        successors.into_iter().for_each(|target| self.targets.push(target));
        self.ends.push(self.targets.len() as u32);
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there is no node.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The nodes that `node` has an edge to.
    #[inline]
    pub fn successors(&self, node: u32) -> &[u32] {
        // The first node has none before it.
        let start = self.ends.get((node as usize).wrapping_sub(1)).copied().unwrap_or(0);
        &self.targets[start as usize..self.ends[node as usize] as usize]
    }

    /// Every `(from, to)`.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        (0..self.len() as u32).flat_map(|from| self.successors(from).iter().map(move |&to| (from, to)))
    }
}

//! The graph of one function: an edge says that a node is uniform only if another is.

use shadewright_source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(u32);

impl Node {
    pub const UNIFORM: Self = Self(0);
    pub const NON_UNIFORM: Self = Self(1);
    /// Control flow on entry.
    pub const START: Self = Self(2);

    /// Its place in a table with an entry for each node.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The value of a parameter on entry.
    pub fn parameter(index: usize) -> Self {
        Self(3 + 2 * index as u32)
    }

    /// What a pointer parameter points to on entry.
    pub fn contents(index: usize) -> Self {
        Self(4 + 2 * index as u32)
    }
}

/// One step of an explanation.
pub(super) type Note = (Span, &'static str);

const NO_EDGE: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Graph {
    /// Each node's latest edge.
    latest: Vec<u32>,
    /// An edge's target, and the edge before it of the same node.
    edges: Vec<(Node, u32)>,
    /// Sorted by node.
    notes: Vec<(Node, Note)>,
    /// The nodes below this stand for what callers decide.
    inputs: usize,
    visited: Vec<bool>,
}

impl Graph {
    pub fn reset(&mut self, parameters: usize) {
        self.inputs = Node::parameter(parameters).index();
        self.latest.clear();
        self.latest.reserve(64);
        self.latest.resize(self.inputs, NO_EDGE);
        self.edges.clear();
        self.edges.reserve(64);
        self.notes.clear();
    }

    pub fn node(&mut self) -> Node {
        self.latest.push(NO_EDGE);
        Node(self.latest.len() as u32 - 1)
    }

    pub fn edge(&mut self, from: Node, to: Node) {
        if to != Node::UNIFORM {
            let before = std::mem::replace(&mut self.latest[from.index()], self.edges.len() as u32);
            self.edges.push((to, before));
        }
    }

    /// A node that is uniform if both of these are.
    #[inline(always)]
    pub fn both(&mut self, a: Node, b: Node) -> Node {
        if a == b || b == Node::UNIFORM {
            return a;
        }
        if a == Node::UNIFORM {
            return b;
        }
        let node = self.node();
        self.edge(node, a);
        self.edge(node, b);
        node
    }

    /// The same as `node`, but with something to say in an explanation.
    pub fn noted(&mut self, node: Node, span: Span, text: &'static str) -> Node {
        if node == Node::UNIFORM {
            return node;
        }
        let noted = self.node();
        self.edge(noted, node);
        self.notes.push((noted, (span, text)));
        noted
    }

    fn targets(&self, node: Node) -> impl Iterator<Item = Node> {
        let edge = |at: u32| self.edges.get(at as usize);
        std::iter::successors(edge(self.latest[node.index()]), move |&&(_, before)| edge(before)).map(|&(to, _)| to)
    }

    pub fn forget_visits(&mut self) {
        self.visited.clear();
        self.visited.resize(self.latest.len(), false);
    }

    /// The inputs, `NON_UNIFORM` among them, that can be reached from a node and have not been visited yet.
    pub fn new_inputs(&mut self, from: Node) -> Vec<Node> {
        let mut visited = std::mem::take(&mut self.visited);
        let (mut work, mut found) = (smallvec::SmallVec::<[Node; 32]>::from_slice(&[from]), Vec::new());
        while let Some(node) = work.pop() {
            if node != Node::UNIFORM && !std::mem::replace(&mut visited[node.index()], true) {
                found.extend((node.index() < self.inputs).then_some(node));
                work.extend(self.targets(node));
            }
        }
        self.visited = visited;
        found
    }

    /// For each node that is not uniform, the next one on a shortest path to the cause.
    #[cold]
    pub fn causes(&self) -> Vec<Option<Node>> {
        let nodes = (0..self.latest.len() as u32).map(Node);
        let mut reversed: Vec<_> = nodes.flat_map(|from| self.targets(from).map(move |to| (to, from))).collect();
        reversed.sort_by_key(|&(to, _)| to);
        let mut next = vec![None; self.latest.len()];
        let mut queue = std::collections::VecDeque::from([Node::NON_UNIFORM]);
        while let Some(node) = queue.pop_front() {
            let dependents = reversed[reversed.partition_point(|&(to, _)| to < node)..].iter();
            for &(_, from) in dependents.take_while(|&&(to, _)| to == node) {
                if next[from.index()].is_none() {
                    next[from.index()] = Some(node);
                    queue.push_back(from);
                }
            }
        }
        next
    }

    /// The notes on the way from a node to the cause.
    pub fn explain(&self, from: Node, causes: &[Option<Node>]) -> Vec<Note> {
        let path = std::iter::successors(Some(from), |node| causes[node.index()]);
        let found = path.filter_map(|node| self.notes.binary_search_by_key(&node, |&(noted, _)| noted).ok());
        found.map(|at| self.notes[at]).map(|(_, note)| note).collect()
    }
}

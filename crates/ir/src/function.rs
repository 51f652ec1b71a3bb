//! Functions and their blocks.

use shadewright_flow::Graph;
use shadewright_spirv::Op;
use smallvec::SmallVec;

use crate::{BlockId, Id, Ids, Module};

/// A way out of a block. Edges from one block to the same target have the same arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    /// Where it leads.
    pub target: BlockId,
    /// One for each parameter of the target.
    pub arguments: Ids,
}

impl Edge {
    /// An edge without arguments.
    pub fn to(target: BlockId) -> Edge {
        Edge { target, arguments: Ids::new() }
    }
}

/// What a block is the header of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// Nothing.
    None,
    /// A choice between two arms.
    If,
    /// A choice among cases. With a single edge, it is only something to break out of.
    Switch,
    /// A loop, which holds its header too.
    Loop,
}

/// A run of instructions with one way in at its top, and its ways out at its end.
#[derive(Clone, Debug)]
pub struct Block {
    /// The `OpLabel` that holds the block's name, or `NONE`.
    pub label: Id,
    /// The values that each edge into the block gives. Each is an `OpPhi` without operands.
    pub parameters: Ids,
    /// The instructions, without the merge instruction and the terminator.
    pub body: Vec<Id>,
    /// The terminator without its labels, or `NONE` for a plain branch.
    pub exit: Id,
    /// True before false; the default before the cases.
    pub edges: SmallVec<[Edge; 2]>,
    /// What it is the header of.
    pub construct: Construct,
    /// The merge instruction without its labels, which leaves its hints; or `NONE`.
    pub control: Id,
    /// The block after its construct; `NONE` if that is never reached.
    pub merge: BlockId,
    /// Where a loop's `continue` leads; `NONE` if the loop never goes round.
    pub continue_target: BlockId,

    /// The header of the innermost construct around this block. [`Function::arrange`] sets this and all that follows.
    pub parent: BlockId,
    /// The header that names this block as its merge.
    pub merge_of: BlockId,
    /// The header that names this block as its continue target.
    pub continue_of: BlockId,
    /// The number of constructs around this block.
    pub depth: u32,
    /// Inside a continue construct, at any depth.
    pub in_continue: bool,
    /// The merge is reached by a break: from a nested construct, or by a conditional branch other than the header's.
    pub has_breaks: bool,
    /// A block directly inside has a conditional branch with no merge, which is not a break or a continue either.
    pub is_irregular: bool,
}

impl Default for Block {
    fn default() -> Block {
        Block {
            label: Id::NONE,
            parameters: Ids::new(),
            body: Vec::new(),
            exit: Id::NONE,
            edges: SmallVec::new(),
            construct: Construct::None,
            control: Id::NONE,
            merge: BlockId::NONE,
            continue_target: BlockId::NONE,
            parent: BlockId::NONE,
            merge_of: BlockId::NONE,
            continue_of: BlockId::NONE,
            depth: 0,
            in_continue: false,
            has_breaks: false,
            is_irregular: false,
        }
    }
}

impl Block {
    /// Ends the block with a plain branch.
    pub fn branch(&mut self, edge: Edge) {
        self.exit = Id::NONE;
        self.edges.clear();
        self.edges.push(edge);
    }

    /// Ends the block with a terminator that leads to no other, such as a return.
    pub fn terminate(&mut self, exit: Id) {
        self.exit = exit;
        self.edges.clear();
    }

    /// Whether it ends with `OpReturn` or `OpReturnValue`.
    pub fn returns(&self, module: &Module) -> bool {
        matches!(module[self.exit].op, Op::Return | Op::ReturnValue)
    }

    /// Makes a header an ordinary block.
    pub fn dissolve(&mut self) {
        (self.construct, self.control) = (Construct::None, Id::NONE);
        (self.merge, self.continue_target) = (BlockId::NONE, BlockId::NONE);
    }

    /// Takes over how `other` ends: its terminator and edges, and its construct unless it has none.
    pub fn take_ending(&mut self, other: &mut Block) {
        self.exit = std::mem::take(&mut other.exit);
        self.edges = std::mem::take(&mut other.edges);
        if other.construct != Construct::None {
            (self.construct, self.control) = (other.construct, other.control);
            (self.merge, self.continue_target) = (other.merge, other.continue_target);
            other.dissolve();
        }
    }

    /// Renames every block that this one's edges and construct mention.
    #[inline]
    pub fn map_targets(&mut self, map: impl Fn(BlockId) -> BlockId) {
        self.edges.iter_mut().for_each(|edge| edge.target = map(edge.target));
        for target in [&mut self.merge, &mut self.continue_target] {
            if target.is_some() {
                *target = map(*target);
            }
        }
    }

    /// The arguments of all edges.
    pub fn arguments(&self) -> impl Iterator<Item = Id> {
        self.edges.iter().flat_map(|edge| &edge.arguments).copied()
    }

    /// The body, then the terminator if there is one.
    pub fn instructions(&self) -> impl Iterator<Item = Id> {
        self.body.iter().copied().chain(self.exit.present())
    }
}

/// A function. A pass that changes its edges calls [`Function::arrange`] before anything else looks at it.
#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The `OpFunction`.
    pub id: Id,
    /// Each `OpFunctionParameter`.
    pub parameters: Vec<Id>,
    /// Its variables, which SPIR-V puts at the top of the first block.
    pub variables: Vec<Id>,
    /// None, in a declaration.
    pub blocks: Vec<Block>,
    /// The instructions of blocks that could not be reached when it was read. They are never written, but what they
    /// mention counts as [used](crate::Reach) for as long as they are listed here.
    pub unreachable: Vec<Id>,
}

impl std::ops::Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block]
    }
}

impl std::ops::IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block]
    }
}

impl Function {
    /// Adds a block at the end.
    pub fn push(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        BlockId::from_index(self.blocks.len() - 1)
    }

    /// The block with this id, unless that is `NONE`.
    #[inline]
    pub fn get(&self, block: BlockId) -> Option<&Block> {
        self.blocks.get(block.index())
    }

    /// The id that the next new block will get.
    #[inline]
    pub fn end(&self) -> BlockId {
        BlockId::from_index(self.blocks.len())
    }

    /// The ids of the blocks that there are now, in order.
    #[inline]
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone + use<> {
        BlockId::ENTRY.until(self.end())
    }

    /// Each block with its id.
    #[inline]
    pub fn numbered_blocks(&self) -> impl DoubleEndedIterator<Item = (BlockId, &Block)> {
        self.blocks.iter().enumerate().map(|(index, block)| (BlockId::from_index(index), block))
    }

    /// The edge that a list of [`Predecessors`] names.
    #[inline]
    pub fn edge(&self, incoming: Incoming) -> &Edge {
        &self[incoming.source].edges[incoming.edge as usize]
    }

    /// The variables, then the bodies and terminators of all blocks.
    #[inline]
    pub fn instructions(&self) -> impl Iterator<Item = Id> {
        Instructions { list: self.variables.iter(), exit: Id::NONE, blocks: self.blocks.iter() }
    }

    /// The function's parameters, then those of its blocks.
    pub fn all_parameters(&self) -> impl Iterator<Item = Id> {
        self.parameters.iter().chain(self.blocks.iter().flat_map(|block| &block.parameters)).copied()
    }

    /// Each id that an instruction or an edge mentions, as it is stored.
    pub fn uses(&self, module: &Module) -> impl Iterator<Item = Id> {
        self.instructions().flat_map(|id| module.uses(id)).chain(self.blocks.iter().flat_map(Block::arguments))
    }

    /// About how many instructions SPIR-V needs for it.
    pub fn size(&self) -> usize {
        self.variables.len()
            + self.blocks.iter().map(|block| block.parameters.len() + block.body.len() + 2).sum::<usize>()
    }

    /// Fills `graph` with the control-flow graph, whose nodes are the blocks' indices.
    pub fn fill_graph(&self, graph: &mut Graph) {
        graph.clear();
        self.blocks.iter().for_each(|block| graph.push(block.edges.iter().map(|edge| edge.target.0)));
    }
}

/// Walks a function. Every pass does, and the same walk made of adaptors costs several times as much for each step.
struct Instructions<'a> {
    list: std::slice::Iter<'a, Id>,
    /// The terminator that follows `list`.
    exit: Id,
    blocks: std::slice::Iter<'a, Block>,
}

impl Iterator for Instructions<'_> {
    type Item = Id;

    #[inline]
    fn next(&mut self) -> Option<Id> {
        loop {
            if let Some(&id) = self.list.next() {
                return Some(id);
            } else if self.exit.is_some() {
                return Some(std::mem::take(&mut self.exit));
            }
            let block = self.blocks.next()?;
            (self.list, self.exit) = (block.body.iter(), block.exit);
        }
    }
}

/// An edge, as the block that it leads into sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Incoming {
    /// The block that it leaves.
    pub source: BlockId,
    /// Its index among that block's edges.
    pub edge: u32,
}

/// The edges into each block of one function, in the order of their sources.
#[derive(Clone, Default)]
pub struct Predecessors {
    /// Where each block's edges end.
    ends: Vec<u32>,
    edges: Vec<Incoming>,
}

impl Predecessors {
    /// Lists the edges of `function` afresh, by a counting sort.
    pub fn compute(&mut self, function: &Function) {
        self.ends.clear();
        self.ends.resize(function.blocks.len(), 0);
        for block in &function.blocks {
            block.edges.iter().for_each(|edge| self.ends[edge.target] += 1);
        }
        let mut start = 0;
        for end in &mut self.ends {
            start += std::mem::replace(end, start);
        }
        self.edges.resize(start as usize, Incoming::default());
        for (source, block) in function.numbered_blocks() {
            for (index, edge) in (0..).zip(&block.edges) {
                let end = &mut self.ends[edge.target];
                self.edges[*end as usize] = Incoming { source, edge: index };
                *end += 1;
            }
        }
    }

    /// The edges into `block`.
    #[inline]
    pub fn of(&self, block: BlockId) -> &[Incoming] {
        let start = block.index().checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.edges[start as usize..self.ends[block] as usize]
    }
}

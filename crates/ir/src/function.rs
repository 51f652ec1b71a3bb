//! Functions and their blocks.

use shadewright_flow::Graph;
use shadewright_spirv::Id;
use smallvec::SmallVec;

use crate::Module;

/// A short list of ids.
pub type Ids = SmallVec<[Id; 4]>;

/// An index into a function's blocks. The entry is zero.
pub type BlockId = u32;
pub const NO_BLOCK: BlockId = BlockId::MAX;

/// A way out of a block. Edges from one block to the same target have the same arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: BlockId,
    /// One for each parameter of the target.
    pub arguments: Ids,
}

impl Edge {
    pub fn to(target: BlockId) -> Edge {
        Edge { target, arguments: Ids::new() }
    }
}

/// What a block is the header of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    None,
    If,
    /// With a single edge, it is only something to break out of.
    Switch,
    Loop,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The `OpLabel` that holds the block's name, or zero.
    pub label: Id,
    /// Each is an `OpPhi` without operands.
    pub parameters: Ids,
    pub body: Vec<Id>,
    /// The terminator without its labels, or zero for a plain branch.
    pub exit: Id,
    /// True before false; the default before the cases.
    pub edges: SmallVec<[Edge; 2]>,
    pub construct: Construct,
    /// The merge instruction without its labels, or zero if it has no hints.
    pub control: Id,
    /// `NO_BLOCK` if the construct's end is never reached.
    pub merge: BlockId,
    /// `NO_BLOCK` if a loop never goes round.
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
            label: 0,
            parameters: Ids::new(),
            body: Vec::new(),
            exit: 0,
            edges: SmallVec::new(),
            construct: Construct::None,
            control: 0,
            merge: NO_BLOCK,
            continue_target: NO_BLOCK,
            parent: NO_BLOCK,
            merge_of: NO_BLOCK,
            continue_of: NO_BLOCK,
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
        self.exit = 0;
        self.edges.clear();
        self.edges.push(edge);
    }

    /// Makes a header an ordinary block.
    pub fn dissolve(&mut self) {
        (self.construct, self.control, self.merge, self.continue_target) = (Construct::None, 0, NO_BLOCK, NO_BLOCK);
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
            if *target != NO_BLOCK {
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
        self.body.iter().copied().chain((self.exit != 0).then_some(self.exit))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// The `OpFunction`.
    pub id: Id,
    pub parameters: Vec<Id>,
    pub variables: Vec<Id>,
    /// None, in a declaration.
    pub blocks: Vec<Block>,
}

impl std::ops::Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block as usize]
    }
}

impl std::ops::IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block as usize]
    }
}

impl Function {
    pub fn push(&mut self, block: Block) -> BlockId {
        self.blocks.push(block);
        self.blocks.len() as BlockId - 1
    }

    pub fn block_ids(&self) -> std::ops::Range<BlockId> {
        0..self.blocks.len() as BlockId
    }

    /// The variables, then the bodies and terminators of all blocks.
    pub fn instructions(&self) -> impl Iterator<Item = Id> {
        self.variables.iter().copied().chain(self.blocks.iter().flat_map(Block::instructions))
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

    /// Fills `graph` with the control-flow graph.
    pub fn fill_graph(&self, graph: &mut Graph) {
        graph.clear();
        self.blocks.iter().for_each(|block| graph.push(block.edges.iter().map(|edge| edge.target)));
    }
}

/// The edges into each block, as the source block and the edge's index there, in that order.
#[derive(Clone, Default)]
pub struct Predecessors {
    /// Where each block's edges end.
    ends: Vec<u32>,
    edges: Vec<(BlockId, u32)>,
}

impl Predecessors {
    pub fn compute(&mut self, function: &Function) {
        self.ends.clear();
        self.ends.resize(function.blocks.len(), 0);
        for block in &function.blocks {
            block.edges.iter().for_each(|edge| self.ends[edge.target as usize] += 1);
        }
        let mut start = 0;
        for end in &mut self.ends {
            start += std::mem::replace(end, start);
        }
        self.edges.resize(start as usize, (0, 0));
        for (source, block) in (0..).zip(&function.blocks) {
            for (index, edge) in (0..).zip(&block.edges) {
                let end = &mut self.ends[edge.target as usize];
                self.edges[*end as usize] = (source, index);
                *end += 1;
            }
        }
    }

    #[inline]
    pub fn of(&self, block: BlockId) -> &[(BlockId, u32)] {
        let start = block.checked_sub(1).map_or(0, |previous| self.ends[previous as usize]);
        &self.edges[start as usize..self.ends[block as usize] as usize]
    }
}

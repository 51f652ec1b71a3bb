//! A function's control-flow graph: the order within and among blocks, phis, and that definitions dominate uses.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_flow::{Dominators, Graph};
use shadewright_spirv::{Capability, Id, Op};

use super::blocks::Blocks;
use super::constructs::Constructs;
use crate::context::Context;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::index::{Function, Marks, NOWHERE, Role};

/// Buffers that one function after another reuses.
#[derive(Default)]
pub struct Flow {
    graph: Graph,
    targets: Vec<u32>,
    dominators: Dominators,
    constructs: Constructs,
    parents: Vec<Parent>,
}

/// A block as a parent of the phi being checked. Holding the phi spares clearing the table for the next one.
#[derive(Clone, Copy, Default)]
struct Parent {
    /// The offset of the last phi whose block this one branches to.
    phi: usize,
    /// Whether that phi has named it yet.
    is_named: bool,
}

impl Flow {
    pub fn check(&mut self, context: &Context, function: &Function) -> Result {
        let blocks = Blocks { context, function };
        if blocks.len() == 0 {
            return Ok(());
        }
        self.build_graph(blocks)?;
        self.dominators.compute(&self.graph, 0);
        self.parents.clear();
        self.parents.resize(blocks.len() as usize, Parent::default());
        let undominated = self.check_instructions(blocks)?;
        for node in 0..blocks.len() {
            if let Some(dominator) = self.dominators.parent(node) {
                ensure!(
                    blocks.at_label(dominator),
                    dominator < node,
                    "%{} comes before %{}, which dominates it",
                    blocks.label(node),
                    blocks.label(dominator)
                );
            }
        }
        if context.has(Capability::Shader) && blocks.len() > 1 {
            self.constructs.check(blocks, &self.graph)?;
        }
        if let Some((index, id, user)) = undominated {
            fail!(context.record(index), "%{id} is defined in a block that does not dominate %{user}");
        }
        Ok(())
    }

    fn build_graph(&mut self, blocks: Blocks) -> Result {
        let Blocks { context, function } = blocks;
        self.graph.clear();
        self.constructs.named.clear();
        for node in 0..blocks.len() {
            let local = |label| match blocks.node(label) {
                Some(node) => Ok(node),
                None => fail!(context.at_def(function.id), "%{label} is not a block of %{}", function.id),
            };
            self.targets.clear();
            for label in blocks.targets(node) {
                ensure!(
                    context.at_def(function.id),
                    label != blocks.label(0),
                    "%{label} is the first block, so nothing may branch to it"
                );
                self.targets.push(local(label)?);
            }
            self.graph.push(self.targets.iter().copied());
            let mut named = [None; 2];
            for (slot, &label) in named.iter_mut().zip(blocks.merge_targets(node)) {
                *slot = Some(local(label)?);
            }
            self.constructs.named.push(named);
        }
        Ok(())
    }

    /// Returns the first use that its definition does not dominate. A broken structure explains that better, if there is one.
    fn check_instructions(&mut self, blocks: Blocks) -> Result<Option<(usize, Id, Id)>> {
        let (context, mut node, mut undominated) = (blocks.context, NOWHERE, None);
        let (mut in_prologue, mut merge) = (false, None::<Cursor>);
        for index in blocks.function.records.clone() {
            let record = context.records[index];
            let shapes_blocks = matches!(
                record.op,
                Op::Label | Op::Phi | Op::Variable | Op::UntypedVariableKHR | Op::SelectionMerge | Op::LoopMerge
            );
            if !in_prologue && !shapes_blocks && merge.is_none() && !record.marks.contains(Marks::DISTANT) {
                continue;
            }
            let at = context.record(index);
            if let Some(merge) = merge.take() {
                let branch = if merge.op() == Op::LoopMerge { Op::Branch } else { Op::Switch };
                ensure!(
                    merge,
                    at.op() == branch || at.op() == Op::BranchConditional,
                    "a {branch} or an OpBranchConditional must follow at once"
                );
            }
            match at.op() {
                Op::Label => (node, in_prologue) = (node.wrapping_add(1), true),
                Op::Phi => {
                    ensure!(at, in_prologue && node > 0, "phis must open a block other than the first");
                    self.check_phi(&at, blocks, node)?;
                    continue;
                }
                Op::Variable | Op::UntypedVariableKHR => {
                    ensure!(at, in_prologue && node == 0, "variables must open the function's first block")
                }
                Op::SelectionMerge | Op::LoopMerge => merge = Some(at),
                Op::Line | Op::NoLine => {}
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR if in_prologue => in_prologue = is_transparent(&at, node),
                _ => in_prologue = false,
            }
            if !record.marks.contains(Marks::DISTANT) {
                continue;
            }
            for &id in &*context.ids_used_by(at.instruction) {
                if !self.is_available(&at, blocks, id, node)? {
                    undominated.get_or_insert((index, id, blocks.label(node)));
                }
            }
        }
        Ok(undominated)
    }

    /// Whether the definition of `id` dominates block `node`, or need not.
    #[inline]
    fn is_available(&self, at: &Cursor, blocks: Blocks, id: Id, node: u32) -> Result<bool> {
        let def = at.defs.get(id);
        if def.op == Op::FunctionParameter {
            let start = at.records[blocks.function.records.start].offset;
            ensure!(
                at,
                def.offset > start && (def.offset as usize) < at.offset,
                "%{id} is a parameter of another function than %{}",
                blocks.function.id
            );
        }
        if def.block == NOWHERE || def.role == Role::Other || node == NOWHERE {
            return Ok(true);
        }
        let home = blocks.node(id);
        Ok(home == Some(node)
            || !self.dominators.reaches(node)
            || home.is_some_and(|home| self.dominators.dominates(home, node)))
    }

    fn check_phi(&mut self, at: &Cursor, blocks: Blocks, node: u32) -> Result {
        let mut count = 0;
        for &parent in self.dominators.predecessors().successors(node) {
            let earlier =
                std::mem::replace(&mut self.parents[parent as usize], Parent { phi: at.offset, is_named: false });
            count += usize::from(earlier.phi != at.offset);
        }
        let pairs = at.instruction.words_from(3).chunks(2);
        ensure!(at, pairs.len() == count, "the block has {count} predecessors, but {} are named", pairs.len());
        for pair in pairs {
            let (value, label) = (pair[0], pair[1]);
            let Some(parent) = blocks.node(label).filter(|&parent| self.parents[parent as usize].phi == at.offset)
            else {
                fail!(at, "%{label} does not branch to this block")
            };
            ensure!(
                at,
                !std::mem::replace(&mut self.parents[parent as usize].is_named, true),
                "%{label} is named twice"
            );
            ensure!(
                at,
                self.is_available(at, blocks, value, parent)?,
                "%{value} is defined in a block that does not dominate %{label}"
            );
        }
        Ok(())
    }
}

/// Whether an extended instruction may stand among the variables or phis that open block `node`.
fn is_transparent(at: &Cursor, node: u32) -> bool {
    use shadewright_spirv::ExtInstSet::{DebugInfo, OpenClDebugInfo, ShaderDebugInfo};
    match at.decoder.set(at.word(3)) {
        Some(DebugInfo | OpenClDebugInfo) => true,
        Some(ShaderDebugInfo) => node == 0,
        _ => false,
    }
}

/// Under maximal reconvergence, paths may meet only where the structure says so.
pub fn check_reconvergence(context: &Context, function: &Function) -> Result {
    let blocks = Blocks { context, function };
    let mut joins = FxHashSet::default();
    for node in 0..blocks.len() {
        let it = blocks.terminator(node);
        ensure!(
            context.at(it),
            it.op() != Op::BranchConditional || it.word(2) != it.word(3),
            "under MaximallyReconvergesKHR, the two labels must differ"
        );
        joins.extend(blocks.merge_targets(node).iter().copied());
        joins.extend((blocks.merge_targets(node).len() == 2).then(|| blocks.label(node)));
        joins.extend(blocks.targets(node).filter(|_| it.op() == Op::Switch));
    }
    let mut predecessors = FxHashMap::default();
    for node in 0..blocks.len() {
        for label in blocks.targets(node).filter(|label| !joins.contains(label)) {
            ensure!(
                context.at_def(label),
                *predecessors.entry(label).or_insert(node) == node,
                "under MaximallyReconvergesKHR, %{label} can have only one predecessor"
            );
        }
    }
    Ok(())
}

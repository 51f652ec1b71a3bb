//! Structured control flow (section 2.11), in time linear in the size of the graph.
//!
//! With merge and continue edges added, a header is the immediate dominator of its merge block and its continue
//! target. So one walk down the dominator tree gives each block its innermost construct, and each branch is then
//! judged by that construct alone: no construct's set of blocks is ever built.

use rustc_hash::FxHashMap;
use shadewright_flow::{Dominators, Graph};
use shadewright_spirv::Op;

use super::blocks::Blocks;
use crate::fault::Result;
use crate::index::NOWHERE;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Function,
    Selection,
    Switch,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
struct Construct {
    kind: Kind,
    header: u32,
    /// The blocks that a branch may leave for: the merge block, the merge block of the innermost switch within
    /// the innermost loop, that loop's merge block, and its continue target (for a continue construct, its header).
    exits: [u32; 4],
    depth: u32,
}

#[derive(Clone, Copy)]
struct Place {
    /// Indexes of constructs: the one around the block, and the one around its terminator, which it may head.
    outer: u32,
    inner: u32,
    /// The first block of the innermost case around it.
    case: u32,
    /// The header that names it as its merge block.
    merged_by: u32,
    back_edge_block: u32,
    is_case: bool,
    is_seen: bool,
}

const UNPLACED: Place = Place {
    outer: 0,
    inner: 0,
    case: NOWHERE,
    merged_by: NOWHERE,
    back_edge_block: NOWHERE,
    is_case: false,
    is_seen: false,
};

#[derive(Default)]
pub struct Constructs {
    /// The merge block and the continue target that each block names.
    pub named: Vec<[Option<u32>; 2]>,
    graph: Graph,
    dominators: Dominators,
    post_dominators: Dominators,
    order: Vec<u32>,
    constructs: Vec<Construct>,
    places: Vec<Place>,
    /// From the first block of a case to that of the case that it falls into, and back.
    falls_to: FxHashMap<u32, u32>,
    falls_from: FxHashMap<u32, u32>,
}

impl Constructs {
    pub fn check(&mut self, blocks: Blocks, branches: &Graph) -> Result {
        self.graph.clear();
        self.places.clear();
        self.places.resize(blocks.len() as usize, UNPLACED);
        for node in 0..blocks.len() {
            let targets = self.named[node as usize];
            self.graph.push(targets.into_iter().flatten().chain(branches.successors(node).iter().copied()));
            if let Some(merge) = targets[0] {
                let earlier = std::mem::replace(&mut self.places[merge as usize].merged_by, node);
                ensure!(
                    blocks.at_label(merge),
                    earlier == NOWHERE,
                    "%{} is the merge block of two headers",
                    blocks.label(merge)
                );
            }
        }
        self.dominators.compute(&self.graph, 0);
        self.order.clear();
        self.order.extend(self.dominators.walk().reverse_postorder());
        self.find_back_edges(blocks, branches)?;
        self.check_headers(blocks)?;
        self.place_blocks(blocks, branches)?;
        self.falls_to.clear();
        self.falls_from.clear();
        for index in 0..self.order.len() {
            let node = self.order[index];
            branches.successors(node).iter().try_for_each(|&target| self.check_branch(blocks, node, target))?;
        }
        for index in 0..self.order.len() {
            self.check_selection(blocks, branches, self.order[index])?;
        }
        Ok(())
    }

    fn find_back_edges(&mut self, blocks: Blocks, branches: &Graph) -> Result {
        for &node in &self.order {
            for &header in
                branches.successors(node).iter().filter(|&&target| self.dominators.walk().is_back_edge(node, target))
            {
                let (from, to) = (blocks.label(node), blocks.label(header));
                ensure!(
                    blocks.at_label(node),
                    self.named[header as usize][1].is_some(),
                    "%{from} branches back to %{to}, which is not a loop header"
                );
                let earlier = std::mem::replace(&mut self.places[header as usize].back_edge_block, node);
                ensure!(
                    blocks.at_label(header),
                    earlier == NOWHERE || earlier == node,
                    "the loop %{to} has more than one back edge"
                );
            }
        }
        Ok(())
    }

    fn check_headers(&mut self, blocks: Blocks) -> Result {
        let mut has_post_dominators = false;
        for &node in &self.order {
            let [Some(merge), target] = self.named[node as usize] else { continue };
            let (at, header, back) =
                (|| blocks.at_label(node), blocks.label(node), self.places[node as usize].back_edge_block);
            ensure!(at(), target.is_none() || back != NOWHERE, "the loop %{header} has no back edge");
            ensure!(
                at(),
                self.dominators.strictly_dominates(node, merge),
                "the header %{header} does not strictly dominate its merge block %{}",
                blocks.label(merge)
            );
            let Some(target) = target else { continue };
            let (first, last) = (blocks.label(target), blocks.label(back));
            ensure!(
                at(),
                self.dominators.dominates(node, target),
                "the continue target %{first} is reached from outside the loop %{header}"
            );
            ensure!(
                at(),
                self.dominators.dominates(target, back),
                "the continue target %{first} does not dominate the back-edge block %{last}"
            );
            if target != back {
                if !std::mem::replace(&mut has_post_dominators, true) {
                    self.post_dominators.compute_post(&self.graph);
                }
                ensure!(
                    at(),
                    self.post_dominators.dominates(back, target),
                    "not every path from the continue target %{first} passes the back-edge block %{last}"
                );
            }
        }
        Ok(())
    }

    fn open(&mut self, kind: Kind, header: u32, exits: [u32; 4], outer: u32) -> u32 {
        self.constructs.push(Construct { kind, header, exits, depth: self.constructs[outer as usize].depth + 1 });
        self.constructs.len() as u32 - 1
    }

    fn place_blocks(&mut self, blocks: Blocks, branches: &Graph) -> Result {
        self.constructs.clear();
        self.constructs.push(Construct { kind: Kind::Function, header: 0, exits: [NOWHERE; 4], depth: 0 });
        for index in 0..self.order.len() {
            let node = self.order[index];
            let (outer, case) =
                self.dominators.parent(node).map_or((0, NOWHERE), |parent| self.surroundings(node, parent));
            let around = self.constructs[outer as usize];
            let limit = blocks.context.options.limits.control_flow_depth;
            ensure!(
                blocks.at_label(node),
                around.depth <= limit,
                "control flow nests deeper than the limit of {limit}"
            );
            let [_, switch_merge, loop_merge, loop_continue] = around.exits;
            let inner = match self.named[node as usize] {
                [Some(merge), Some(target)] => self.open(Kind::Loop, node, [merge, NOWHERE, merge, target], outer),
                [Some(merge), None] if blocks.terminator(node).op() == Op::Switch => {
                    self.mark_cases(blocks, branches, node, merge)?;
                    self.open(Kind::Switch, node, [merge, merge, loop_merge, loop_continue], outer)
                }
                [Some(merge), None] => {
                    self.open(Kind::Selection, node, [merge, switch_merge, loop_merge, loop_continue], outer)
                }
                _ => outer,
            };
            let place = &mut self.places[node as usize];
            (place.outer, place.inner, place.case) = (outer, inner, case);
        }
        Ok(())
    }

    /// The construct and the case around `node`, from those of its immediate dominator.
    fn surroundings(&mut self, node: u32, parent: u32) -> (u32, u32) {
        let above = self.places[parent as usize];
        match self.named[parent as usize] {
            [Some(merge), _] if merge == node => (above.outer, above.case),
            [Some(merge), Some(target)] if target == node => {
                (self.open(Kind::Continue, node, [NOWHERE, NOWHERE, merge, parent], above.outer), above.case)
            }
            [Some(_), None] if self.constructs[above.inner as usize].kind == Kind::Switch => (above.inner, node),
            _ => (above.inner, above.case),
        }
    }

    fn mark_cases(&mut self, blocks: Blocks, branches: &Graph, header: u32, merge: u32) -> Result {
        for &case in branches.successors(header).iter().filter(|&&target| target != merge) {
            let (switch, label) = (blocks.label(header), blocks.label(case));
            ensure!(
                blocks.at_label(header),
                self.dominators.dominates(header, case),
                "the switch %{switch} does not dominate its case %{label}"
            );
            self.places[case as usize].is_case = true;
        }
        Ok(())
    }

    fn check_branch(&mut self, blocks: Blocks, node: u32, target: u32) -> Result {
        let (from, to) = (self.places[node as usize], self.places[target as usize]);
        let construct = self.constructs[from.inner as usize];
        if construct.exits.contains(&target) || to.back_edge_block == node {
            return Ok(());
        }
        let (label, destination) = (blocks.label(node), blocks.label(target));
        if to.outer != from.inner {
            let entered = self.constructs[to.outer as usize];
            let is_entry = !self.dominators.dominates(entered.header, node) || entered.depth >= construct.depth;
            ensure!(
                blocks.at_label(node),
                !is_entry,
                "%{label} branches to %{destination}, in the middle of the construct that %{} heads",
                blocks.label(entered.header)
            );
            fail!(
                blocks.at_label(node),
                "%{label} leaves the construct that %{} heads for %{destination}, which is not a structured exit",
                blocks.label(construct.header)
            );
        }
        if construct.kind == Kind::Switch && node != construct.header && from.case != to.case {
            let (at, case) = (blocks.at_label(from.case), blocks.label(from.case));
            ensure!(at, to.is_case, "the case %{case} branches to %{destination}, which is neither a case nor an exit");
            ensure!(
                at,
                *self.falls_to.entry(from.case).or_insert(target) == target,
                "the case %{case} falls into more than one case"
            );
            ensure!(
                at,
                *self.falls_from.entry(target).or_insert(from.case) == from.case,
                "more than one case falls into %{destination}"
            );
        }
        Ok(())
    }

    /// A block that chooses between two paths that are not exits must head a selection.
    fn check_selection(&mut self, blocks: Blocks, branches: &Graph, node: u32) -> Result {
        let (targets, at) = (self.named[node as usize], blocks.context.at(blocks.terminator(node)));
        let is_selection = matches!(targets, [Some(_), None]);
        let mut see = |target: u32| !std::mem::replace(&mut self.places[target as usize].is_seen, true);
        targets.into_iter().flatten().for_each(|target| _ = see(target));
        if at.op() == Op::Branch {
            return Ok(());
        }
        let unseen = branches.successors(node).iter().filter(|&&target| see(target)).count();
        ensure!(at, is_selection || unseen < 2 && at.op() != Op::Switch, "this needs an OpSelectionMerge before it");
        if at.op() == Op::Switch { self.check_case_order(blocks, branches.successors(node)) } else { Ok(()) }
    }

    /// A case that falls into another, directly or through the default, comes just before it in the list.
    fn check_case_order(&self, blocks: Blocks, targets: &[u32]) -> Result {
        let (default, cases) = (targets[0], &targets[1..]);
        let default_is_listed = cases.contains(&default);
        for (index, &case) in cases.iter().enumerate().filter(|&(index, case)| cases.get(index + 1) != Some(case)) {
            let mut next = self.falls_to.get(&case);
            if next == Some(&default) && !default_is_listed {
                next = self.falls_to.get(&default);
            }
            if let Some(&next) = next {
                ensure!(
                    blocks.at_label(case),
                    cases.get(index + 1) == Some(&next),
                    "the case %{} falls into %{}, so it must come just before it in the OpSwitch",
                    blocks.label(case),
                    blocks.label(next)
                );
            }
        }
        Ok(())
    }
}

//! The function-scope variable value analysis (section 15.2.5): the node for what each variable holds now.
//!
//! Every change goes in a journal, so a branch or a jump costs as much as was changed since the last one, however
//! many variables there are.

use rustc_hash::FxHashMap;
use shadewright_source::Arena;

use super::graph::{Graph, Node};
use crate::syntax::LocalId;

pub(super) struct Variables {
    values: Arena<LocalId, Node>,
    /// Each variable that changed, and what it held before.
    journal: Vec<(LocalId, Node)>,
    /// The last pass over the journal that met each variable.
    stamps: Arena<LocalId, u32>,
    stamp: u32,
}

/// A point in the journal.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

/// A point where paths of control meet.
#[derive(Default)]
pub(super) struct Join {
    /// The variables that differ, or may differ, between the paths.
    merged: FxHashMap<LocalId, Node>,
    last_arrival: Option<Mark>,
}

impl Variables {
    pub fn new(locals: usize) -> Self {
        Self {
            values: vec![Node::UNIFORM; locals].into(),
            journal: Vec::new(),
            stamps: vec![0; locals].into(),
            stamp: 0,
        }
    }

    pub fn start_function(&mut self) {
        self.journal.clear();
    }

    pub fn get(&self, variable: LocalId) -> Node {
        self.values[variable]
    }

    pub fn set(&mut self, variable: LocalId, value: Node) {
        let before = std::mem::replace(&mut self.values[variable], value);
        if before != value {
            self.journal.push((variable, before));
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.journal.len())
    }

    /// Starts a new set for [`Self::is_first_sight`].
    pub fn start_pass(&mut self) {
        self.stamp += 1;
    }

    pub fn is_first_sight(&mut self, variable: LocalId) -> bool {
        std::mem::replace(&mut self.stamps[variable], self.stamp) != self.stamp
    }

    /// Visits each variable that was changed since a mark, with what it held then.
    fn changes(&mut self, Mark(since): Mark, mut visit: impl FnMut(&mut Self, LocalId, Node)) {
        self.start_pass();
        for at in since..self.journal.len() {
            let (variable, then) = self.journal[at];
            if self.is_first_sight(variable) {
                visit(self, variable, then);
            }
        }
    }

    pub fn restore(&mut self, mark: Mark) {
        self.changes(mark, Self::set);
    }

    /// Control goes from here to the join.
    pub fn arrive(&mut self, join: &mut Join, graph: &mut Graph) {
        if let Some(last) = join.last_arrival.replace(self.mark()) {
            self.changes(last, |variables, variable, then| {
                let now = variables.get(variable);
                if now != then {
                    let merged = join.merged.entry(variable).or_insert(then);
                    *merged = graph.both(*merged, now);
                }
            });
        }
    }

    /// Carries on from the join. Returns whether any path led there.
    pub fn resume(&mut self, join: Join) -> bool {
        let Some(last) = join.last_arrival else { return false };
        self.restore(last);
        let mut merged: Vec<_> = join.merged.into_iter().collect();
        merged.sort_unstable_by_key(|&(variable, _)| variable);
        merged.into_iter().for_each(|(variable, value)| self.set(variable, value));
        true
    }
}

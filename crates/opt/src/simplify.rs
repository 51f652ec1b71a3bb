//! One walk in dominator order that folds instructions, numbers values, forwards loads and folds branches.
//!
//! Nothing is undone on leaving a subtree: each remembered value carries its block and the time that it was seen, and
//! counts only while that block dominates and nothing has been written since.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;
use shadewright_ir::{BlockId, Effect, Function, Id, Ids, Incoming, Marks, Module, Table};
use shadewright_spirv::Op;

use crate::analysis::Analysis;
use crate::control::{self, fold_branch, retain_parameters};
use crate::facts::{Facts, Memory, is_plain_store, substitute};
use crate::fold::Folder;
use crate::pipeline::Context;

/// What the walk remembers, kept between functions for its memory's sake.
#[derive(Default)]
pub struct Numbering {
    /// Each value with its hash.
    values: HashTable<(Id, u32)>,
    /// By value: where it is defined. By pointer: what it points to.
    definitions: Table<Seen>,
    contents: Table<(Id, Seen)>,
    /// By variable: the time of the last write.
    writes: Table<u32>,
}

impl Numbering {
    pub fn reserve(&mut self, module: &Module) {
        self.definitions.reserve(module);
        self.contents.reserve(module);
        self.writes.reserve(module);
    }
}

/// Where and when a value was computed or stored.
#[derive(Clone, Copy, Default)]
struct Seen {
    block: BlockId,
    time: u32,
}

/// The time, and when each kind of memory was last written.
#[derive(Default)]
struct Clock {
    now: u32,
    /// All memory, at the head of a loop.
    everything: u32,
    /// All but local variables.
    shared: u32,
    buffers: u32,
}

/// The walk over one function.
struct Simplifier<'a> {
    module: &'a mut Module,
    facts: &'a Facts,
    analysis: &'a Analysis,
    numbering: &'a mut Numbering,
    clock: Clock,
    block: BlockId,
    reached: Vec<bool>,
}

pub fn run(context: &mut Context, function: &mut Function) -> bool {
    context.analysis.need_dominators(function);
    let Context { module, facts, analysis, numbering, .. } = context;
    numbering.values = HashTable::with_capacity(function.size() / 2);
    numbering.definitions.clear();
    numbering.contents.clear();
    numbering.writes.clear();
    let reached = vec![false; function.blocks.len()];
    let mut walk =
        Simplifier { module, facts, analysis, numbering, clock: Clock::default(), block: BlockId::ENTRY, reached };
    walk.reached[0] = true;
    let mut folded = false;
    for &block in &analysis.order {
        // Without structure, a block may be reached only by an edge from further on.
        if walk.reached[block] || !facts.is_shader {
            walk.block = block;
            walk.parameters(function);
            walk.body(&mut function[block].body);
            folded |= walk.exit(function);
        }
    }
    if folded {
        context.analysis.arrange(function);
    }
    folded && control::tidy(context, function)
}

impl Simplifier<'_> {
    fn here(&self) -> Seen {
        Seen { block: self.block, time: self.clock.now }
    }

    fn tick(&mut self) -> u32 {
        self.clock.now += 1;
        self.clock.now
    }

    fn parameters(&mut self, function: &mut Function) {
        let (block, predecessors) = (self.block, &self.analysis.predecessors);
        let is_loop = predecessors.of(block).last().is_some_and(|&Incoming { source, .. }| source >= block);
        if is_loop {
            self.clock.everything = self.tick();
        }
        if function[block].parameters.is_empty() {
            return;
        }
        let edges: smallvec::SmallVec<[&[Id]; 4]> = (predecessors.of(block).iter())
            .filter(|&&Incoming { source, .. }| source >= block || self.reached[source] || !self.facts.is_shader)
            .filter_map(|&Incoming { source, edge: index }| {
                function[source].edges.get(index as usize).or(function[source].edges.first())
            })
            .filter_map(|edge| (edge.target == block).then_some(&edge.arguments[..]))
            .collect();
        let mut earlier: smallvec::SmallVec<[(Id, Ids); 4]> = Default::default();
        for (position, &parameter) in function[block].parameters.iter().enumerate() {
            let arguments: Ids = edges.iter().map(|arguments| self.module.resolve(arguments[position])).collect();
            let twin = || earlier.iter().rev().take(8).find(|(_, theirs)| *theirs == arguments).map(|&(twin, _)| twin);
            if let Some(value) = self.only_value(parameter, &arguments).or_else(twin) {
                substitute(self.module, parameter, value);
            } else {
                self.numbering.definitions.set(parameter, self.here());
                earlier.push((parameter, arguments));
            }
        }
        drop(edges);
        retain_parameters(function, predecessors, block, |parameter| !self.module.is_replaced(parameter));
    }

    /// The one value that a parameter can have. An undefined argument may be taken to equal a constant.
    fn only_value(&self, parameter: Id, arguments: &[Id]) -> Option<Id> {
        let mut others = arguments.iter().copied().filter(|&argument| argument != parameter);
        let first = others.clone().find(|&argument| self.module[argument].op != Op::Undef).or(others.clone().next())?;
        let is_free = self.module.is_constant(first);
        others.all(|other| other == first || is_free && self.module[other].op == Op::Undef).then_some(first)
    }

    fn body(&mut self, body: &mut Vec<Id>) {
        body.retain(|&id| {
            self.module.resolve_uses(id);
            let value = match self.module.effect(id) {
                Effect::Pure => {
                    Folder { module: self.module, facts: self.facts }.fold(id).or_else(|| self.number(id, false))
                }
                Effect::Read if self.module[id].op == Op::Load => self.load(id),
                Effect::Read if self.facts.unknown_memory != Memory::Unknown => None,
                Effect::Read | Effect::Convergent => self.number(id, true),
                Effect::Debug => None,
                Effect::Impure => return self.impure(id),
            };
            match value {
                Some(value) => substitute(self.module, id, value),
                None => self.numbering.definitions.set(id, self.here()),
            }
            value.is_none()
        });
    }

    /// An earlier instruction that gives the same result. One that is `fleeting` holds only within its block and
    /// until something is written.
    fn number(&mut self, id: Id, fleeting: bool) -> Option<Id> {
        let module = &*self.module;
        if module[id].marks.contains(Marks::DECORATED) {
            return None;
        }
        let key = |id: Id| (module[id].op, module[id].ty, module[id].marks - Marks::NON_UNIFORM, module.operands(id));
        let hash = FxBuildHasher.hash_one(key(id)) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        match self.numbering.values.entry(
            spread(hash),
            |&(other, theirs)| theirs == hash && key(other) == key(id),
            |&(_, theirs)| spread(theirs),
        ) {
            Entry::Vacant(entry) => drop(entry.insert((id, hash))),
            Entry::Occupied(mut entry) => {
                let (earlier, _) = *entry.get();
                let seen = self.numbering.definitions.get(earlier);
                let holds = match module[id].op {
                    _ if fleeting => seen.block == self.block && seen.time == self.clock.now,
                    // It must be in the block that uses it.
                    Op::SampledImage => seen.block == self.block,
                    _ => self.analysis.dominates(seen.block, self.block),
                };
                if holds {
                    return Some(earlier);
                }
                *entry.get_mut() = (id, hash);
            }
        }
        None
    }

    /// What `pointer` is known to point to.
    fn contents(&self, pointer: Id, variable: Id) -> Option<Id> {
        let (value, seen) = self.numbering.contents.get(pointer);
        let Clock { everything, shared, buffers, .. } = self.clock;
        let written = match self.facts.memory(self.module, variable) {
            Memory::Constant => 0,
            Memory::Local => everything.max(self.numbering.writes.get(variable)),
            Memory::Distinct => everything.max(shared).max(self.numbering.writes.get(variable)),
            Memory::Buffer => everything.max(shared).max(buffers),
            Memory::Unknown | Memory::Coherent | Memory::Volatile => return None,
        };
        (value.is_some() && seen.time >= written && self.analysis.dominates(seen.block, self.block)).then_some(value)
    }

    fn remember(&mut self, pointer: Id, value: Id) {
        // A rounding mode, for one, ties a conversion to the store that takes it.
        let value = if self.module[value].marks.contains(Marks::DECORATED) { Id::NONE } else { value };
        self.numbering.contents.set(pointer, (value, self.here()));
    }

    fn load(&mut self, id: Id) -> Option<Id> {
        let (module, pointer) = (&*self.module, self.module.argument(id, 0));
        // A relaxed load may have lost bits that this one needs.
        let is_as_good = |&known: &Id| {
            module[known].ty == module[id].ty
                && !module[id].marks.contains(Marks::DECORATED)
                && (module[known].op != Op::Load
                    || !(module[known].marks - module[id].marks).contains(Marks::RELAXED_PRECISION))
        };
        let known = self.contents(pointer, module.root(pointer)).filter(is_as_good);
        if known.is_none() {
            self.remember(pointer, id);
        }
        known
    }

    /// Forgets what `id` may change. False if it changes nothing.
    fn impure(&mut self, id: Id) -> bool {
        if is_plain_store(self.module, id) {
            return self.store(id);
        }
        self.clock.shared = self.tick();
        for used in self.module.uses(id).filter(|&used| self.module.storage_class(used).is_some()) {
            note_write(self.module, self.module.root(used), &mut self.numbering.writes, &mut self.clock);
        }
        self.numbering.definitions.set(id, self.here());
        true
    }

    fn store(&mut self, id: Id) -> bool {
        let (pointer, value) = (self.module.argument(id, 0), self.module.argument(id, 1));
        let variable = self.module.root(pointer);
        let memory = self.facts.memory(self.module, variable);
        if memory == Memory::Local
            && (self.module[value].op == Op::Undef || self.contents(pointer, variable) == Some(value))
        {
            return false;
        }
        let now = self.tick();
        match memory {
            Memory::Local | Memory::Distinct => self.numbering.writes.set(variable, now),
            Memory::Buffer => self.clock.buffers = now,
            _ => {
                self.clock.shared = now;
                note_write(self.module, variable, &mut self.numbering.writes, &mut self.clock);
                return true;
            }
        }
        self.remember(pointer, value);
        true
    }

    /// Folds the block's branch if it can, and notes where it leads. True if edges were removed.
    fn exit(&mut self, function: &mut Function) -> bool {
        let (module, block) = (&mut *self.module, &mut function[self.block]);
        module.resolve_uses(block.exit);
        let selector = module.argument(block.exit, 0);
        let taken = match (module[block.exit].op, module.bits(selector)) {
            _ if block.edges.len() > 1 && block.edges.iter().all(|edge| edge.target == block.edges[0].target) => {
                Some(0)
            }

            (Op::BranchConditional, Some(bits)) => Some(usize::from(bits == 0)),
            (Op::Switch, Some(bits)) => {
                Some(module.case_values(block.exit).position(|value| value == bits).map_or(0, |case| case + 1))
            }
            _ => None,
        };
        let folded = taken.is_some_and(|taken| fold_branch(function, &self.analysis.predecessors, self.block, taken));
        function[self.block].edges.iter().for_each(|edge| self.reached[edge.target] = true);
        folded
    }
}

/// Notes a write at the current time through a pointer into `variable`. A local pointer of unknown origin, such as a
/// copy, may point into any variable.
fn note_write(module: &Module, variable: Id, writes: &mut Table<u32>, clock: &mut Clock) {
    if module[variable].op == Op::Variable {
        writes.set(variable, clock.now);
    } else if module.storage_class(variable) == Some(shadewright_spirv::StorageClass::Function) {
        clock.everything = clock.now;
    }
}

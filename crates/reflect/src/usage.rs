//! Which parts of which variables each function statically uses. `ir` says which functions an entry point reaches.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_ir::{Id, Module, Reach};
use shadewright_source::limits::spirv::TYPE_NESTING;
use shadewright_spirv::Op;

use crate::Access;

/// An index in `Usage::parts`.
type PartId = u32;

/// What one more index selects of a part. The index is `None` if it is not a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    whole: PartId,
    index: Option<u32>,
}

/// A variable, or a member of one at any depth.
#[derive(Clone, Copy)]
struct Part {
    /// The variable's id in the module's words.
    variable: u32,
    step: Option<Step>,
    depth: usize,
    /// The last function that used it.
    user: Id,
}

/// The parts that are used, as a tree for each variable.
pub struct Usage {
    reach: Reach,
    parts: Vec<Part>,
    by_step: FxHashMap<Step, PartId>,
    /// For each function, its parts in order of first use.
    by_function: Vec<Vec<PartId>>,
}

impl Usage {
    /// Follows the access chains from `variables` to the instructions that use them.
    pub fn new(module: &Module, variables: impl Iterator<Item = Id>) -> Usage {
        let mut usage = Usage {
            reach: Reach::of(module),
            parts: Vec::new(),
            by_step: FxHashMap::default(),
            by_function: Vec::new(),
        };
        let mut pointers: Vec<Option<PartId>> = vec![None; module.bound()];
        for (part, id) in (0..).zip(variables) {
            usage.parts.push(Part { variable: module.number_as_read(id), step: None, depth: 0, user: Id::NONE });
            pointers[id] = Some(part);
        }
        for function in &module.functions {
            let mut used = Vec::new();
            for id in function.instructions().chain(function.unreachable.iter().copied()) {
                if let Some(chain) = module.chain(id) {
                    let step = |part, &index| usage.step(part, module.bits(index).map(|bits| bits as u32));
                    pointers[id] = pointers[chain.base].map(|base| chain.indices.iter().fold(base, step));
                } else if !module.is_non_semantic(id) {
                    let member = (module[id].op == Op::ArrayLength).then(|| module.literal(id, 1));
                    let parts = module.uses(id).filter_map(|pointer| pointers[pointer]);
                    used.extend(parts.map(|part| if member.is_some() { usage.step(part, member) } else { part }));
                }
            }
            used.extend(function.blocks.iter().flat_map(|block| block.arguments()).filter_map(|id| pointers[id]));
            used.retain(|&part| std::mem::replace(&mut usage.parts[part as usize].user, function.id) != function.id);
            usage.by_function.push(used);
        }
        usage
    }

    fn step(&mut self, whole: PartId, index: Option<u32>) -> PartId {
        let Part { variable, depth, .. } = self.parts[whole as usize];
        if depth == TYPE_NESTING.most {
            return whole;
        }
        *self.by_step.entry(Step { whole, index }).or_insert_with_key(|&step| {
            self.parts.push(Part { variable, step: Some(step), depth: depth + 1, user: Id::NONE });
            self.parts.len() as PartId - 1
        })
    }

    fn access(&self, part: PartId) -> Access {
        let step = |part: PartId| self.parts[part as usize].step;
        let steps = std::iter::successors(step(part), |last| step(last.whole));
        let mut indexes: Vec<_> = steps.map(|step| step.index).collect();
        indexes.reverse();
        Access { variable: self.parts[part as usize].variable, indexes }
    }

    /// The parts that the function `entry_point` and its callees use, each once. A caller's come before its callees'.
    pub fn reached_from(&self, entry_point: Id) -> Vec<Access> {
        let (functions, mut seen) = (self.reach.functions_from([entry_point]), FxHashSet::default());
        let parts = functions.iter().rev().flat_map(|&place| &self.by_function[place]);
        parts.filter(|&&part| seen.insert(part)).map(|&part| self.access(part)).collect()
    }
}

//! Which functions and global variables an entry point statically uses.

use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::{Op, StorageClass, Version};

use crate::{Id, Module};

/// The call graph, with the global variables that each function mentions. Functions go by their places in
/// [`Module::functions`].
///
/// As in Vulkan's "static use", a mention counts even in code that cannot run, but not in a non-semantic instruction.
pub struct Reach {
    places: FxHashMap<Id, usize>,
    mentions: Vec<Mentions>,
}

/// What one function names, each thing once, in order of first mention.
#[derive(Default)]
struct Mentions {
    functions: Vec<usize>,
    variables: Vec<Id>,
}

impl Reach {
    /// Looks through every function once.
    pub fn of(module: &Module) -> Reach {
        Reach::among(module, |id| match module[id].op {
            Op::Load | Op::AccessChain => 1,
            _ if module.only_computes(id) => 0,
            _ => usize::MAX,
        })
    }

    /// The call graph alone, which is quicker to find. What it says of variables is incomplete.
    pub fn of_calls(module: &Module) -> Reach {
        // An optimised module has one function, and nothing to call.
        if let [only] = &module.functions[..] {
            return Reach { places: FxHashMap::from_iter([(only.id, 0)]), mentions: vec![Mentions::default()] };
        }
        Reach::among(module, |id| match module[id].op {
            Op::FunctionCall => 1,
            // Only the instructions of extensions, and of OpenCL's queues, take functions in other ways.
            op if op.0 >= Op::EnqueueMarker.0 => usize::MAX,
            _ => 0,
        })
    }

    /// `count` says how many of an instruction's uses are looked at.
    #[inline]
    fn among(module: &Module, count: impl Fn(Id) -> usize) -> Reach {
        let places: FxHashMap<Id, usize> = module.functions.iter().map(|function| function.id).zip(0..).collect();
        let mut last_user = vec![Id::NONE; module.bound()];
        let mentions = module.functions.iter().map(|function| {
            let mut mentions = Mentions::default();
            let mut note = |used: Id| {
                let used = module.resolve(used);
                if !matches!(module[used].op, Op::Function | Op::Variable | Op::UntypedVariableKHR)
                    || std::mem::replace(&mut last_user[used], function.id) == function.id
                {
                    return;
                }
                let is_function = module[used].op == Op::Function;
                if is_function || module.is_global_variable(used) {
                    mentions.functions.extend(places.get(&used).filter(|_| is_function));
                    mentions.variables.extend((!is_function).then_some(used));
                }
            };
            for id in function.instructions().chain(function.unreachable.iter().copied()) {
                let (op, count) = (module[id].op, count(id));
                if count > 0 && !(op == Op::ExtInst && module.is_non_semantic(id)) {
                    for used in module.uses(id).take(count) {
                        note(used);
                    }
                }
            }
            function.blocks.iter().flat_map(|block| block.arguments()).for_each(note);
            mentions
        });
        Reach { mentions: mentions.collect(), places }
    }

    /// The place of the function that the `OpFunction` `id` starts.
    pub fn place(&self, id: Id) -> Option<usize> {
        self.places.get(&id).copied()
    }

    /// The global variables that some function mentions, some of them more than once.
    pub fn mentioned_variables(&self) -> impl Iterator<Item = Id> {
        self.mentions.iter().flat_map(|mentions| &mentions.variables).copied()
    }

    /// The functions that the `OpFunction`s `starts` reach, themselves included, each after its callees.
    pub fn functions_from(&self, starts: impl IntoIterator<Item = Id>) -> Vec<usize> {
        let (mut order, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), Vec::new());
        for start in starts.into_iter().filter_map(|id| self.place(id)) {
            stack.extend(seen.insert(start).then(|| (start, self.mentions[start].functions.iter())));
            while let Some((caller, callees)) = stack.last_mut() {
                match callees.find(|&&callee| seen.insert(callee)) {
                    Some(&callee) => stack.push((callee, self.mentions[callee].functions.iter())),
                    None => {
                        order.push(*caller);
                        stack.pop();
                    }
                }
            }
        }
        order
    }

    /// The global variables that the `OpFunction` `start` reaches.
    pub fn variables_from(&self, start: Id) -> FxHashSet<Id> {
        self.functions_from([start]).iter().flat_map(|&place| &self.mentions[place].variables).copied().collect()
    }

    /// For each of the module's entry points, the global variables that it reaches, in order of id.
    ///
    /// Entry points may share a large call tree, so 64 of them go down it together, each as a bit of a mask.
    pub fn variables_by_entry_point(&self, module: &Module) -> Vec<Vec<Id>> {
        let (mut result, mut masks) = (Vec::new(), vec![0u64; self.mentions.len()]);
        for batch in module.entry_points.chunks(u64::BITS as usize) {
            let order = self.functions_from(batch.iter().map(|entry_point| entry_point.function));
            for (bit, entry_point) in batch.iter().enumerate() {
                self.place(entry_point.function).into_iter().for_each(|place| masks[place] |= 1 << bit);
            }
            // Callers come first, so one round is enough unless there is recursion.
            let mut has_changed = true;
            while std::mem::take(&mut has_changed) {
                for &caller in order.iter().rev() {
                    for &callee in &self.mentions[caller].functions {
                        has_changed |= masks[caller] & !masks[callee] != 0;
                        masks[callee] |= masks[caller];
                    }
                }
            }
            let mut users = std::collections::BTreeMap::<Id, u64>::new();
            for place in order {
                let mask = std::mem::take(&mut masks[place]);
                self.mentions[place].variables.iter().for_each(|&id| *users.entry(id).or_default() |= mask);
            }
            let reached_by = |bit| users.iter().filter(|&(_, mask)| mask >> bit & 1 == 1).map(|(&id, _)| id).collect();
            result.extend((0..batch.len()).map(reached_by));
        }
        result
    }
}

impl Module {
    /// Whether an entry point that uses the global `variable` must list it: an input or an output, and from SPIR-V
    /// 1.4 on, any.
    pub fn must_be_listed(&self, variable: Id) -> bool {
        self.version >= Version::V1_4
            || matches!(self.storage_class(variable), Some(StorageClass::Input | StorageClass::Output))
    }

    /// Makes each entry point list, once each, the variables that it listed and those that it now must.
    pub fn complete_interfaces(&mut self) {
        let reached = Reach::of(self).variables_by_entry_point(self);
        for (index, reached) in reached.into_iter().enumerate() {
            let listed = self.entry_points[index].interface.iter().map(|&id| self.resolve(id));
            let (needed, mut seen) = (reached.into_iter().filter(|&id| self.must_be_listed(id)), FxHashSet::default());
            self.entry_points[index].interface = listed.chain(needed).filter(|&id| seen.insert(id)).collect();
        }
    }
}

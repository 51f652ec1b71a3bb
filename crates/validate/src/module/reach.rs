//! What each entry point statically uses.

use rustc_hash::FxHashMap;
use shadewright_flow::Graph;
use shadewright_spirv::Id;

use crate::context::Context;
use crate::fault::Result;
use crate::index::{EntryPoint, Function};

/// What some functions use.
#[derive(Default)]
pub struct Uses<'c> {
    /// Those of the functions that ask something of an entry point: a stage, or an execution mode.
    pub demanding: Vec<&'c Function>,
    /// Module-scope variables, each with the offset of a use.
    pub globals: Vec<(Id, u32)>,
}

impl<'c> Uses<'c> {
    fn of(context: &'c Context, functions: &[&'c Function], below: &Uses<'c>) -> Self {
        let is_demanding =
            |it: &&Function| !it.restrictions.borrow().is_empty() || !it.mode_dependent.borrow().is_empty();
        let mut globals: Vec<_> = functions.iter().flat_map(|function| &function.globals).copied().collect();
        // A variable that only initializes another is used with it.
        let initializers = globals.iter().map(|&(id, offset)| (context.def(id).word(4), offset));
        let initializers: Vec<_> = initializers.filter(|&(id, _)| context.is_variable(id)).collect();
        globals.extend(initializers.iter().chain(&below.globals));
        globals.sort_unstable();
        globals.dedup_by_key(|&mut (id, _)| id);
        let demanding = functions.iter().copied().filter(is_demanding).chain(below.demanding.iter().copied());
        Uses { demanding: demanding.collect(), globals }
    }
}

/// Finds what one entry point after another uses.
///
/// Many entry points may share a large call tree. So each walks only the functions that have no other caller, and what
/// lies below the shared ones that it meets there is kept for the next.
pub struct Reach<'c> {
    /// What the last entry point uses.
    pub uses: Uses<'c>,
    calls: &'c Graph,
    root: Id,
    caller_counts: Vec<u32>,
    below_shared: FxHashMap<Vec<u32>, Uses<'c>>,
}

impl<'c> Reach<'c> {
    pub fn new(context: &Context, calls: &'c Graph) -> Self {
        let mut caller_counts = vec![0; context.functions.len()];
        calls.edges().for_each(|(_, callee)| caller_counts[callee as usize] += 1);
        Reach { uses: Uses::default(), calls, root: 0, caller_counts, below_shared: FxHashMap::default() }
    }

    pub fn compute(&mut self, context: &'c Context, entry: &EntryPoint) -> Result {
        if std::mem::replace(&mut self.root, entry.function) == entry.function {
            return Ok(());
        }
        // No function of its own is part of a cycle, since the way into one has two callers.
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        let mut stack = Vec::from_iter(context.function_index(entry.function));
        while let Some(node) = stack.pop() {
            own.push(&context.functions[node as usize]);
            for &callee in self.calls.successors(node) {
                if self.caller_counts[callee as usize] == 1 { &mut stack } else { &mut shared }.push(callee);
            }
        }
        shared.sort_unstable();
        shared.dedup();
        if !self.below_shared.contains_key(&shared) {
            let below = Uses::of(context, &self.walk(context, &shared)?, &Uses::default());
            self.below_shared.insert(shared.clone(), below);
        }
        self.uses = Uses::of(context, &own, &self.below_shared[&shared]);
        Ok(())
    }

    /// Every function that the last entry point reaches.
    pub fn functions<'a>(&self, context: &'a Context) -> Result<Vec<&'a Function>> {
        self.walk(context, context.function_index(self.root).as_slice())
    }

    fn walk<'a>(&self, context: &'a Context, starts: &[u32]) -> Result<Vec<&'a Function>> {
        // A function goes on the stack twice: to be entered, and to be left.
        let mut stack: Vec<_> = starts.iter().map(|&start| (start, false)).collect();
        let (mut functions, mut is_finished) = (Vec::new(), FxHashMap::default());
        while let Some((node, is_leaving)) = stack.pop() {
            match is_finished.insert(node, true) {
                Some(false) if !is_leaving => {
                    vulkan!(
                        context.at_def(self.root),
                        "None-04634",
                        false,
                        "%{} calls itself, directly or not",
                        context.functions[node as usize].id
                    );
                }
                Some(_) => {}
                None => {
                    is_finished.insert(node, false);
                    functions.push(&context.functions[node as usize]);
                    stack.push((node, true));
                    stack.extend(self.calls.successors(node).iter().map(|&callee| (callee, false)));
                }
            }
        }
        Ok(functions)
    }
}

//! How often each value is used, counted when a pass asks.

use crate::{Function, Id, Module, Table};

/// The uses of each id within one function. Edits made after [`UseCounts::count`] are not seen.
#[derive(Clone, Default)]
pub struct UseCounts(Table<u32>);

impl UseCounts {
    /// Forgets the last function, and counts the operands and edge arguments of this one.
    pub fn count(&mut self, module: &Module, function: &Function) {
        self.count_among(module, function, |_| true);
    }

    /// As [`UseCounts::count`], but quicker, and right only for pointers.
    pub fn count_pointers(&mut self, module: &Module, function: &Function) {
        self.count_among(module, function, |id| !module.only_computes(id));
    }

    #[inline]
    fn count_among(&mut self, module: &Module, function: &Function, is_counted: impl Fn(Id) -> bool) {
        self.0.clear();
        self.0.reserve(module);
        let mut note = |used: Id| *self.0.entry(module.resolve(used)) += 1;
        for id in function.instructions().filter(|&id| is_counted(id)) {
            for used in module.uses(id) {
                note(used);
            }
        }
        function.blocks.iter().flat_map(|block| block.arguments()).for_each(note);
    }

    /// How often `id` is used.
    #[inline]
    pub fn of(&self, id: Id) -> u32 {
        self.0.get(id)
    }
}

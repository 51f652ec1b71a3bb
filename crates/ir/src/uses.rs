//! How often each value is used, counted when a pass asks.

use crate::{Function, Id, Module, Table};

/// The uses of each id within one function. Edits made after [`UseCounts::count`] are not seen.
#[derive(Clone, Default)]
pub struct UseCounts(Table<u32>);

impl UseCounts {
    /// Forgets the last function, and counts the operands and edge arguments of this one.
    pub fn count(&mut self, module: &Module, function: &Function) {
        self.0.clear();
        for used in function.uses(module).map(|used| module.resolve(used)) {
            self.0.set(used, self.0.get(used) + 1);
        }
    }

    /// How often `id` is used.
    #[inline]
    pub fn of(&self, id: Id) -> u32 {
        self.0.get(id)
    }
}

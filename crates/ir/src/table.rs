//! A side table for passes that visit one function of many.

use crate::{Id, Module};

/// How many entries a table grows by beyond the one that is needed.
const SPARE: usize = 256;

/// Maps every id to a value, at first the default. It grows as needed, and clearing it takes constant time.
#[derive(Clone, Default)]
pub struct Table<T> {
    /// Each value, with the generation that wrote it.
    entries: Vec<(u32, T)>,
    generation: u32,
}

impl<T: Copy + Default> Table<T> {
    /// Maps every id to the default again.
    #[inline]
    pub fn clear(&mut self) {
        self.generation += 1;
    }

    /// The value for `id`.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.entries.get(id.index()) {
            Some(&(generation, value)) if generation == self.generation => value,
            _ => T::default(),
        }
    }

    /// Changes the value for `id`.
    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        if id.index() >= self.entries.len() {
            self.grow(id);
        }
        self.entries[id] = (self.generation, value);
    }

    /// The value for `id`, to be changed.
    #[inline]
    pub fn entry(&mut self, id: Id) -> &mut T {
        if id.index() >= self.entries.len() {
            self.grow(id);
        }
        let entry = &mut self.entries[id];
        if entry.0 != self.generation {
            *entry = (self.generation, T::default());
        }
        &mut entry.1
    }

    /// Makes room at once for the ids that `module` has or has room for, so that the table is not moved as it fills.
    pub fn reserve(&mut self, module: &Module) {
        self.entries.reserve((module.insts.capacity() + SPARE).saturating_sub(self.entries.len()));
    }

    #[cold]
    fn grow(&mut self, id: Id) {
        self.entries.resize(id.index() + SPARE, (0, T::default()));
    }
}

impl Table<Id> {
    /// The id that `id` maps to, or else `id`.
    #[inline]
    pub fn map(&self, id: Id) -> Id {
        self.get(id).present().unwrap_or(id)
    }
}

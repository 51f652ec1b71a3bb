//! A side table for passes that visit one function of many.

use crate::{Id, Module};

/// How many entries a table grows by beyond the one that is needed.
const SPARE: usize = 256;

/// After more writes than one for this many entries, it is quicker to clear all entries than to go through the writes.
const ENTRIES_FOR_A_WRITE: usize = 32;

/// Maps every id to a value, at first the default. It grows as needed, and clearing it costs no more than filling it did.
#[derive(Clone, Default)]
pub struct Table<T> {
    entries: Vec<T>,
    /// How many writes there have been since it was cleared, and the ids of as many of them as `written` has room for.
    writes: usize,
    written: Vec<Id>,
}

impl<T: Copy + Default> Table<T> {
    /// Maps every id to the default again.
    pub fn clear(&mut self) {
        match self.written.get(..std::mem::take(&mut self.writes)) {
            Some(written) => written.iter().for_each(|&id| self.entries[id] = T::default()),
            None => {
                self.entries.fill(T::default());
                self.written.resize(self.entries.len() / ENTRIES_FOR_A_WRITE, Id::NONE);
            }
        }
    }

    /// The value for `id`.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        self.entries.get(id.index()).copied().unwrap_or_default()
    }

    /// Changes the value for `id`.
    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        *self.entry(id) = value;
    }

    /// The value for `id`, to be changed.
    #[inline]
    pub fn entry(&mut self, id: Id) -> &mut T {
        if id.index() >= self.entries.len() {
            self.grow(id);
        }
        if let Some(slot) = self.written.get_mut(self.writes) {
            *slot = id;
        }
        self.writes += 1;
        &mut self.entries[id]
    }

    /// Makes room at once for the ids that `module` has or has room for, so that the table is not moved as it fills.
    pub fn reserve(&mut self, module: &Module) {
        self.entries.reserve((module.insts.capacity() + SPARE).saturating_sub(self.entries.len()));
    }

    #[cold]
    fn grow(&mut self, id: Id) {
        self.entries.resize(id.index() + SPARE, T::default());
    }
}

impl Table<Id> {
    /// The id that `id` maps to, or else `id`.
    #[inline]
    pub fn map(&self, id: Id) -> Id {
        self.get(id).present().unwrap_or(id)
    }
}

//! A side table for passes that visit one function of many.

use crate::Id;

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

    #[cold]
    fn grow(&mut self, id: Id) {
        self.entries.resize(id.index() + 256, (0, T::default()));
    }
}

impl Table<Id> {
    /// The id that `id` maps to, or else `id`.
    #[inline]
    pub fn map(&self, id: Id) -> Id {
        self.get(id).present().unwrap_or(id)
    }
}

//! A table indexed by the ids of a module that may lie about them.

use rustc_hash::FxHashMap;

use crate::{Id, Module};

/// Maps every id to a value, at first the default.
///
/// The dense part is no larger than the module, whatever bound its header claims; ids beyond it spill to a hash map.
#[derive(Clone, Default)]
pub struct IdMap<T> {
    dense: Vec<T>,
    sparse: FxHashMap<Id, T>,
}

impl<T: Copy + Default> IdMap<T> {
    /// A map that is fastest for the ids that a module can really have.
    pub fn for_module(module: &Module) -> Self {
        Self::with_dense_ids((module.bound() as usize).min(module.words().len()))
    }

    /// A map that is fastest for ids below `count`.
    pub fn with_dense_ids(count: usize) -> Self {
        Self { dense: vec![T::default(); count], sparse: FxHashMap::default() }
    }

    /// As [`IdMap::with_dense_ids`], where far fewer are likely: memory is touched only as ids reach it.
    pub fn growing_to(count: usize) -> Self {
        Self { dense: Vec::with_capacity(count), sparse: FxHashMap::default() }
    }

    /// The value for `id`, or the default if it has been given none.
    #[inline]
    pub fn get(&self, id: Id) -> T {
        match self.dense.get(id as usize) {
            Some(value) => *value,
            None => self.get_sparse(id),
        }
    }

    /// The same, to change.
    #[inline]
    pub fn get_mut(&mut self, id: Id) -> &mut T {
        if (id as usize) < self.dense.len() { &mut self.dense[id as usize] } else { self.sparse_entry(id) }
    }

    /// Gives `id` a value.
    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        *self.get_mut(id) = value;
    }

    #[cold]
    fn get_sparse(&self, id: Id) -> T {
        self.sparse.get(&id).copied().unwrap_or_default()
    }

    #[cold]
    fn sparse_entry(&mut self, id: Id) -> &mut T {
        const STEP: usize = 256;
        let (index, room) = (id as usize, self.dense.capacity());
        if index >= room {
            return self.sparse.entry(id).or_default();
        }
        self.dense.resize((index + STEP).min(room), T::default());
        &mut self.dense[index]
    }
}

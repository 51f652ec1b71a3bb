//! Typed indices into the vectors of a [`Tree`](super::Tree).

use std::marker::PhantomData;
use std::ops::Range;

/// The index of a `T` in a [`Tree`](super::Tree).
pub struct Id<T>(std::num::NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    pub(crate) fn new(index: usize) -> Self {
        Self(std::num::NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    /// The position among the nodes of its kind.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Consecutive `T`s of a [`Tree`](super::Tree).
pub struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub(crate) const EMPTY: Self = Self::new(0, 0);

    pub(crate) const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, of: PhantomData }
    }

    /// The positions of the items among the nodes of their kind.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The items' ids.
    pub fn ids(self) -> impl ExactSizeIterator<Item = Id<T>> {
        self.range().map(Id::new)
    }

    /// The number of items.
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// Whether there are no items.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

// Deriving these would ask the same of `T`.
macro_rules! plain_index {
    ($index:ident, $this:ident => $key:expr) => {
        impl<T> Copy for $index<T> {}
        impl<T> Clone for $index<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Eq for $index<T> {}
        impl<T> PartialEq for $index<T> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$this: &Self| $key;
                key(self) == key(other)
            }
        }
        impl<T> std::hash::Hash for $index<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                let $this = self;
                $key.hash(state);
            }
        }
        impl<T> std::fmt::Debug for $index<T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                let $this = self;
                write!(f, "#{:?}", $key)
            }
        }
    };
}
plain_index!(Id, id => id.0.get() - 1);
plain_index!(List, list => list.range());

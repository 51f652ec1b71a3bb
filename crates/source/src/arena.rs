//! Typed indices and the flat stores that they point into.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A typed index; see [`define_id!`](crate::define_id).
pub trait Idx: Copy {
    /// The id of the item at `index`, counting from 0.
    fn from_index(index: usize) -> Self;
    /// The item's place, counting from 0.
    fn index(self) -> usize;
}

/// Declares a typed index. It counts from one, so that an `Option` of it is four bytes too.
#[macro_export]
macro_rules! define_id {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident;) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(::std::num::NonZeroU32);

        impl $name {
            /// The id of the item at `index`, for items whose place in their arena is fixed.
            #[inline]
            pub const fn at(index: usize) -> Self {
                Self(::std::num::NonZeroU32::new((index as u32).wrapping_add(1)).expect("the limits keep an index in 32 bits"))
            }
        }

        impl $crate::Idx for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self::at(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    };
}

/// A vector indexed by a typed index. The limits on input keep its length within 32 bits.
#[derive(Clone, Debug)]
pub struct Arena<I, T> {
    items: Vec<T>,
    index: PhantomData<fn(I)>,
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Arena<I, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, index: PhantomData }
    }
}

impl<I: Idx, T> Arena<I, T> {
    /// An empty arena with room for this many items.
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    /// Adds an item, and returns its id.
    #[inline]
    pub fn push(&mut self, item: T) -> I {
        let id = self.next_id();
        self.items.push(item);
        id
    }

    /// The id that the next item will get.
    #[inline]
    pub fn next_id(&self) -> I {
        I::from_index(self.items.len())
    }

    /// Adds items one after another, and returns them as a list.
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let first = self.next_id();
        self.items.extend(items);
        self.since(first)
    }

    /// The items from `first` to the last that there is now.
    #[inline]
    pub fn since(&self, first: I) -> List<T> {
        List { start: first.index() as u32, len: (self.items.len() - first.index()) as u32, item: PhantomData }
    }

    /// The item, unless the arena is too short, as a side table may be.
    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.items.get(id.index())
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The id of each item that there is now. It does not borrow the arena.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::from_index)
    }

    /// Each item with its id.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.items.iter().enumerate().map(|(index, item)| (I::from_index(index), item))
    }

    /// Makes room for this many more items.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// The items, in the order of their ids.
    pub fn values(&self) -> &[T] {
        &self.items
    }

    /// The same, to change.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    /// The slot of `id` in a side table, which grows with default values to reach it.
    #[inline]
    pub fn slot(&mut self, id: I) -> &mut T
    where
        T: Default,
    {
        if id.index() >= self.items.len() {
            self.items.resize_with(id.index() + 1, T::default);
        }
        &mut self.items[id.index()]
    }
}

impl<I: Idx, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Idx, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

/// A run of items in a [`Pool`] or an [`Arena`]: what a node holds in place of a `Vec`.
#[derive(Debug)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<fn(T)>,
}

impl<T> List<T> {
    /// A list of nothing, which is valid in every pool.
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there is no item.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The places of its items in their store.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

/// An item that is always kept in an arena with one kind of id, so that a [`List`] of them can give their ids.
pub trait Identified {
    /// That kind.
    type Id: Idx;
}

impl<T: Identified> List<T> {
    /// The ids of its items.
    #[inline]
    pub fn ids(self) -> impl DoubleEndedIterator<Item = T::Id> + ExactSizeIterator {
        self.range().map(T::Id::from_index)
    }
}

impl<T> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.range() == other.range()
    }
}

impl<T> Eq for List<T> {}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// The storage of many [`List`]s.
#[derive(Clone, Debug)]
pub struct Pool<T>(Vec<T>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Pool<T> {
    /// An empty pool with room for this many items in all.
    pub fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// Stores the items as one list.
    #[inline]
    pub fn add(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.0.len();
        self.0.extend(items);
        List { start: start as u32, len: (self.0.len() - start) as u32, item: PhantomData }
    }

    /// A list of one item.
    #[inline(always)]
    pub fn one(&mut self, item: T) -> List<T> {
        self.0.push(item);
        List { start: self.0.len() as u32 - 1, len: 1, item: PhantomData }
    }

    /// Makes room for this many more items.
    pub fn reserve(&mut self, additional: usize) {
        self.0.reserve(additional);
    }

    /// The number of items in all lists.
    pub fn total(&self) -> usize {
        self.0.len()
    }
}

impl<T> Index<List<T>> for Pool<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.start as usize..][..list.len as usize]
    }
}

impl<T> IndexMut<List<T>> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, list: List<T>) -> &mut [T] {
        &mut self.0[list.start as usize..][..list.len as usize]
    }
}

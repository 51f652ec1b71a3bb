//! The three kinds of index. Each has a `NONE`, so that lists and instructions stay plain words.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use smallvec::SmallVec;

/// An instruction of a [`Module`](crate::Module), and so the value that it computes, if it computes one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct Id(pub(crate) u32);

/// A type of a [`Module`](crate::Module). It converts to the [`Id`] of the instruction that declares it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct TypeId(pub(crate) u32);

/// A block of a [`Function`](crate::Function). Once that is arranged, ids compare as the blocks' places in it do.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub(crate) u32);

/// A short list of ids.
pub type Ids = SmallVec<[Id; 4]>;

macro_rules! index {
    ($name:ident, $none:expr, $prefix:literal) => {
        impl $name {
            /// Stands for one that is missing.
            pub const NONE: $name = $name($none);

            /// The one at this place in its arena.
            #[inline]
            pub const fn from_index(index: usize) -> $name {
                $name(index as u32)
            }

            /// Its place in its arena. A `Vec` that runs parallel to the arena can also be indexed by the id itself.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// Whether it is `NONE`.
            #[inline]
            pub const fn is_none(self) -> bool {
                self.0 == $none
            }

            /// Whether it is not `NONE`.
            #[inline]
            pub const fn is_some(self) -> bool {
                self.0 != $none
            }

            /// Itself, unless it is `NONE`.
            #[inline]
            pub fn present(self) -> Option<$name> {
                self.is_some().then_some(self)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                if self.is_none() { out.write_str("none") } else { write!(out, "{}{}", $prefix, self.0) }
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;

            #[inline]
            fn index(&self, id: $name) -> &T {
                &self[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self[id.index()]
            }
        }
    };
}

index!(Id, 0, "%");
index!(TypeId, 0, "type %");
index!(BlockId, u32::MAX, "block ");

impl Id {
    /// The type that this instruction declares, for a caller that knows it to declare one.
    #[inline]
    pub const fn as_type(self) -> TypeId {
        TypeId(self.0)
    }
}

impl From<TypeId> for Id {
    #[inline]
    fn from(ty: TypeId) -> Id {
        Id(ty.0)
    }
}

impl BlockId {
    /// The block where a function starts. No edge leads to it.
    pub const ENTRY: BlockId = BlockId(0);

    /// The block `count` places further on.
    #[inline]
    pub const fn plus(self, count: usize) -> BlockId {
        BlockId(self.0 + count as u32)
    }

    /// The blocks from this one up to `end`, which is not among them.
    #[inline]
    pub fn until(self, end: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + Clone + use<> {
        (self.0..end.0).map(BlockId)
    }
}

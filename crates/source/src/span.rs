//! Ranges of source text.

/// A range of bytes in the one address space that [`Sources`](crate::Sources) gives to all its files.
///
/// The first file starts at 0, so a front end that reads one file can use plain offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The position of the first byte.
    pub start: u32,
    /// The position after the last byte.
    pub end: u32,
}

impl Span {
    /// From `start` up to `end`, which is not included.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// From the start of `self` to the end of `last`; just `self` if `last` lies before it, as a macro's text can.
    #[inline]
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, self.end.max(last.end))
    }

    /// The same positions, for indexing the text of a first file.
    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

//! Ranges of source text.

/// A range of bytes in the one address space that [`Sources`](crate::Sources) gives to all its files.
///
/// The first file starts at 0, so a front end that reads one file can use plain offsets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// From the start of `self` to the end of `last`; just `self` if `last` lies before it, as a macro's text can.
    #[inline]
    pub fn to(self, last: Span) -> Self {
        Self::new(self.start, self.end.max(last.end))
    }

    #[inline]
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

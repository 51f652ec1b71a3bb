//! Sizes, alignments and strides in explicit memory layouts.
//!
//! Sizes saturate, so a caller checks only the final one against its limit.

/// A way to lay out a buffer, by the name that GLSL has for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rules {
    /// Arrays and structures are aligned to 16 bytes.
    Std140,
    /// Also WGSL's layout.
    Std430,
    /// Everything is aligned as its components are.
    Scalar,
}

/// The bytes that a type takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// In bytes, with any padding at the end that the next member cannot use.
    pub size: u64,
    /// What its offset must be a multiple of.
    pub alignment: u32,
}

/// The first multiple of `alignment` at or after `offset`.
pub fn align(offset: u64, alignment: u32) -> u64 {
    offset.checked_next_multiple_of(alignment.max(1).into()).unwrap_or(u64::MAX)
}

impl Rules {
    /// A scalar, or a vector of `count` components of `bytes` each.
    pub fn vector(self, bytes: u32, count: u32) -> Extent {
        let alignment = if self == Self::Scalar { bytes } else { bytes * count.min(4).next_power_of_two() };
        Extent { size: u64::from(bytes) * u64::from(count), alignment }
    }

    /// The distance between an array's elements, or a matrix's columns.
    pub fn stride(self, element: Extent) -> u64 {
        align(element.size, self.aggregate_alignment(element.alignment))
    }

    /// An array; a matrix is an array of its columns, or of its rows if it is row-major.
    pub fn array(self, element: Extent, count: u64) -> Extent {
        let all_but_last = self.stride(element).saturating_mul(count.saturating_sub(1));
        // In the scalar layout, the next member may use the last element's padding.
        let last = if self == Self::Scalar { element.size } else { self.stride(element) };
        Extent { size: all_but_last.saturating_add(last), alignment: self.aggregate_alignment(element.alignment) }
    }

    fn aggregate_alignment(self, alignment: u32) -> u32 {
        if self == Self::Std140 { alignment.max(16) } else { alignment }
    }
}

/// Lays out a structure's members in order.
#[derive(Clone, Copy, Debug)]
pub struct StructLayout {
    rules: Rules,
    /// The end of the last member. Set it to place the next member explicitly.
    pub end: u64,
    alignment: u32,
}

impl StructLayout {
    /// A structure with no members yet.
    pub fn new(rules: Rules) -> Self {
        Self { rules, end: 0, alignment: rules.aggregate_alignment(1) }
    }

    /// Adds a member, and returns its offset.
    pub fn push(&mut self, member: Extent) -> u64 {
        let offset = align(self.end, member.alignment);
        self.end = offset.saturating_add(member.size);
        self.alignment = self.alignment.max(member.alignment);
        offset
    }

    /// The extent of the whole structure.
    pub fn finish(self) -> Extent {
        let size = if self.rules == Rules::Scalar { self.end } else { align(self.end, self.alignment) };
        Extent { size, alignment: self.alignment }
    }
}

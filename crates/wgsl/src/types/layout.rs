//! What follows from a type's definition: what it holds, and its size and alignment (section 14.4).

use shadewright_source::{Name, Span};

use super::{Count, Kind, StructMember, Type, Types};
use crate::module::Io;

bitflags::bitflags! {
    /// What a type is, or holds at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Contents: u16 {
        const BOOL = 1;
        const ABSTRACT = 1 << 1;
        const F16 = 1 << 2;
        const ATOMIC = 1 << 3;
        const WIDE_ATOMIC = 1 << 4;
        const ARRAY = 1 << 5;
        const RUNTIME_SIZE = 1 << 6;
        const OVERRIDE_SIZE = 1 << 7;
        const HANDLE = 1 << 8;
        const POINTER = 1 << 9;
        const BUFFER = 1 << 10;
        const SUBGROUP_MATRIX = 1 << 11;
        /// Bytes that belong to no scalar.
        const PADDING = 1 << 12;
        /// A layout that Vulkan's extended alignment (`std140`) does not allow in a uniform buffer.
        const TIGHT_LAYOUT = 1 << 13;
        const NOTHING = 1 << 14;

        const NOT_PLAIN = Self::HANDLE.bits() | Self::POINTER.bits() | Self::BUFFER.bits() | Self::NOTHING.bits();
        const NOT_CREATION_FIXED = Self::RUNTIME_SIZE.bits() | Self::OVERRIDE_SIZE.bits();
        const NOT_CONSTRUCTIBLE = Self::NOT_PLAIN.bits() | Self::NOT_CREATION_FIXED.bits() | Self::ATOMIC.bits();
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    pub contents: Contents,
    pub depth: u16,
    pub align: u32,
    /// An array whose length is not fixed counts as one element.
    pub size: u64,
    /// How many scalars a constant of the type has.
    pub scalars: u32,
}

impl Facts {
    pub fn stride(self) -> u64 {
        self.size.next_multiple_of(self.align.into())
    }

    pub(super) fn of_basic(ty: Type) -> Self {
        let (width, mut contents) = match ty.scalar() {
            Type::F16 => (2, Contents::F16),
            Type::BOOL => (4, Contents::BOOL),
            Type::ABSTRACT_INT | Type::ABSTRACT_FLOAT => (4, Contents::ABSTRACT),
            _ => (4, Contents::empty()),
        };
        let align = width * ty.rows().next_power_of_two();
        let size = if ty.is_matrix() { align * ty.columns() } else { width * ty.rows() };
        contents.set(Contents::PADDING, ty.is_matrix() && ty.rows() == 3);
        contents.set(Contents::TIGHT_LAYOUT, ty.is_matrix() && align < 16);
        let depth = u16::from(ty.rows() > 1) + u16::from(ty.columns() > 1);
        Self { contents, depth, align, size: size.into(), scalars: ty.rows() * ty.columns() }
    }

    pub(super) fn opaque(contents: Contents) -> Self {
        Self { contents, align: 4, size: 4, ..Self::default() }
    }
}

/// Lays out a structure, member by member.
#[derive(Default)]
pub(crate) struct StructLayout {
    members: Vec<StructMember>,
    facts: Facts,
    /// Where extended alignment lets the next member start.
    extended_end: u64,
}

impl StructLayout {
    /// `facts` are those of `ty`, with the size and alignment that attributes give.
    pub fn push(&mut self, types: &Types, name: Option<Name>, span: Span, ty: Type, facts: Facts, io: Io) {
        let whole = &mut self.facts;
        let offset = whole.size.next_multiple_of(facts.align.into());
        let natural_size = types.facts(ty).size;
        let extended = if matches!(types.kind(ty), Kind::Array(..) | Kind::Struct(_)) { 16 } else { 1 };
        whole.contents |= facts.contents;
        if offset != whole.size || facts.size != natural_size {
            whole.contents |= Contents::PADDING;
        }
        if offset < self.extended_end || !offset.is_multiple_of(extended) {
            whole.contents |= Contents::TIGHT_LAYOUT;
        }
        self.extended_end = (offset + natural_size).next_multiple_of(extended);
        self.members.push(StructMember { name, span, ty, offset: offset as u32, first_scalar: whole.scalars, io });
        whole.size = offset + facts.size;
        whole.align = whole.align.max(facts.align);
        whole.depth = whole.depth.max(facts.depth + 1);
        whole.scalars = whole.scalars.saturating_add(facts.scalars);
    }

    pub(super) fn finish(self) -> (Vec<StructMember>, Facts) {
        let Self { members, mut facts, .. } = self;
        // Every member may have had an error.
        facts.align = facts.align.max(1);
        facts
            .contents
            .set(Contents::PADDING, facts.contents.contains(Contents::PADDING) || facts.stride() != facts.size);
        facts.size = facts.stride();
        (members, facts)
    }
}

impl Types {
    pub(super) fn facts_of(&self, kind: Kind) -> Facts {
        let sized = |count| match count {
            Count::Fixed(length) => (length, Contents::empty()),
            Count::Override(_) => (1, Contents::OVERRIDE_SIZE),
            Count::Runtime => (1, Contents::RUNTIME_SIZE),
        };
        match kind {
            Kind::Atomic(inner) if inner.is_vector() => {
                Facts { contents: Contents::ATOMIC | Contents::WIDE_ATOMIC, ..Facts::of_basic(inner) }
            }
            Kind::Atomic(_) => Facts::opaque(Contents::ATOMIC),
            Kind::Array(element, count) => {
                let (element, (length, sizing)) = (self.facts(element), sized(count));
                let mut contents = element.contents | sizing | Contents::ARRAY;
                contents
                    .set(Contents::PADDING, contents.contains(Contents::PADDING) || element.stride() != element.size);
                contents.set(
                    Contents::TIGHT_LAYOUT,
                    contents.contains(Contents::TIGHT_LAYOUT) || element.stride() % 16 != 0,
                );
                let (size, scalars) =
                    (element.stride().saturating_mul(length.into()), element.scalars.saturating_mul(length));
                Facts { contents, depth: element.depth + 1, align: element.align, size, scalars }
            }
            Kind::Buffer(count) => {
                let (bytes, sizing) = sized(count);
                Facts { size: bytes.into(), ..Facts::opaque(Contents::BUFFER | sizing) }
            }
            Kind::Pointer(..) => Facts::opaque(Contents::POINTER),
            Kind::SubgroupMatrix(_) => Facts::opaque(Contents::SUBGROUP_MATRIX),
            Kind::Sampler { .. } | Kind::Texture(_) | Kind::BindingArray(..) => Facts::opaque(Contents::HANDLE),
            Kind::Basic | Kind::Void | Kind::Error | Kind::Struct(_) => unreachable!("these are not interned by kind"),
        }
    }
}

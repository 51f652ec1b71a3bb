//! Types. All but the basic ones are interned in [`Types`].

mod basic;
mod display;
mod texture;

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_source::{Arena, Name, Span, define_id};

use self::basic::FIRST_INTERNED;
pub(crate) use self::basic::{Type, family};
pub(crate) use self::texture::{Dimension, Texture, TextureKind};
use crate::module::Io;
use crate::syntax::{ExprId, GlobalId};
use crate::words::{Access, Majorness, Space};

define_id! {
    pub(crate) struct StructId;
}

/// The number of elements of an array, or of bytes of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Count {
    Fixed(u32),
    /// An override-expression. All those that are just the name of one `override` share the first such expression.
    Override(ExprId),
    Runtime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum MatrixUse {
    Left,
    Right,
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SubgroupMatrix {
    pub usage: MatrixUse,
    pub component: Scalar,
    pub columns: u32,
    pub rows: u32,
}

impl SubgroupMatrix {
    /// The type of the values that fill or scale it.
    pub fn shader_scalar(self) -> Type {
        match self.component {
            Scalar::F16 => Type::F16,
            Scalar::F32 => Type::F32,
            Scalar::I8 | Scalar::I32 => Type::I32,
            _ => Type::U32,
        }
    }

    /// How many rows or columns it takes in memory, and how many array elements each one covers.
    pub fn lines(self, majorness: Majorness, element_bytes: u64) -> (u64, u64) {
        let (major, minor) =
            if majorness == Majorness::Row { (self.rows, self.columns) } else { (self.columns, self.rows) };
        (major.into(), (u64::from(minor) * u64::from(self.component.width() / 8)).div_ceil(element_bytes))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// A scalar, a vector or a matrix.
    Basic,
    Void,
    Error,
    Atomic(Type),
    Array(Type, Count),
    Struct(StructId),
    Pointer(Space, Type, Access),
    Sampler {
        comparison: bool,
    },
    Texture(Texture),
    BindingArray(Type, u32),
    Buffer(Count),
    SubgroupMatrix(SubgroupMatrix),
}

bitflags::bitflags! {
    /// What a type is, or holds at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Holds: u16 {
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

/// What follows from a type's definition (section 14.4 for the layout).
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    pub holds: Holds,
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

    fn of_basic(ty: Type) -> Self {
        let (width, mut holds) = match ty.scalar() {
            Type::F16 => (2, Holds::F16),
            Type::BOOL => (4, Holds::BOOL),
            Type::ABSTRACT_INT | Type::ABSTRACT_FLOAT => (4, Holds::ABSTRACT),
            _ => (4, Holds::empty()),
        };
        let align = width * ty.rows().next_power_of_two();
        let size = if ty.is_matrix() { align * ty.columns() } else { width * ty.rows() };
        holds.set(Holds::PADDING, ty.is_matrix() && ty.rows() == 3);
        holds.set(Holds::TIGHT_LAYOUT, ty.is_matrix() && align < 16);
        let depth = u16::from(ty.rows() > 1) + u16::from(ty.columns() > 1);
        Self { holds, depth, align, size: size.into(), scalars: ty.rows() * ty.columns() }
    }

    fn opaque(holds: Holds) -> Self {
        Self { holds, align: 4, size: 4, ..Self::default() }
    }
}

/// Where a structure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Declared(GlobalId),
    Frexp(Type),
    Modf(Type),
    CompareExchange(Type),
}

impl Origin {
    /// The members of a predeclared result structure.
    pub fn member_names(self) -> &'static [&'static str] {
        match self {
            Self::Declared(_) => &[],
            Self::Frexp(_) => &["fract", "exp"],
            Self::Modf(_) => &["fract", "whole"],
            Self::CompareExchange(_) => &["old_value", "exchanged"],
        }
    }
}

pub(crate) struct Struct {
    pub origin: Origin,
    pub members: Vec<StructMember>,
}

#[derive(Clone, Copy)]
pub(crate) struct StructMember {
    /// `None` in a predeclared structure.
    pub name: Option<Name>,
    pub span: Span,
    pub ty: Type,
    pub offset: u32,
    /// How many scalars of a constant come before it.
    pub first_scalar: u32,
    pub io: Io,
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
        whole.holds |= facts.holds;
        if offset != whole.size || facts.size != natural_size {
            whole.holds |= Holds::PADDING;
        }
        if offset < self.extended_end || !offset.is_multiple_of(extended) {
            whole.holds |= Holds::TIGHT_LAYOUT;
        }
        self.extended_end = (offset + natural_size).next_multiple_of(extended);
        self.members.push(StructMember { name, span, ty, offset: offset as u32, first_scalar: whole.scalars, io });
        whole.size = offset + facts.size;
        whole.align = whole.align.max(facts.align);
        whole.depth = whole.depth.max(facts.depth + 1);
        whole.scalars = whole.scalars.saturating_add(facts.scalars);
    }
}

pub(crate) struct Types {
    interned: Vec<(Kind, Facts)>,
    by_kind: FxHashMap<Kind, Type>,
    results: FxHashMap<Origin, Type>,
    pub structs: Arena<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Self {
        let mut interned = Vec::with_capacity(16);
        interned.extend([Kind::Void, Kind::Error].map(|kind| (kind, Facts::opaque(Holds::NOTHING))));
        Self { interned, by_kind: FxHashMap::default(), results: FxHashMap::default(), structs: Arena::default() }
    }
}

impl Types {
    /// One more than the largest [`Type::index`].
    pub fn bound(&self) -> usize {
        FIRST_INTERNED as usize + self.interned.len()
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> Kind {
        if ty.is_basic() { Kind::Basic } else { self.interned[(ty.0 - FIRST_INTERNED) as usize].0 }
    }

    #[inline]
    pub fn facts(&self, ty: Type) -> Facts {
        if ty.is_basic() { Facts::of_basic(ty) } else { self.interned[(ty.0 - FIRST_INTERNED) as usize].1 }
    }

    #[inline]
    pub fn holds(&self, ty: Type, any_of: Holds) -> bool {
        self.facts(ty).holds.intersects(any_of)
    }

    #[inline]
    pub fn is_abstract(&self, ty: Type) -> bool {
        if ty.is_basic() { ty.is_in(family::ABSTRACT) } else { self.holds(ty, Holds::ABSTRACT) }
    }

    #[inline]
    pub fn is_constructible(&self, ty: Type) -> bool {
        ty.is_basic() || !self.holds(ty, Holds::NOT_CONSTRUCTIBLE)
    }

    /// The members of a structure; none for another type.
    pub fn members(&self, ty: Type) -> &[StructMember] {
        if let Kind::Struct(id) = self.kind(ty) { &self.structs[id].members } else { &[] }
    }

    /// What indexing a value of this type gives, and how many there are.
    #[inline]
    pub fn elements(&self, ty: Type) -> Option<(Type, Count)> {
        match self.kind(ty) {
            Kind::Basic if ty.is_matrix() => Some((ty.column(), Count::Fixed(ty.columns()))),
            Kind::Basic if ty.is_vector() => Some((ty.scalar(), Count::Fixed(ty.rows()))),
            Kind::Array(element, count) => Some((element, count)),
            Kind::BindingArray(element, count) => Some((element, Count::Fixed(count))),
            _ => None,
        }
    }

    /// The offset and stride of the runtime-sized array that the type is or ends with.
    pub fn runtime_array(&self, ty: Type) -> Option<(u32, u32)> {
        let (offset, last) = self.members(ty).last().map_or((0, ty), |member| (member.offset, member.ty));
        match self.kind(last) {
            Kind::Array(element, Count::Runtime) => Some((offset, self.facts(element).stride() as u32)),
            _ => None,
        }
    }

    /// `MinTypeSize` of section 17.14.
    pub fn least_size(&self, ty: Type) -> u64 {
        self.runtime_array(ty).map_or(self.facts(ty).size, |(offset, stride)| u64::from(offset) + u64::from(stride))
    }

    pub fn intern(&mut self, kind: Kind) -> Type {
        if let Some(&ty) = self.by_kind.get(&kind) {
            return ty;
        }
        let ty = self.add(kind, self.facts_of(kind));
        self.by_kind.insert(kind, ty);
        ty
    }

    fn add(&mut self, kind: Kind, facts: Facts) -> Type {
        self.interned.push((kind, facts));
        Type(self.bound() as u32 - 1)
    }

    fn facts_of(&self, kind: Kind) -> Facts {
        let sized = |count| match count {
            Count::Fixed(length) => (length, Holds::empty()),
            Count::Override(_) => (1, Holds::OVERRIDE_SIZE),
            Count::Runtime => (1, Holds::RUNTIME_SIZE),
        };
        match kind {
            Kind::Atomic(inner) if inner.is_vector() => {
                Facts { holds: Holds::ATOMIC | Holds::WIDE_ATOMIC, ..Facts::of_basic(inner) }
            }
            Kind::Atomic(_) => Facts::opaque(Holds::ATOMIC),
            Kind::Array(element, count) => {
                let (element, (length, sizing)) = (self.facts(element), sized(count));
                let mut holds = element.holds | sizing | Holds::ARRAY;
                holds.set(Holds::PADDING, holds.contains(Holds::PADDING) || element.stride() != element.size);
                holds.set(Holds::TIGHT_LAYOUT, holds.contains(Holds::TIGHT_LAYOUT) || element.stride() % 16 != 0);
                let (size, scalars) =
                    (element.stride().saturating_mul(length.into()), element.scalars.saturating_mul(length));
                Facts { holds, depth: element.depth + 1, align: element.align, size, scalars }
            }
            Kind::Buffer(count) => {
                Facts { size: sized(count).0.into(), ..Facts::opaque(Holds::BUFFER | sized(count).1) }
            }
            Kind::Pointer(..) => Facts::opaque(Holds::POINTER),
            Kind::SubgroupMatrix(_) => Facts::opaque(Holds::SUBGROUP_MATRIX),
            Kind::Sampler { .. } | Kind::Texture(_) | Kind::BindingArray(..) => Facts::opaque(Holds::HANDLE),
            Kind::Basic | Kind::Void | Kind::Error | Kind::Struct(_) => unreachable!("these are not interned by kind"),
        }
    }

    pub fn add_struct(&mut self, origin: Origin, layout: StructLayout) -> Type {
        let StructLayout { members, mut facts, .. } = layout;
        // Every member may have had an error.
        facts.align = facts.align.max(1);
        facts.holds.set(Holds::PADDING, facts.holds.contains(Holds::PADDING) || facts.stride() != facts.size);
        facts.size = facts.stride();
        let id = self.structs.push(Struct { origin, members });
        self.add(Kind::Struct(id), facts)
    }

    /// The predeclared structure that a built-in function returns.
    pub fn result_struct(&mut self, origin: Origin) -> Type {
        if let Some(&ty) = self.results.get(&origin) {
            return ty;
        }
        let members = match origin {
            Origin::Frexp(ty) => {
                [ty, ty.with_scalar(if self.is_abstract(ty) { Type::ABSTRACT_INT } else { Type::I32 })]
            }
            Origin::Modf(ty) => [ty, ty],
            Origin::CompareExchange(ty) => [ty, Type::BOOL],
            Origin::Declared(_) => unreachable!("a declared structure has members of its own"),
        };
        let mut layout = StructLayout::default();
        for ty in members {
            layout.push(self, None, Span::default(), ty, self.facts(ty), Io::default());
        }
        let ty = self.add_struct(origin, layout);
        self.results.insert(origin, ty);
        ty
    }

    /// The scalar that decides how a type converts automatically.
    fn leaf(&self, mut ty: Type) -> Option<Type> {
        loop {
            ty = match self.kind(ty) {
                Kind::Basic => return Some(ty.scalar()),
                Kind::Array(element, _) => element,
                Kind::Struct(id) => self.structs[id].members[0].ty,
                _ => return None,
            }
        }
    }

    /// An abstract type with another [`Self::leaf`].
    fn with_leaf(&mut self, ty: Type, leaf: Type) -> Type {
        match self.kind(ty) {
            Kind::Array(element, count) => {
                let element = self.with_leaf(element, leaf);
                self.intern(Kind::Array(element, count))
            }
            Kind::Struct(id) => match self.structs[id].origin {
                Origin::Frexp(of) => self.result_struct(Origin::Frexp(of.with_scalar(leaf))),
                Origin::Modf(of) => self.result_struct(Origin::Modf(of.with_scalar(leaf))),
                _ => ty,
            },
            _ => ty.with_scalar(leaf),
        }
    }

    /// Whether the conversion rank from one type to the other is finite (section 6.1.2).
    #[inline]
    pub fn converts(&mut self, from: Type, to: Type) -> bool {
        if from.is_basic() {
            return to.is_in(from.conversions()) && from.with_scalar(to) == to;
        }
        from == to || self.composite_converts(from, to)
    }

    fn composite_converts(&mut self, from: Type, to: Type) -> bool {
        if let (Kind::Pointer(space, from, access), Kind::Pointer(to_space, to, to_access)) =
            (self.kind(from), self.kind(to))
        {
            let fits = match (self.kind(from), self.kind(to)) {
                (Kind::Buffer(_), Kind::Buffer(Count::Runtime)) => true,
                (Kind::Buffer(Count::Fixed(size)), Kind::Buffer(Count::Fixed(wanted))) => wanted <= size,
                _ => false,
            };
            return fits && (space, access) == (to_space, to_access);
        }
        match (self.is_abstract(from), self.leaf(from), self.leaf(to)) {
            (true, Some(leaf), Some(wanted)) => wanted.is_in(leaf.conversions()) && self.with_leaf(from, wanted) == to,
            _ => false,
        }
    }

    /// The one of two types that both convert to.
    pub fn common(&mut self, a: Type, b: Type) -> Option<Type> {
        if self.converts(a, b) { Some(b) } else { self.converts(b, a).then_some(a) }
    }

    /// The concretization of section 6.2.1.
    #[inline]
    pub fn concrete(&mut self, ty: Type) -> Type {
        if !self.is_abstract(ty) {
            return ty;
        }
        self.with_leaf(ty, if self.leaf(ty) == Some(Type::ABSTRACT_INT) { Type::I32 } else { Type::F32 })
    }
}

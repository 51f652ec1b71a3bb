//! Types. All but the basic ones are interned in [`Types`].

mod basic;
mod conversion;
mod display;
mod layout;
mod texel_format;
mod texture;

use rustc_hash::FxHashMap;
use shadewright_eval::Scalar;
use shadewright_source::{Arena, Name, Span, define_id};

use self::basic::FIRST_INTERNED;
pub(crate) use self::basic::{Type, family};
pub(crate) use self::layout::{Contents, Facts, StructLayout};
pub use self::texel_format::TexelFormat;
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

struct Interned {
    kind: Kind,
    facts: Facts,
}

/// Every type of a module that is not basic.
pub(crate) struct Types {
    interned: Vec<Interned>,
    by_kind: FxHashMap<Kind, Type>,
    results: FxHashMap<Origin, Type>,
    pub structs: Arena<StructId, Struct>,
}

impl Default for Types {
    fn default() -> Self {
        let mut interned = Vec::with_capacity(16);
        interned
            .extend([Kind::Void, Kind::Error].map(|kind| Interned { kind, facts: Facts::opaque(Contents::NOTHING) }));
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
        if ty.is_basic() { Kind::Basic } else { self.interned[ty.index() - FIRST_INTERNED as usize].kind }
    }

    #[inline]
    pub fn facts(&self, ty: Type) -> Facts {
        if ty.is_basic() { Facts::of_basic(ty) } else { self.interned[ty.index() - FIRST_INTERNED as usize].facts }
    }

    #[inline]
    pub fn holds(&self, ty: Type, any_of: Contents) -> bool {
        self.facts(ty).contents.intersects(any_of)
    }

    #[inline]
    pub fn is_abstract(&self, ty: Type) -> bool {
        if ty.is_basic() { ty.is_in(family::ABSTRACT) } else { self.holds(ty, Contents::ABSTRACT) }
    }

    #[inline]
    pub fn is_constructible(&self, ty: Type) -> bool {
        ty.is_basic() || !self.holds(ty, Contents::NOT_CONSTRUCTIBLE)
    }

    /// Whether it is a pointer, a texture or a sampler: something that stands for the variable behind it.
    #[inline]
    pub fn is_view(&self, ty: Type) -> bool {
        !ty.is_basic() && self.holds(ty, Contents::POINTER | Contents::HANDLE)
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
        self.interned.push(Interned { kind, facts });
        Type(self.bound() as u32 - 1)
    }

    pub fn add_struct(&mut self, origin: Origin, layout: StructLayout) -> Type {
        let (members, facts) = layout.finish();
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
}

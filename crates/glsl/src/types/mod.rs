//! Types. A [`Type`] is small and compares by value; the parts of compound ones are kept in [`Types`].

mod image;
mod names;
mod summary;

pub use image::{Image, ImageClass, ImageShape};
pub use names::shortest;
use rustc_hash::FxHashMap;
use shadewright_eval::{Scalar, Shape};
use shadewright_source::{Arena, Name, Span, define_id};
use shadewright_spirv::BuiltIn;
use smallvec::SmallVec;
pub use summary::Contents;
use summary::Summary;

use crate::program::NodeId;
use crate::qualifiers::Qualifiers;

define_id! { pub struct ArrayId; }
define_id! { pub struct StructId; }
define_id! { pub struct GenericId; }
define_id! { pub struct SpirvTypeId; }

/// The type of a value or a variable. Only the tables of its own stage can say what a compound one holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of something whose error has been reported. It fits everywhere, so that the error does not echo.
    Error,
    /// The result of a function that has none.
    Void,
    /// A scalar, a vector of up to four components, or a matrix.
    Numeric(Shape),
    /// An array, sized or not.
    Array(ArrayId),
    /// A structure or a block.
    Struct(StructId),
    /// A pointer to a block with `buffer_reference`.
    Reference(StructId),
    /// The descriptor of a block with `buffer_type`.
    Descriptor(StructId),
    /// A cooperative matrix or vector, a long vector or a tensor: a type with parameters.
    Generic(GenericId),
    /// A texture, a combined sampler, a storage image or an attachment.
    Image(Image),
    /// Whether it compares depths.
    Sampler(bool),
    /// OpenGL's atomic counter.
    AtomicUint,
    /// The scene that rays are traced through.
    AccelerationStructure,
    /// The state of a ray that a shader traces step by step.
    RayQuery,
    /// A hit that is kept to be shaded later.
    HitObjectNV,
    /// The same in `GL_EXT_shader_invocation_reorder`.
    HitObjectEXT,
    /// `yuvCscStandardEXT`, which names a colour conversion.
    YuvStandard,
    /// One that `spirv_type` spells out.
    Spirv(SpirvTypeId),
    /// A string literal, which only `debugPrintfEXT` and the like can take.
    String,
    /// The name of a function, as an argument.
    Function,
}

impl Type {
    pub(crate) const BOOL: Self = Self::scalar(Scalar::Bool);
    pub(crate) const INT: Self = Self::scalar(Scalar::I32);
    pub(crate) const UINT: Self = Self::scalar(Scalar::U32);
    pub(crate) const FLOAT: Self = Self::scalar(Scalar::F32);

    pub(crate) const fn scalar(scalar: Scalar) -> Self {
        Self::Numeric(Shape::scalar(scalar))
    }

    /// A vector, or a scalar if `size` is 1.
    pub(crate) const fn vector(scalar: Scalar, size: u8) -> Self {
        Self::Numeric(Shape::vector(scalar, size))
    }

    pub(crate) const fn image(class: ImageClass, shape: ImageShape, texel: Scalar) -> Self {
        Self::Image(Image { class, shape, texel })
    }

    /// The scalar that this is, if it is one.
    #[inline]
    pub(crate) fn as_scalar(self) -> Option<Scalar> {
        if let Self::Numeric(Shape { scalar, rows: 1, .. }) = self { Some(scalar) } else { None }
    }

    #[inline]
    pub(crate) fn is_integer_scalar(self) -> bool {
        self.as_scalar().is_some_and(Scalar::is_integer)
    }

    #[inline]
    pub(crate) fn is_matrix(self) -> bool {
        matches!(self, Self::Numeric(shape) if shape.columns > 1)
    }

    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }
}

/// The length of an array, or a parameter of a generic type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Known(u32),
    /// A specialization constant expression, and its default value. Equal expressions have one node.
    Specialized(NodeId, u32),
    Unsized,
}

impl Length {
    /// The length if nothing is specialized; 0 if there is none.
    pub fn or_default(self) -> u32 {
        if let Self::Known(count) | Self::Specialized(_, count) = self { count } else { 0 }
    }
}

/// The kinds of [`Generic`] type. Each has its own parameters, after the type of its components.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Scope, rows, columns, use.
    Matrix,
    /// Scope, rows, columns.
    MatrixNV,
    CooperativeVector,
    /// A vector that [`Type::Numeric`] cannot hold.
    Vector,
    Tensor,
    TensorLayout,
    TensorView,
}

impl Family {
    fn has_arithmetic(self) -> bool {
        matches!(self, Self::Matrix | Self::MatrixNV | Self::CooperativeVector | Self::Vector)
    }
}

/// A type with parameters in angle brackets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Generic {
    pub family: Family,
    pub scalar: Scalar,
    pub parameters: SmallVec<[Length; 4]>,
}

/// A type that `spirv_type` spells out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpirvType {
    pub opcode: u32,
    pub operands: Vec<SpirvOperand>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpirvOperand {
    Literal(u32),
    Type(Type),
    Constant(NodeId),
}

/// The definition of a structure or a block. Two definitions are two types, however alike.
#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Option<Name>,
    pub span: Span,
    pub members: Vec<Member>,
    /// A block's qualifiers; `None` for a structure.
    pub block: Option<Qualifiers>,
}

/// A member of a structure or a block.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub built_in: Option<BuiltIn>,
    /// For an unsized array, one more than the largest constant index.
    pub implicit_length: u32,
    pub is_used: bool,
    /// Whether it is left out of the module unless it is used.
    pub is_optional: bool,
}

impl Member {
    pub fn new(name: Name, span: Span, ty: Type, qualifiers: Qualifiers) -> Self {
        Self { name, span, ty, qualifiers, built_in: None, implicit_length: 0, is_used: false, is_optional: false }
    }
}

/// The compound types of one stage. Arrays and generic types are interned, so equal ones have equal ids.
#[derive(Default)]
pub struct Types {
    arrays: Arena<ArrayId, (Type, Length, Summary)>,
    array_ids: FxHashMap<(Type, Length), ArrayId>,
    generics: Arena<GenericId, Generic>,
    generic_ids: FxHashMap<Generic, GenericId>,
    pub structs: Arena<StructId, Struct>,
    summaries: Arena<StructId, Summary>,
    member_indices: FxHashMap<(StructId, Name), u32>,
    pub spirv: Arena<SpirvTypeId, SpirvType>,
}

/// Up to this many members, searching beats hashing.
const MOST_SEARCHED: usize = 48;

impl Types {
    /// Makes room for about this many structures, and as many arrays.
    pub fn reserve(&mut self, count: usize) {
        self.arrays.reserve(count);
        self.array_ids.reserve(count);
        self.structs.reserve(count);
        self.summaries.reserve(count);
    }

    pub fn array(&mut self, element: Type, length: Length) -> Type {
        if matches!(element, Type::Error | Type::Void) {
            return element;
        }
        let inner = self.summary(element);
        let contents = match length {
            Length::Known(_) => Contents::ARRAY,
            Length::Specialized(..) => Contents::ARRAY | Contents::SPECIALIZED,
            Length::Unsized => Contents::ARRAY | Contents::UNSIZED,
        };
        let scalars = inner.scalars.saturating_mul(length.or_default().into());
        let summary = Summary { contents: inner.contents | contents, scalars, depth: inner.depth + 1 };
        Type::Array(
            *self.array_ids.entry((element, length)).or_insert_with(|| self.arrays.push((element, length, summary))),
        )
    }

    /// An array's element and length.
    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Length)> {
        if let Type::Array(id) = ty { Some((self.arrays[id].0, self.arrays[id].1)) } else { None }
    }

    pub fn is_unsized(&self, ty: Type) -> bool {
        matches!(self.as_array(ty), Some((_, Length::Unsized)))
    }

    /// An array with another length.
    pub fn resized(&mut self, array: Type, length: u32) -> Type {
        self.as_array(array).map_or(array, |(element, _)| self.array(element, Length::Known(length)))
    }

    /// `ty` without its array dimensions.
    #[inline]
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// The number of innermost elements in `ty`. An unsized dimension counts as 1.
    pub fn element_count(&self, ty: Type) -> u32 {
        self.as_array(ty)
            .map_or(1, |(element, length)| self.element_count(element).saturating_mul(length.or_default().max(1)))
    }

    /// The block that `ty` is, or is an array of.
    pub fn as_block(&self, ty: Type) -> Option<StructId> {
        if let Type::Struct(id) = self.innermost(ty) { self.structs[id].block.is_some().then_some(id) } else { None }
    }

    pub fn generic(&mut self, generic: Generic) -> Type {
        if let (Family::Vector, &[Length::Known(size @ 2..=4)]) = (generic.family, &generic.parameters[..]) {
            return Type::vector(generic.scalar, size as u8);
        }
        Type::Generic(
            *self.generic_ids.entry(generic).or_insert_with_key(|generic| self.generics.push(generic.clone())),
        )
    }

    #[inline]
    pub fn as_generic(&self, ty: Type) -> Option<&Generic> {
        if let Type::Generic(id) = ty { Some(&self.generics[id]) } else { None }
    }

    pub fn family(&self, ty: Type) -> Option<Family> {
        self.as_generic(ty).map(|generic| generic.family)
    }

    pub fn is_cooperative_matrix(&self, ty: Type) -> bool {
        matches!(self.family(ty), Some(Family::Matrix | Family::MatrixNV))
    }

    /// The number of components of any kind of vector.
    #[inline]
    pub fn vector_length(&self, ty: Type) -> Option<Length> {
        match ty {
            Type::Numeric(Shape { rows: size @ 2.., columns: 1, .. }) => Some(Length::Known(size.into())),
            _ => self
                .as_generic(ty)
                .filter(|it| matches!(it.family, Family::Vector | Family::CooperativeVector))
                .map(|it| it.parameters[0]),
        }
    }

    /// The components' type, for the types that arithmetic applies to.
    #[inline]
    pub fn scalar_of(&self, ty: Type) -> Option<Scalar> {
        match ty {
            Type::Numeric(shape) => Some(shape.scalar),
            _ => self.as_generic(ty).filter(|it| it.family.has_arithmetic()).map(|it| it.scalar),
        }
    }

    /// `ty` with other components.
    #[inline]
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        match ty {
            Type::Numeric(shape) => Type::Numeric(shape.with_scalar(scalar)),
            Type::Generic(id) => self.generic(Generic { scalar, ..self.generics[id].clone() }),
            other => other,
        }
    }

    /// What indexing gives, and how many there are.
    pub fn part(&self, ty: Type) -> Option<(Type, Length)> {
        match ty {
            Type::Numeric(Shape { scalar, rows, columns: count @ 2.. }) => {
                Some((Type::vector(scalar, rows), Length::Known(count.into())))
            }
            Type::Array(_) => self.as_array(ty),
            _ if self.is_cooperative_matrix(ty) => Some((Type::scalar(self.scalar_of(ty)?), Length::Unsized)),
            _ => Some((Type::scalar(self.scalar_of(ty)?), self.vector_length(ty)?)),
        }
    }

    pub fn add_struct(&mut self, definition: Struct) -> StructId {
        let id = self.structs.push(definition);
        self.summaries.push(Summary::default());
        self.summarize(id);
        id
    }

    /// Returns its index.
    pub fn add_member(&mut self, id: StructId, member: Member) -> u32 {
        let index = self.structs[id].members.len() as u32;
        self.summaries[id] = self.summaries[id].with_member(self.summary(member.ty));
        self.member_indices.insert((id, member.name), index);
        self.structs[id].members.push(member);
        index
    }

    /// Call this after a structure's members have changed.
    pub fn summarize(&mut self, id: StructId) {
        let members = &self.structs[id].members;
        let start = Summary { contents: Contents::STRUCT, scalars: 0, depth: 1 };
        self.summaries[id] = members.iter().map(|member| self.summary(member.ty)).fold(start, Summary::with_member);
        if members.len() > MOST_SEARCHED {
            self.member_indices.extend(members.iter().zip(0..).map(|(member, index)| ((id, member.name), index)));
        }
    }

    /// `ty` with an `int` for each opaque value. Structures are changed in place.
    pub fn without_opaque(&mut self, ty: Type) -> Type {
        match ty {
            _ if !self.contains(ty, Contents::OPAQUE) => ty,
            Type::Array(id) => {
                let (element, length, _) = self.arrays[id];
                let element = self.without_opaque(element);
                let array = self.array(element, length);
                if array == ty {
                    self.arrays[id].2.contents = (self.contents(ty) - Contents::OPAQUE) | self.contents(element);
                }
                array
            }
            Type::Struct(id) => {
                for index in 0..self.structs[id].members.len() {
                    let old = self.structs[id].members[index].ty;
                    let (new, member) = (self.without_opaque(old), &mut self.structs[id].members[index]);
                    if new != old {
                        *member = Member::new(member.name, member.span, new, Qualifiers::default());
                    }
                }
                self.summarize(id);
                ty
            }
            _ => Type::INT,
        }
    }

    pub fn find_member(&self, id: StructId, name: Name) -> Option<u32> {
        match &self.structs[id].members {
            many if many.len() > MOST_SEARCHED => self.member_indices.get(&(id, name)).copied(),
            few => few.iter().position(|member| member.name == name).map(|index| index as u32),
        }
    }
}

/// The components of a matrix that is made from a scalar or another matrix. `filling` is zero, then the diagonal's value.
pub fn resize_matrix<T: Copy>(from: Shape, to: Shape, given: &[T], filling: [T; 2]) -> impl Iterator<Item = T> {
    let positions = (0..to.columns).flat_map(move |column| (0..to.rows).map(move |row| (column, row)));
    positions.map(move |(column, row)| match column < from.columns && row < from.rows {
        true => given[usize::from(column * from.rows + row)],
        false => filling[usize::from(column == row)],
    })
}

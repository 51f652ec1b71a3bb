//! Automatic conversions of abstract types and of pointers to buffers (section 6.1.2).

use super::{Count, Kind, Origin, Type, Types};

impl Types {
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
    #[inline(always)]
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

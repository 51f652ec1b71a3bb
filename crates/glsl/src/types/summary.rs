//! What a type contains, and how large and deep it is.

use shadewright_eval::Scalar;

use super::{Family, Generic, Length, Type, Types};

bitflags::bitflags! {
    /// What a type is or contains.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u32 {
        const BOOL = 1;
        const INTEGER = 1 << 1;
        const DOUBLE = 1 << 2;
        const INT8 = 1 << 3;
        const INT16 = 1 << 4;
        const HALF = 1 << 5;
        /// Floats that can be converted and stored, but not computed with.
        const ENCODED = 1 << 6;
        /// Any 64-bit scalar.
        const WIDE = 1 << 7;
        /// Anything that has a value in memory.
        const DATA = 1 << 8;
        /// A sampler, image, counter or other handle that only a uniform can be.
        const OPAQUE = 1 << 9;
        const COUNTER = 1 << 10;
        /// A ray query or a hit object.
        const RAY_STATE = 1 << 11;
        const REFERENCE = 1 << 12;
        const COOPERATIVE = 1 << 13;
        const ARRAY = 1 << 14;
        const STRUCT = 1 << 15;
        const UNSIZED = 1 << 16;
        const SPECIALIZED = 1 << 17;
        const ERROR = 1 << 18;
        /// The types that can be stored with one extension, but need another to be computed with.
        const NARROW = Self::INT8.bits() | Self::INT16.bits() | Self::HALF.bits();
    }
}

/// What is worked out once for each compound type, so that no query walks one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    pub contents: Contents,
    pub scalars: u64,
    pub depth: u32,
}

impl Summary {
    pub fn with_member(self, member: Self) -> Self {
        Self {
            contents: self.contents | member.contents,
            scalars: self.scalars.saturating_add(member.scalars),
            depth: self.depth.max(member.depth + 1),
        }
    }
}

impl Types {
    #[inline(always)]
    pub fn contents(&self, ty: Type) -> Contents {
        self.summary(ty).contents
    }

    #[inline]
    pub fn contains(&self, ty: Type, any_of: Contents) -> bool {
        self.contents(ty).intersects(any_of)
    }

    /// The number of scalars in a constant of this type. A cooperative matrix has one, which fills it.
    #[inline(always)]
    pub fn scalars(&self, ty: Type) -> u64 {
        self.summary(ty).scalars
    }

    pub fn depth(&self, ty: Type) -> usize {
        self.summary(ty).depth as usize
    }

    #[inline(always)]
    pub(super) fn summary(&self, ty: Type) -> Summary {
        match ty {
            Type::Numeric(shape) => {
                Summary { contents: scalar_contents(shape.scalar), scalars: shape.count() as u64, depth: 0 }
            }
            Type::Array(id) => self.arrays[id].2,
            _ => self.any_summary(ty),
        }
    }

    fn any_summary(&self, ty: Type) -> Summary {
        let (contents, scalars) = match ty {
            Type::Numeric(_) | Type::Array(_) => return self.summary(ty),
            Type::Struct(id) => return self.summaries[id],
            Type::Generic(id) => generic_summary(&self.generics[id]),
            Type::Reference(_) => (Contents::DATA | Contents::REFERENCE | Contents::WIDE, 1),
            Type::Image(_) | Type::Sampler(_) | Type::AccelerationStructure | Type::Descriptor(_) => {
                (Contents::OPAQUE, 1)
            }
            Type::AtomicUint => (Contents::OPAQUE | Contents::COUNTER, 1),
            Type::RayQuery | Type::HitObjectNV | Type::HitObjectEXT => (Contents::RAY_STATE, 1),
            Type::Error => (Contents::ERROR, 1),
            Type::Void | Type::YuvStandard | Type::Spirv(_) | Type::String | Type::Function => (Contents::empty(), 1),
        };
        Summary { contents, scalars, depth: 0 }
    }
}

fn generic_summary(generic: &Generic) -> (Contents, u64) {
    let components = scalar_contents(generic.scalar);
    match (generic.family, generic.parameters.first()) {
        (Family::Matrix | Family::MatrixNV, _) => (components | Contents::COOPERATIVE, 1),
        (Family::Vector | Family::CooperativeVector, Some(&length)) => {
            let mut contents = components;
            contents.set(Contents::COOPERATIVE, generic.family == Family::CooperativeVector);
            contents.set(Contents::SPECIALIZED, !matches!(length, Length::Known(_)));
            (contents, length.or_default().into())
        }
        (Family::Tensor, _) => (Contents::OPAQUE, 1),
        _ => (Contents::empty(), 1),
    }
}

#[inline]
fn scalar_contents(scalar: Scalar) -> Contents {
    Contents::DATA
        | match scalar {
            Scalar::F32 => Contents::empty(),
            Scalar::Bool => Contents::BOOL,
            Scalar::I32 | Scalar::U32 => Contents::INTEGER,
            Scalar::I8 | Scalar::U8 => Contents::INTEGER.union(Contents::INT8),
            Scalar::I16 | Scalar::U16 => Contents::INTEGER.union(Contents::INT16),
            Scalar::I64 | Scalar::U64 => Contents::INTEGER.union(Contents::WIDE),
            Scalar::F16 => Contents::HALF,
            Scalar::F64 => Contents::DOUBLE.union(Contents::WIDE),
            _ => Contents::ENCODED,
        }
}

//! The id of a type. Scalars, vectors and matrices are spelt in its bits, so they need no table.

use shadewright_eval::{Scalar, Shape};

/// Equal types have equal ids. That of a basic type is `scalar << 4 | (columns - 1) << 2 | (rows - 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(super) u32);

/// In the order of the ids, which is also the order of preference among conversions.
const SCALARS: [Scalar; 8] =
    [Scalar::Bool, Scalar::I64, Scalar::I32, Scalar::U32, Scalar::F64, Scalar::F32, Scalar::F16, Scalar::Bool];
pub(super) const FIRST_INTERNED: u32 = 7 << 4;

impl Type {
    pub const BOOL: Self = Self(0);
    pub const ABSTRACT_INT: Self = Self(1 << 4);
    pub const I32: Self = Self(2 << 4);
    pub const U32: Self = Self(3 << 4);
    pub const ABSTRACT_FLOAT: Self = Self(4 << 4);
    pub const F32: Self = Self(5 << 4);
    pub const F16: Self = Self(6 << 4);
    /// What a call to a function without a result has.
    pub const VOID: Self = Self(FIRST_INTERNED);
    /// The type of something whose error has been reported.
    pub const ERROR: Self = Self(FIRST_INTERNED + 1);

    /// A dense index, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it is a scalar, a vector or a matrix. Methods that speak of components assume so.
    pub const fn is_basic(self) -> bool {
        self.0 < FIRST_INTERNED
    }

    pub const fn is_scalar(self) -> bool {
        self.is_basic() && self.0 & 15 == 0
    }

    pub const fn is_scalar_or_vector(self) -> bool {
        self.is_basic() && self.0 & 12 == 0
    }

    pub const fn is_vector(self) -> bool {
        self.is_scalar_or_vector() && self.0 & 3 != 0
    }

    pub const fn is_matrix(self) -> bool {
        self.is_basic() && self.0 & 12 != 0
    }

    pub const fn rows(self) -> u32 {
        (self.0 & 3) + 1
    }

    pub const fn columns(self) -> u32 {
        (self.0 >> 2 & 3) + 1
    }

    pub const fn scalar(self) -> Self {
        Self(self.0 & !15)
    }

    /// One column of a matrix.
    pub const fn column(self) -> Self {
        Self(self.0 & !12)
    }

    /// A vector of this type's scalar, or for one row the scalar itself.
    pub const fn vector(self, rows: u32) -> Self {
        self.matrix(1, rows)
    }

    pub const fn matrix(self, columns: u32, rows: u32) -> Self {
        Self(self.scalar().0 | (columns - 1) << 2 | (rows - 1))
    }

    pub const fn with_scalar(self, scalar: Self) -> Self {
        Self(scalar.scalar().0 | self.0 & 15)
    }

    /// The scalar's bit in a set of scalar types; none for a type that is not basic.
    pub const fn family_bit(self) -> u8 {
        if self.is_basic() { 1 << (self.0 >> 4) } else { 0 }
    }

    /// The most preferred member of a set of scalar types.
    pub const fn first_of(family: u8) -> Option<Self> {
        if family == 0 { None } else { Some(Self(family.trailing_zeros() << 4)) }
    }

    /// The set of scalar types that this one's scalar converts to automatically, itself included (section 6.1.2).
    pub const fn conversions(self) -> u8 {
        match self.scalar() {
            Self::ABSTRACT_INT => family::NUMBER,
            Self::ABSTRACT_FLOAT => family::FLOAT,
            _ => self.family_bit(),
        }
    }

    pub const fn is_in(self, family: u8) -> bool {
        self.family_bit() & family != 0
    }

    pub const fn is_float(self) -> bool {
        self.is_in(family::FLOAT)
    }

    pub const fn is_integer_scalar(self) -> bool {
        self.is_scalar() && self.is_in(family::INTEGER)
    }

    /// How `eval` names the scalar.
    pub const fn format(self) -> Scalar {
        SCALARS[(self.0 >> 4 & 7) as usize]
    }

    pub const fn shape(self) -> Shape {
        Shape::matrix(self.format(), self.columns() as u8, self.rows() as u8)
    }

    /// Picks by the scalar: floating-point, signed, or unsigned (and `bool`).
    pub fn pick<T: Copy>(self, [float, signed, unsigned]: [T; 3]) -> T {
        match self.scalar() {
            Self::I32 | Self::ABSTRACT_INT => signed,
            Self::U32 | Self::BOOL => unsigned,
            _ => float,
        }
    }
}

/// Sets of scalar types.
pub(crate) mod family {
    use super::Type;

    pub const BOOL: u8 = Type::BOOL.family_bit();
    pub const ABSTRACT: u8 = Type::ABSTRACT_INT.family_bit() | Type::ABSTRACT_FLOAT.family_bit();
    pub const INT32: u8 = Type::I32.family_bit() | Type::U32.family_bit();
    pub const INTEGER: u8 = INT32 | Type::ABSTRACT_INT.family_bit();
    pub const FLOAT: u8 = Type::ABSTRACT_FLOAT.family_bit() | Type::F32.family_bit() | Type::F16.family_bit();
    pub const NUMBER: u8 = INTEGER | FLOAT;
    pub const SIGNED: u8 = NUMBER & !Type::U32.family_bit();
    pub const ANY: u8 = NUMBER | BOOL;
    pub const CONCRETE_NUMBER: u8 = NUMBER & !ABSTRACT;
    pub const TEXEL: u8 = INT32 | Type::F32.family_bit();
}

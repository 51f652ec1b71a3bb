//! Sets of types, in which rules say what they allow: `INT.bits(32).vector(3)`.
//!
//! A set is a few bits, so testing a type is a few instructions, and a set prints itself for the message.

use std::fmt;

use crate::types::{Class, Type};

/// A set of scalar, vector or matrix types.
#[derive(Clone, Copy, Debug)]
pub struct TypeSet {
    class: Class,
    /// The allowed widths, or-ed together; 0 for any.
    widths: u8,
    /// The number of components; 0 for any.
    count: u8,
}

impl Type {
    #[inline]
    pub fn is(&self, allowed: TypeSet) -> bool {
        let common = self.class & allowed.class;
        common.intersects(Class::KINDS)
            && common.intersects(!Class::KINDS)
            && (allowed.widths == 0 || self.width.is_power_of_two() && self.width & u32::from(allowed.widths) != 0)
            && (allowed.count == 0 || self.has_count(allowed.count.into()))
    }
}

impl TypeSet {
    const fn scalar(kinds: Class) -> TypeSet {
        TypeSet { class: kinds.union(Class::SCALAR), widths: 0, count: 0 }
    }

    /// The same kinds of scalar in another shape.
    const fn shaped(self, shape: Class) -> TypeSet {
        TypeSet { class: self.class.intersection(Class::KINDS).union(shape), ..self }
    }

    /// The kinds and the shapes of both sets. The widths and the count stay this one's.
    pub const fn or(self, other: TypeSet) -> TypeSet {
        TypeSet { class: self.class.union(other.class), ..self }
    }

    /// Only of these widths, as in `bits(16 | 32)`.
    pub const fn bits(self, widths: u8) -> TypeSet {
        TypeSet { widths, ..self }
    }

    /// A vector of these scalars; of any length if `count` is 0.
    pub const fn vector(self, count: u8) -> TypeSet {
        TypeSet { count, ..self.shaped(Class::VECTOR) }
    }

    /// A matrix of these scalars.
    pub const fn matrix(self) -> TypeSet {
        self.shaped(Class::MATRIX)
    }

    /// These, or a vector of them.
    pub const fn or_vector(self) -> TypeSet {
        self.or(self.shaped(Class::VECTOR))
    }

    /// These, or a cooperative matrix of them.
    pub const fn or_cooperative(self) -> TypeSet {
        self.or(self.shaped(Class::COOPERATIVE))
    }
}

pub const BOOL: TypeSet = TypeSet::scalar(Class::BOOL);
pub const UINT: TypeSet = TypeSet::scalar(Class::UNSIGNED);
pub const INT: TypeSet = UINT.or(TypeSet::scalar(Class::SIGNED));
pub const FLOAT: TypeSet = TypeSet::scalar(Class::FLOAT);
/// An IEEE float, or one with another encoding.
pub const ANY_FLOAT: TypeSet = FLOAT.or(TypeSet::scalar(Class::ENCODED));
pub const NUMBER: TypeSet = INT.or(ANY_FLOAT);
pub const SCALAR: TypeSet = NUMBER.or(BOOL);
pub const I32: TypeSet = INT.bits(32);
pub const U32: TypeSet = UINT.bits(32);
pub const F32: TypeSet = FLOAT.bits(32);
/// A plural name means a scalar or a vector.
pub const BOOLS: TypeSet = BOOL.or_vector();
pub const UINTS: TypeSet = UINT.or_vector();
pub const INTS: TypeSet = INT.or_vector();
pub const FLOATS: TypeSet = FLOAT.or_vector();
pub const NUMBERS: TypeSet = NUMBER.or_vector();

/// "a scalar or vector of 32-bit integers"
impl fmt::Display for TypeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |names: &[(bool, &str)]| {
            names.iter().filter_map(|&(is_in, name)| is_in.then_some(name)).collect::<Vec<_>>().join(" or ")
        };
        let has = |class| self.class.contains(class);
        let kinds = list(&[
            (has(Class::BOOL), "boolean"),
            (has(Class::SIGNED), "integer"),
            (has(Class::UNSIGNED) && !has(Class::SIGNED), "unsigned integer"),
            (has(Class::FLOAT), if has(Class::ENCODED) { "float" } else { "IEEE float" }),
        ]);
        let shapes = list(&[
            (has(Class::SCALAR), "scalar"),
            (has(Class::VECTOR), "vector"),
            (has(Class::MATRIX), "matrix"),
            (has(Class::COOPERATIVE), "cooperative matrix"),
        ]);
        let widths = list(
            &[(8, "8-bit"), (16, "16-bit"), (32, "32-bit"), (64, "64-bit")]
                .map(|(bits, name)| (self.widths & bits != 0, name)),
        );
        let count = if self.count == 0 { String::new() } else { format!("{}-component ", self.count) };
        write!(f, "a {count}{shapes} of {widths}{}{kinds} type", if widths.is_empty() { "" } else { " " })
    }
}

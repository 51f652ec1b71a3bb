//! The vocabulary in which rules ask for a type, such as `INT.bits(32).vector(3)`.

use std::fmt;

use crate::types::{Class, Type};

/// A set of scalar, vector or matrix types.
#[derive(Clone, Copy, Debug)]
pub struct Want {
    class: Class,
    /// The allowed widths, or-ed together; 0 for any.
    widths: u8,
    count: u8,
}

impl Type {
    #[inline]
    pub fn is(&self, want: Want) -> bool {
        let common = self.class & want.class;
        common.intersects(Class::KINDS)
            && common.intersects(!Class::KINDS)
            && (want.widths == 0 || self.width.is_power_of_two() && self.width & u32::from(want.widths) != 0)
            && (want.count == 0 || self.has_count(want.count.into()))
    }
}

impl Want {
    const fn scalar(kinds: Class) -> Want {
        Want { class: kinds.union(Class::SCALAR), widths: 0, count: 0 }
    }

    const fn shaped(self, shape: Class) -> Want {
        Want { class: self.class.intersection(Class::KINDS).union(shape), ..self }
    }

    pub const fn or(self, other: Want) -> Want {
        Want { class: self.class.union(other.class), ..self }
    }

    pub const fn bits(self, widths: u8) -> Want {
        Want { widths, ..self }
    }

    /// A vector of these scalars; of any length if `count` is 0.
    pub const fn vector(self, count: u8) -> Want {
        Want { count, ..self.shaped(Class::VECTOR) }
    }

    pub const fn matrix(self) -> Want {
        self.shaped(Class::MATRIX)
    }

    pub const fn or_vector(self) -> Want {
        self.or(self.shaped(Class::VECTOR))
    }

    pub const fn or_cooperative(self) -> Want {
        self.or(self.shaped(Class::COOPERATIVE))
    }
}

pub const BOOL: Want = Want::scalar(Class::BOOL);
pub const UINT: Want = Want::scalar(Class::UNSIGNED);
pub const INT: Want = UINT.or(Want::scalar(Class::SIGNED));
pub const FLOAT: Want = Want::scalar(Class::FLOAT);
pub const ANY_FLOAT: Want = FLOAT.or(Want::scalar(Class::ENCODED));
pub const NUMBER: Want = INT.or(ANY_FLOAT);
pub const SCALAR: Want = NUMBER.or(BOOL);
pub const I32: Want = INT.bits(32);
pub const U32: Want = UINT.bits(32);
pub const F32: Want = FLOAT.bits(32);
pub const BOOLS: Want = BOOL.or_vector();
pub const UINTS: Want = UINT.or_vector();
pub const INTS: Want = INT.or_vector();
pub const FLOATS: Want = FLOAT.or_vector();
pub const NUMBERS: Want = NUMBER.or_vector();

/// "a scalar or vector of 32-bit integers"
impl fmt::Display for Want {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list =
            |names: &[(bool, &str)]| names.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(" or ");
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

//! What every generated enumeration and mask can do.

macro_rules! enumeration {
    ($name:ident, $repr:ty, $table:expr) => {
        #[doc = concat!("A value of the grammar's `", stringify!($name), "`, known to it or not.")]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(pub $repr);

        impl $name {
            /// What the grammar says of this value, if it knows it.
            #[inline]
            pub fn row(self) -> Option<&'static crate::Row> {
                crate::grammar::row_by_value($table, self.0 as u32)
            }

            /// The grammar's name for this value; empty if it has none.
            pub fn name(self) -> &'static str {
                self.row().map_or("", crate::Row::name)
            }

            /// The value with this name or alias.
            pub fn from_name(name: &str) -> Option<Self> {
                crate::grammar::row_by_name($table, name.as_bytes()).map(|row| Self(row.value() as $repr))
            }

            /// Any one of these enables the value. For a capability: the ones that it implies.
            pub fn capabilities(self) -> &'static [crate::Capability] {
                self.row().map_or(&[], crate::Row::capabilities)
            }

            /// Any one of these enables the value before its first version.
            pub fn extensions(self) -> &'static [crate::Extension] {
                self.row().map_or(&[], crate::Row::extensions)
            }

            /// Every value that the grammar knows, in ascending order.
            pub fn all() -> impl Iterator<Item = Self> {
                crate::grammar::rows($table).iter().map(|row| Self(row.value() as $repr))
            }
        }

        impl From<$name> for u32 {
            #[inline]
            fn from(value: $name) -> u32 {
                value.0 as u32
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::grammar::format_value($table, self.0 as u32, f)
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::grammar::format_value($table, self.0 as u32, f)
            }
        }
    };
}

macro_rules! mask {
    ($name:ident) => {
        impl $name {
            /// The mask with no bit set.
            pub const NONE: Self = Self(0);

            /// Whether every bit of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }

            /// Whether any bit of `other` is set.
            pub const fn intersects(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// The set bits, lowest first, which is the order of their parameters.
            pub fn bits(self) -> impl Iterator<Item = Self> {
                crate::grammar::set_bits(self.0).map(Self)
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }
        }

        impl std::ops::BitOrAssign for $name {
            fn bitor_assign(&mut self, other: Self) {
                self.0 |= other.0;
            }
        }

        impl std::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self(self.0 & other.0)
            }
        }
    };
}

//! Scalar types as Rust's types, so that a kernel can be compiled for one.

use crate::{Closure, Scalar};

/// A scalar type, known at run time or at compile time.
pub trait Type: Closure {
    fn get(self) -> Scalar;
}

impl Type for Scalar {
    #[inline]
    fn get(self) -> Scalar {
        self
    }
}

#[derive(Clone, Copy)]
pub struct Word;

impl Type for Word {
    #[inline]
    fn get(self) -> Scalar {
        Scalar::U32
    }
}

#[derive(Clone, Copy)]
pub struct DoubleWord;

impl Type for DoubleWord {
    #[inline]
    fn get(self) -> Scalar {
        Scalar::U64
    }
}

#[derive(Clone, Copy)]
pub struct Float<const WIDTH: u32>;

impl<const WIDTH: u32> Type for Float<WIDTH> {
    #[inline]
    fn get(self) -> Scalar {
        const { Scalar::float(WIDTH, None).expect("it is a width of IEEE 754") }
    }
}

/// An integer type with this signedness.
#[derive(Clone, Copy)]
pub struct Signed<const SIGNED: bool, T>(pub T);

impl<const SIGNED: bool, T: Type> Type for Signed<SIGNED, T> {
    #[inline]
    fn get(self) -> Scalar {
        self.0.get().with_sign(SIGNED)
    }
}

/// The `Option` that `$body` gives with `$name` as the [`Float`] for `$scalar`, if there is one.
macro_rules! with_float {
    ($scalar:expr, |$name:ident| $body:expr) => {
        with_float!($scalar, $name, $body, F16 16, F32 32, F64 64)
    };
    ($scalar:expr, $name:ident, $body:expr, $($variant:ident $width:literal),*) => {
        match $scalar {
            $(crate::Scalar::$variant => {
                let $name = crate::typed::Float::<$width>;
                $body
            })*
            _ => None,
        }
    };
}
pub(crate) use with_float;

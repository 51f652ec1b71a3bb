//! The values of const-expressions: scalars in one pool, a composite being its scalars in order.
//!
//! A value is only a position, to be read with its type, so taking a part of one copies nothing.

use std::num::NonZeroU32;

use shadewright_eval::{MAX_COMPONENTS, Value};

use crate::types::Type;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant(NonZeroU32);

impl Constant {
    /// The zero value of every type, however large.
    pub const ZERO: Self = Self(NonZeroU32::MIN);

    /// The part that starts `scalars` scalars in.
    pub fn part(self, scalars: u32) -> Self {
        if self == Self::ZERO { self } else { Self(self.0.saturating_add(scalars)) }
    }
}

pub(crate) struct Constants(Vec<u64>);

impl Constants {
    pub fn with_capacity(scalars: usize) -> Self {
        let mut pool = Vec::with_capacity(scalars + 1 + MAX_COMPONENTS);
        pool.resize(1 + MAX_COMPONENTS, 0);
        Self(pool)
    }

    /// The value that the next scalars pushed will form.
    #[inline]
    pub fn next(&self) -> Constant {
        Constant(NonZeroU32::new(self.0.len() as u32).expect("the pool starts with zeros, and limits bound it"))
    }

    #[inline]
    pub fn add(&mut self, scalars: &[u64]) -> Constant {
        let constant = self.next();
        self.0.extend_from_slice(scalars);
        constant
    }

    #[inline]
    pub fn push(&mut self, bits: u64) -> Constant {
        let constant = self.next();
        self.0.push(bits);
        constant
    }

    /// Pushes a copy of another value's scalars.
    pub fn push_copy(&mut self, constant: Constant, scalars: u32) {
        let start = constant.0.get() as usize;
        if constant == Constant::ZERO {
            self.0.resize(self.0.len() + scalars as usize, 0);
        } else if scalars == 1 {
            self.0.push(self.0[start]);
        } else {
            self.0.extend_from_within(start..start + scalars as usize);
        }
    }

    /// The first scalar.
    #[inline]
    pub fn bits(&self, constant: Constant) -> u64 {
        self.0[constant.0.get() as usize]
    }

    /// The scalars of a value of a basic type.
    #[inline]
    pub fn components(&self, constant: Constant, ty: Type) -> &[u64] {
        &self.0[constant.0.get() as usize..][..(ty.rows() * ty.columns()) as usize]
    }

    #[inline]
    pub fn value(&self, constant: Constant, ty: Type) -> Value {
        Value::new(ty.shape(), self.components(constant, ty))
    }
}

//! Scalars, vectors and matrices, small enough to copy.

use std::ops::{Index, IndexMut};

use crate::{Flags, Scalar, convert};

/// The most components that a [`Value`] holds.
pub const MAX_COMPONENTS: usize = 16;

/// The type of a scalar, a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type of each component.
    pub scalar: Scalar,
    /// The components of a vector, or of one column.
    pub rows: u8,
    /// 1 unless it is a matrix.
    pub columns: u8,
}

impl Shape {
    /// The shape of one number.
    pub const fn scalar(scalar: Scalar) -> Shape {
        Shape { scalar, rows: 1, columns: 1 }
    }

    /// The shape of a vector of `size` components.
    pub const fn vector(scalar: Scalar, size: u8) -> Shape {
        Shape { scalar, rows: size, columns: 1 }
    }

    /// Columns first, as in `mat2x3`.
    pub const fn matrix(scalar: Scalar, columns: u8, rows: u8) -> Shape {
        Shape { scalar, rows, columns }
    }

    /// The number of components.
    pub const fn count(self) -> usize {
        self.rows as usize * self.columns as usize
    }

    /// The same size, with components of another type.
    #[must_use]
    pub const fn with_scalar(self, scalar: Scalar) -> Shape {
        Shape { scalar, ..self }
    }
}

impl From<Scalar> for Shape {
    fn from(scalar: Scalar) -> Shape {
        Shape::scalar(scalar)
    }
}

/// A scalar, vector or matrix, column after column. Each component is a number's bits or, for a
/// [`Machine`](crate::Machine), whatever stands for a number there.
///
/// Components beyond the shape stay at their default, so equal values compare and hash alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value<T = u64> {
    /// Its type.
    pub shape: Shape,
    components: [T; MAX_COMPONENTS],
}

impl<T: Copy + Default> Value<T> {
    /// A value whose component `i` is `component(i)`.
    #[inline]
    pub fn from_fn(shape: Shape, mut component: impl FnMut(usize) -> T) -> Value<T> {
        let mut components = [T::default(); MAX_COMPONENTS];
        for (index, slot) in components.iter_mut().enumerate().take(shape.count()) {
            *slot = component(index);
        }
        Value { shape, components }
    }

    /// Missing components are zero, and spare ones are ignored.
    pub fn new(shape: Shape, components: &[T]) -> Value<T> {
        Value::from_fn(shape, |index| components.get(index).copied().unwrap_or_default())
    }

    /// A single number.
    #[inline]
    pub fn scalar(scalar: Scalar, component: T) -> Value<T> {
        Value::splat(scalar.into(), component)
    }

    /// A value whose components are all alike.
    #[inline]
    pub fn splat(shape: Shape, component: T) -> Value<T> {
        Value::from_fn(shape, |_| component)
    }

    /// Its components, column after column.
    #[inline]
    pub fn components(&self) -> &[T] {
        &self.components[..self.shape.count().min(MAX_COMPONENTS)]
    }

    /// A component, where a scalar stands for a vector of copies.
    #[inline]
    pub fn broadcast(&self, index: usize) -> T {
        self.components[if self.shape.count() == 1 { 0 } else { index }]
    }

    /// One component of a matrix.
    #[inline]
    pub fn at(&self, column: usize, row: usize) -> T {
        self.components[column * usize::from(self.shape.rows) + row]
    }

    /// One column of a matrix, as a vector.
    #[must_use]
    pub fn column(&self, column: usize) -> Value<T> {
        Value::from_fn(Shape::vector(self.shape.scalar, self.shape.rows), |row| self.at(column, row))
    }
}

impl Value {
    /// Every component through [`convert`].
    pub fn convert(&self, to: Scalar) -> (Value, Flags) {
        let mut all = Flags::empty();
        let value = Value::from_fn(self.shape.with_scalar(to), |index| {
            let (bits, flags) = convert(self[index], self.shape.scalar, to);
            all |= flags;
            bits
        });
        (value, all)
    }
}

impl<T> Index<usize> for Value<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.components[index]
    }
}

impl<T> IndexMut<usize> for Value<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.components[index]
    }
}

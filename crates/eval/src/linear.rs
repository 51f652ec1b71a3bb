//! Geometry and matrices, by the formulas in the specifications. Each step is rounded to the type.

use shadewright_spirv::{GlslStd450 as Glsl, Op};

use crate::expand::{Expander, Numbers, component, transpose};
use crate::{MAX_COMPONENTS, Machine, Scalar, Shape, Value};

impl<M: Machine> Expander<'_, M> {
    pub fn dot(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        let products = self.multiply(a, b);
        self.reduce(if a.shape.scalar.is_float() { Op::FAdd } else { Op::IAdd }, &products)
    }

    pub fn product(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Option<Numbers<M>> {
        let shape = Shape::matrix(a.shape.scalar, b.shape.columns, a.shape.rows);
        let (rows, height) = (transpose(a), usize::from(shape.rows));
        (a.shape.columns == b.shape.rows && shape.count() <= MAX_COMPONENTS).then(|| {
            Value::from_fn(shape, |index| self.dot(&rows.column(index % height), &b.column(index / height))[0])
        })
    }

    pub fn length(&mut self, x: &Numbers<M>) -> Numbers<M> {
        if x.shape.count() == 1 {
            return self.unary(Glsl::FAbs, x);
        }
        let square = self.dot(x, x);
        self.unary(Glsl::Sqrt, &square)
    }

    pub fn cross(&mut self, a: &Numbers<M>, b: &Numbers<M>) -> Numbers<M> {
        let rotated = |value: &Numbers<M>, by: usize| Value::from_fn(value.shape, |index| value[(index + by) % 3]);
        let forward = self.multiply(&rotated(a, 1), &rotated(b, 2));
        let backward = self.multiply(&rotated(a, 2), &rotated(b, 1));
        self.subtract(&forward, &backward)
    }

    fn is_negative(&mut self, x: &Numbers<M>) -> Numbers<M> {
        let zero = self.number(x.shape.scalar, 0.0);
        self.each(Op::FOrdLessThan, Scalar::Bool.into(), &[x, &zero])
    }

    pub fn face_forward(&mut self, normal: &Numbers<M>, incident: &Numbers<M>, reference: &Numbers<M>) -> Numbers<M> {
        let cosine = self.dot(reference, incident);
        let (facing, opposite) = (self.is_negative(&cosine), self.unary(Op::FNegate, normal));
        self.each(Op::Select, normal.shape, &[&facing, normal, &opposite])
    }

    pub fn reflect(&mut self, incident: &Numbers<M>, normal: &Numbers<M>) -> Numbers<M> {
        let cosine = self.dot(normal, incident);
        let twice = self.add(&cosine, &cosine);
        let change = self.multiply(&twice, normal);
        self.subtract(incident, &change)
    }

    pub fn refract(&mut self, incident: &Numbers<M>, normal: &Numbers<M>, eta: &Numbers<M>) -> Numbers<M> {
        let scalar = incident.shape.scalar;
        let (zero, one) = (self.number(scalar, 0.0), self.number(scalar, 1.0));
        let (eta, cosine) = (self.cast(Op::FConvert, eta, scalar), self.dot(normal, incident));
        let (eta_squared, cosine_squared) = (self.multiply(&eta, &eta), self.multiply(&cosine, &cosine));
        let sine_squared = self.subtract(&one, &cosine_squared);
        let bent = self.multiply(&eta_squared, &sine_squared);
        let k = self.subtract(&one, &bent);
        let reflected = self.is_negative(&k);
        // Total reflection is no error, so its root must not be taken.
        let k = self.binary(Glsl::FMax, &k, &zero);
        let (root, scaled) = (self.unary(Glsl::Sqrt, &k), self.multiply(&eta, &cosine));
        let factor = self.add(&scaled, &root);
        let (along, across) = (self.multiply(&eta, incident), self.multiply(&factor, normal));
        let refracted = self.subtract(&along, &across);
        self.each(Op::Select, incident.shape, &[&reflected, &zero, &refracted])
    }

    /// The signed determinant of `m` without one column and one row.
    fn cofactor(&mut self, m: &Numbers<M>, column: usize, row: usize) -> Numbers<M> {
        let size = usize::from(m.shape.rows) - 1;
        let skip = |index: usize, skipped: usize| index + usize::from(index >= skipped);
        let minor = Value::from_fn(Shape::matrix(m.shape.scalar, size as u8, size as u8), |index| {
            m.at(skip(index / size, column), skip(index % size, row))
        });
        let determinant = self.determinant(&minor);
        if (column + row).is_multiple_of(2) { determinant } else { self.unary(Op::FNegate, &determinant) }
    }

    pub fn determinant(&mut self, m: &Numbers<M>) -> Numbers<M> {
        if m.shape.count() == 1 {
            return component(m, 0);
        }
        let first = m.column(0);
        let cofactors = Value::from_fn(first.shape, |row| self.cofactor(m, 0, row)[0]);
        self.dot(&first, &cofactors)
    }

    pub fn inverse(&mut self, m: &Numbers<M>) -> Numbers<M> {
        let size = usize::from(m.shape.rows);
        let cofactors = Value::from_fn(m.shape, |index| self.cofactor(m, index / size, index % size)[0]);
        let determinant = self.dot(&m.column(0), &cofactors.column(0));
        self.binary(Op::FDiv, &transpose(&cofactors), &determinant)
    }
}

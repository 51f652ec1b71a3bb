//! Several numbers in one: bit casts, the `Pack` and `Unpack` instructions, and packed dot products.

use shadewright_spirv::{GlslStd450 as Glsl, Op};

use crate::expand::{Expander, Numbers, component};
use crate::{Machine, Scalar, Shape, Value};

fn unsigned(scalar: Scalar) -> Option<Scalar> {
    Scalar::integer(scalar.width(), false)
}

/// The same numbers under another type of the same width.
fn relabel<T: Copy>(value: &Value<T>, scalar: Scalar) -> Value<T> {
    let mut value = *value;
    value.shape.scalar = scalar;
    value
}

impl<M: Machine> Expander<'_, M> {
    /// Lower components take lower bits.
    pub fn bitcast(&mut self, a: &Numbers<M>, result: Shape) -> Option<Numbers<M>> {
        let (from_width, to_width) = (a.shape.scalar.width() as usize, result.scalar.width() as usize);
        if a.shape.count() * from_width != result.count() * to_width {
            return None;
        } else if from_width == to_width {
            return Some(relabel(a, result.scalar));
        }
        let (from, to) = (unsigned(a.shape.scalar)?, unsigned(result.scalar)?);
        let a = relabel(a, from);
        Some(if from_width > to_width {
            let (parts, mask) = (from_width / to_width, self.bits(from, to.mask()));
            Value::from_fn(result, |index| {
                let shift = self.bits(from, (index % parts * to_width) as u64);
                let shifted = self.binary(Op::ShiftRightLogical, &component(&a, index / parts), &shift);
                let part = self.binary(Op::BitwiseAnd, &shifted, &mask);
                self.cast(Op::UConvert, &part, to)[0]
            })
        } else {
            let (parts, wide) = (to_width / from_width, self.cast(Op::UConvert, &a, to));
            Value::from_fn(result, |index| {
                let placed = Value::from_fn(Shape::vector(to, parts as u8), |part| {
                    let shift = self.bits(to, (part * from_width) as u64);
                    self.binary(Op::ShiftLeftLogical, &component(&wide, index * parts + part), &shift)[0]
                });
                self.reduce(Op::BitwiseOr, &placed)[0]
            })
        })
    }

    pub fn packing(&mut self, instruction: Glsl, a: &Numbers<M>, result: Shape) -> Option<Numbers<M>> {
        match instruction {
            Glsl::PackSnorm4x8 => self.pack_normalised(a, Scalar::I8, result),
            Glsl::PackUnorm4x8 => self.pack_normalised(a, Scalar::U8, result),
            Glsl::PackSnorm2x16 => self.pack_normalised(a, Scalar::I16, result),
            Glsl::PackUnorm2x16 => self.pack_normalised(a, Scalar::U16, result),
            Glsl::UnpackSnorm4x8 => self.unpack_normalised(a, Scalar::I8, result),
            Glsl::UnpackUnorm4x8 => self.unpack_normalised(a, Scalar::U8, result),
            Glsl::UnpackSnorm2x16 => self.unpack_normalised(a, Scalar::I16, result),
            Glsl::UnpackUnorm2x16 => self.unpack_normalised(a, Scalar::U16, result),
            Glsl::PackHalf2x16 => {
                let halves = self.cast(Op::FConvert, a, Scalar::F16);
                self.bitcast(&halves, result)
            }
            Glsl::UnpackHalf2x16 => {
                let halves = self.bitcast(a, result.with_scalar(Scalar::F16))?;
                Some(self.cast(Op::FConvert, &halves, result.scalar))
            }
            _ => self.bitcast(a, result),
        }
    }

    fn pack_normalised(&mut self, a: &Numbers<M>, part: Scalar, result: Shape) -> Option<Numbers<M>> {
        let least = if part.is_signed() { -1.0 } else { 0.0 };
        let [low, high, scale] = [least, 1.0, part.largest() as f64].map(|value| self.number(a.shape.scalar, value));
        let clamped = self.each(Glsl::NClamp, a.shape, &[a, &low, &high]);
        let scaled = self.multiply(&clamped, &scale);
        let whole = self.unary(Glsl::RoundEven, &scaled);
        let parts = self.cast(if part.is_signed() { Op::ConvertFToS } else { Op::ConvertFToU }, &whole, part);
        self.bitcast(&parts, result)
    }

    fn unpack_normalised(&mut self, a: &Numbers<M>, part: Scalar, result: Shape) -> Option<Numbers<M>> {
        let parts = self.bitcast(a, result.with_scalar(part))?;
        let whole = self.cast(if part.is_signed() { Op::ConvertSToF } else { Op::ConvertUToF }, &parts, result.scalar);
        let [least, scale] = [-1.0, part.largest() as f64].map(|value| self.number(result.scalar, value));
        let scaled = self.binary(Op::FDiv, &whole, &scale);
        Some(if part.is_signed() { self.binary(Glsl::FMax, &scaled, &least) } else { scaled })
    }

    /// A dot product's operand at the result's width. A scalar is four bytes.
    fn widen(&mut self, a: &Numbers<M>, signed: bool, to: Scalar) -> Option<Numbers<M>> {
        let parts = if a.shape.count() == 1 { self.bitcast(a, Shape::vector(Scalar::U8, 4))? } else { *a };
        Some(self.cast(if signed { Op::SConvert } else { Op::UConvert }, &parts, to))
    }

    pub fn integer_dot(&mut self, op: Op, a: &Numbers<M>, b: &Numbers<M>, to: Scalar) -> Option<Numbers<M>> {
        let (a, b) = (self.widen(a, op != Op::UDot, to)?, self.widen(b, op == Op::SDot, to)?);
        Some(self.dot(&a, &b))
    }

    /// Only the last addition saturates.
    pub fn saturating_dot(&mut self, op: Op, a: &Numbers<M>, b: &Numbers<M>, sum: &Numbers<M>) -> Option<Numbers<M>> {
        let scalar = sum.shape.scalar;
        let dot = self.integer_dot(op, a, b, scalar)?;
        let fitting = if op == Op::UDot {
            let room = self.unary(Op::Not, &dot);
            self.binary(Glsl::UMin, sum, &room)
        } else {
            let [zero, least, most] = [0, scalar.sign_bit(), scalar.mask() >> 1].map(|bits| self.bits(scalar, bits));
            let (below, above) = (self.binary(Glsl::SMin, &dot, &zero), self.binary(Glsl::SMax, &dot, &zero));
            let (low, high) = (self.binary(Op::ISub, &least, &below), self.binary(Op::ISub, &most, &above));
            self.each(Glsl::SClamp, sum.shape, &[sum, &low, &high])
        };
        Some(self.add(&dot, &fitting))
    }
}

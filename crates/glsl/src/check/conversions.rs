//! Implicit conversions.
//!
//! Each becomes a node of its own, so the emitter never converts unasked. A conversion's cost ranks overloads.

use shadewright_eval::Scalar;
use shadewright_source::Span;

use super::Checker;
use crate::messages;
use crate::program::{NodeId, NodeKind};
use crate::tables::{Extension, Feature};
use crate::types::{Contents, Length, Type};

impl Checker<'_, '_> {
    /// How far an implicit conversion goes: 0 for none, 1 for a promotion, and more for others.
    #[inline(always)]
    pub(super) fn scalar_cost(&self, from: Scalar, to: Scalar) -> Option<u8> {
        match (from, to) {
            _ if from == to => Some(0),
            // An unsuffixed literal beside a `uint` is by far the most common conversion.
            (Scalar::I32, Scalar::U32) if self.dialect.version >= 400 => Some(2),
            _ => self.changing_cost(from, to),
        }
    }

    fn changing_cost(&self, from: Scalar, to: Scalar) -> Option<u8> {
        use Scalar::*;
        let dialect = &self.dialect;
        let is_sized = || dialect.has(Feature::SizedConversions);
        let is_allowed = match (from, to) {
            _ if from == Bool
                || !(dialect.has(Feature::ImplicitConversions) || dialect.version >= 310 && is_sized()) =>
            {
                false
            }
            (I32 | U32, F32) => true,
            (I32, U32) => dialect.has(Feature::IntToUint) || dialect.is_es(),
            (I32 | U32 | I64 | U64 | F32, F64) => dialect.has(Feature::Doubles),
            (I32, I64) | (I32 | U32 | I64, U64) => true,
            (F16, F32 | F64) => is_sized() || dialect.is_on(Extension::AMD_gpu_shader_half_float),
            (BF16, F32 | F64)
            | (E4M3 | E5M2 | E2M1 | E2M3 | E3M2 | MXInt8, F16 | BF16 | F32 | F64)
            | (E8M0, BF16 | F32 | F64) => true,
            (I8 | U8 | I16 | U16, F16 | F32 | F64) => is_sized() || dialect.is_on(Extension::AMD_gpu_shader_int16),
            _ if from.is_integer() && to.is_integer() => {
                let is_wider = to.width() > from.width() || to.width() == from.width() && from.is_signed();
                is_wider && (is_sized() || from.width() == 16 && dialect.is_on(Extension::AMD_gpu_shader_int16))
            }
            _ => false,
        };
        is_allowed.then(|| match (from, to) {
            (F32, F64) | (F16 | BF16, F32) | (I8 | U8 | I16 | U16, I32) => 1,
            (I8 | I16 | I32, U64) | (U8 | U16 | U32, I64) if dialect.is_on(Extension::NV_gpu_shader5) => 3,
            (_, F64) => 4,
            _ => 2,
        })
    }

    #[inline]
    pub(super) fn conversion_cost(&mut self, from: Type, to: Type) -> Option<u8> {
        match (from, to) {
            (Type::Numeric(a), Type::Numeric(b)) if (a.rows, a.columns) == (b.rows, b.columns) => {
                self.scalar_cost(a.scalar, b.scalar)
            }
            _ if from == to => Some(0),
            (Type::Generic(_), _) | (_, Type::Generic(_)) => self.generic_cost(from, to),
            (Type::Error, _) | (_, Type::Error) => Some(0),
            _ => None,
        }
    }

    /// Lengths that specialization gives cannot be compared yet, so they are taken on trust.
    fn generic_cost(&mut self, from: Type, to: Type) -> Option<u8> {
        if from == Type::Error || to == Type::Error {
            return Some(0);
        }
        let types = self.types();
        let (a, b) = (types.as_generic(from)?, types.as_generic(to)?);
        let agree = |(a, b): (&Length, &Length)| a == b || !matches!((a, b), (Length::Known(_), Length::Known(_)));
        let is_alike = a.family == b.family
            && a.parameters.len() == b.parameters.len()
            && a.parameters.iter().zip(&b.parameters).all(agree);
        let converts = a.scalar == b.scalar || a.family == crate::types::Family::Vector;
        self.scalar_cost(a.scalar, b.scalar)
            .filter(|_| is_alike && converts && (a.parameters == b.parameters || types.vector_length(from).is_some()))
    }

    /// Converts explicitly, keeping the shape.
    #[inline(always)]
    pub(super) fn convert(&mut self, node: NodeId, to: Type) -> NodeId {
        match (self.ty(node), to) {
            (Type::Numeric(a), Type::Numeric(b)) if a == b => node,
            _ => self.change_type(node, to),
        }
    }

    fn change_type(&mut self, node: NodeId, to: Type) -> NodeId {
        match self.program.nodes[node] {
            // From `int` to `uint`, a constant keeps its bits.
            from if from.is_constant() && matches!((from.ty, to), (Type::INT, Type::UINT)) => {
                self.program.nodes.push(crate::program::Node { kind: NodeKind::Convert(node), ty: to, ..from })
            }
            from if from.ty == to || from.ty == Type::Error || to == Type::Error => node,
            from => self.operation(NodeKind::Convert(node), to, from.span, &[node]),
        }
    }

    #[inline]
    pub(super) fn convert_scalar(&mut self, node: NodeId, scalar: Scalar) -> NodeId {
        let to = self.program.types.with_scalar(self.ty(node), scalar);
        self.convert(node, to)
    }

    /// Converts implicitly, or says why that cannot be done.
    #[inline]
    pub(super) fn convert_or_report(&mut self, node: NodeId, to: Type, span: Span) -> NodeId {
        if self.conversion_cost(self.ty(node), to).is_some() {
            self.convert(node, to)
        } else {
            self.mismatch(node, to, span)
        }
    }

    #[cold]
    fn mismatch(&mut self, node: NodeId, to: Type, span: Span) -> NodeId {
        let (from, wanted) = (self.ty(node), self.type_name(to));
        let mut error = messages::does_not_convert(span, &self.type_name(from), &wanted, self.program.nodes[node].span);
        if matches!((from, to), (Type::Numeric(a), Type::Numeric(b)) if a.count() >= b.count() || a.count() == 1) {
            error = error.help(format!("write `{wanted}(...)` to convert it"));
        }
        if !self.types().contains(from, Contents::ERROR) && !self.types().contains(to, Contents::ERROR) {
            self.report(error);
        }
        NodeId::ERROR
    }

    /// Converts one of two operands, so that their components have one type.
    #[inline]
    pub(super) fn balance(&mut self, left: NodeId, right: NodeId) -> Option<(NodeId, NodeId)> {
        match (self.types().scalar_of(self.ty(left)), self.types().scalar_of(self.ty(right))) {
            (Some(a), Some(b)) if a != b => {
                let is_fixed = |node| self.types().contains(self.ty(node), Contents::COOPERATIVE);
                if self.scalar_cost(a, b).is_some() && !is_fixed(left) {
                    Some((self.convert_scalar(left, b), right))
                } else {
                    (self.scalar_cost(b, a).is_some() && !is_fixed(right))
                        .then(|| (left, self.convert_scalar(right, a)))
                }
            }
            _ => Some((left, right)),
        }
    }

    /// The storage extensions let 8- and 16-bit types be loaded, converted and stored, but nothing more.
    #[inline(always)]
    pub(super) fn require_arithmetic(&mut self, ty: Type, span: Span) {
        let contents = self.types().contents(ty);
        if contents.intersects(Contents::NARROW) {
            self.require_narrow_arithmetic(contents, span);
        }
    }

    #[inline(never)]
    fn require_narrow_arithmetic(&mut self, contents: Contents, span: Span) {
        arithmetic_features(contents).for_each(|feature| _ = self.require(feature, span));
    }
}

/// What computing with a type of these contents needs.
pub(super) fn arithmetic_features(contents: Contents) -> impl Iterator<Item = Feature> {
    let all = [
        (Contents::INT8, Feature::Int8Arithmetic),
        (Contents::INT16, Feature::Int16Arithmetic),
        (Contents::HALF, Feature::HalfArithmetic),
    ];
    let is_needed = move |held| contents.contains(held) && !contents.contains(Contents::COOPERATIVE);
    all.into_iter().filter_map(move |(held, feature)| is_needed(held).then_some(feature))
}

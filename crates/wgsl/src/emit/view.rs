//! Memory views, and parts of values. Indices are evaluated and clamped at once; nothing is read until it is loaded.

use shadewright_builder::{Operator, Place};
use shadewright_eval::Scalar;
use shadewright_spirv::GlslStd450;

use super::raw::Raw;
use super::uniform::SplitId;
use super::*;
use crate::syntax::UnaryOp;

/// Some memory, or part of a value. At most one of `raw` and `split` is set.
#[derive(Clone)]
pub(super) struct View {
    /// What is viewed; in raw memory, the whole array of words; in a split uniform, what holds the parts.
    pub place: Place,
    pub raw: Option<Raw>,
    /// Set for a part of a uniform buffer whose SPIR-V type does not mirror its WGSL type.
    pub split: Option<SplitId>,
}

impl View {
    pub fn typed(place: Place) -> Self {
        Self { place, raw: None, split: None }
    }

    pub fn of_words(words: Place, raw: Raw) -> Self {
        Self { place: words, raw: Some(raw), split: None }
    }
}

impl Emitter<'_> {
    /// What a reference or pointer refers to, or any other expression as something to take parts of.
    pub(super) fn view(&mut self, id: ExprId) -> View {
        let info = self.module.info(id);
        match (self.tree[id].kind, info.root) {
            _ if info.constant.is_some() => {}
            (ExprKind::Ident(..), root) => match (self.module.symbol(id), root) {
                (Symbol::Local(local), _) => return self.local_view(local),
                (_, Root::Variable(variable)) => return self.variable(variable),
                _ => {}
            },
            (ExprKind::Unary(UnaryOp::AddressOf | UnaryOp::Indirection, operand), _) => return self.view(operand),
            (ExprKind::Member(base, _), _) => {
                let mut view = self.view(base);
                self.narrow_by_name(&mut view, self.module.store_type(base), info);
                return view;
            }
            (ExprKind::Index(base, index), _) => {
                let mut view = self.view(base);
                self.narrow_by_index(&mut view, self.module.store_type(base), index);
                return view;
            }
            (ExprKind::Call(_, arguments), Root::Variable(_) | Root::Local(_)) => {
                return self.buffer_view(self.module.store_type(id), &self.tree[arguments]);
            }
            _ => {}
        }
        let value = self.value(id);
        View::typed(self.b.value_place(value))
    }

    fn local_view(&mut self, local: LocalId) -> View {
        match self.locals[local] {
            Slot::Value(value) => View::typed(self.b.value_place(value)),
            Slot::Memory(pointer) => View::typed(self.b.place(pointer)),
            Slot::View(at) => self.views[at as usize].clone(),
        }
    }

    pub(super) fn bind_view(&mut self, local: LocalId, view: View) {
        self.locals[local] = Slot::View(self.views.len() as u32);
        self.views.push(view);
    }

    #[inline(never)]
    fn narrow_by_name(&mut self, view: &mut View, of: Type, result: &Info) {
        match (result.detail, &mut view.raw) {
            (Detail::Member(index), _) => self.part(view, of, index.into()),
            (Detail::Swizzle(swizzle), _) if result.ty.is_scalar() => self.part(view, of, swizzle.get(0)),
            (Detail::Swizzle(swizzle), Some(raw)) => raw.swizzle(swizzle),
            (Detail::Swizzle(swizzle), None) => {
                let components = [0, 1, 2, 3].map(|at| swizzle.get(at) as u8);
                self.b.swizzle(&mut view.place, &components[..result.ty.rows() as usize]);
            }
            _ => unreachable!("a member expression is a member or a swizzle"),
        }
    }

    #[inline(never)]
    fn narrow_by_index(&mut self, view: &mut View, of: Type, index: ExprId) {
        let (_, count) = self.types.elements(of).expect("checked");
        let length = match count {
            Count::Fixed(length) => Some(length),
            Count::Override(expr) => self.module.integer(expr).map(|length| length as u32),
            Count::Runtime => None,
        };
        if let (Some(at), Some(_)) = (self.module.integer(index), length) {
            return self.part(view, of, at as u32);
        }
        let mut at = self.value(index);
        // An array of any length has an element 0.
        if self.options.robustness && self.upper_bound(index).is_none_or(|bound| bound >= length.unwrap_or(1)) {
            let last = match length {
                Some(length) => self.b.uint(length - 1),
                None => {
                    let (length, one) = (self.length(view, of), self.b.uint(1));
                    self.op(Op::ISub, Type::U32, &[length, one])
                }
            };
            at = self.min(at, last);
        } else if self.b.is_constant(at) {
            // A `let` can hold a negative number, which is not a valid constant index in SPIR-V.
            at = self.unsigned(at);
        }
        self.element(view, of, at);
    }

    /// The lesser of two integers, both taken as unsigned, as a `u32`.
    pub(super) fn min(&mut self, a: Id, b: Id) -> Id {
        let uint = self.ty(Type::U32);
        self.b.glsl(GlslStd450::UMin, uint, &[a, b])
    }

    /// Narrows a view to a member, or to an element whose index is known.
    #[inline]
    pub(super) fn part(&mut self, view: &mut View, of: Type, index: u32) {
        match (&mut view.raw, view.split) {
            (None, None) => self.b.member(&mut view.place, index),
            (Some(raw), _) => raw.part(self.types, of, index),
            (_, Some(split)) => self.split_part(view, split, index),
        }
    }

    /// Narrows a view to an element, a column or a component whose index is computed, and is in range.
    pub(super) fn element(&mut self, view: &mut View, of: Type, index: Id) {
        if let Some(raw) = &mut view.raw {
            return self.raw_element(raw, of, index);
        }
        if let Some(split) = view.split {
            return self.split_element(view, split, of, index);
        }
        // Nothing requires the index of a binding array to be uniform.
        if let Kind::BindingArray(..) = self.types.kind(of) {
            self.b.mark(index, shadewright_spirv::Decoration::NonUniform);
        }
        self.b.index(&mut view.place, index);
    }

    /// The number of elements of an array, as a `u32`.
    pub(super) fn length(&mut self, view: &View, array: Type) -> Id {
        let (element, count) = self.types.elements(array).expect("an array");
        self.count(count).unwrap_or_else(|| match view.raw {
            Some(raw) => {
                let (start, stride) =
                    (self.b.uint(raw.since_start()), self.b.uint(self.types.facts(element).stride() as u32));
                let bytes = self.arithmetic(Operator::Subtract, raw.size, start);
                self.arithmetic(Operator::Divide, bytes, stride)
            }
            None => {
                let uint = self.b.scalar(Scalar::U32);
                self.b.array_length(&view.place, uint)
            }
        })
    }

    /// Arithmetic on two `u32`s for addresses and sizes, done now where that is possible.
    pub(super) fn arithmetic(&mut self, operator: Operator, a: Id, b: Id) -> Id {
        let neutral = u64::from(matches!(operator, Operator::Multiply | Operator::Divide));
        match (self.b.constant_bits(a), self.b.constant_bits(b)) {
            (Some(a), Some(b)) => {
                let operands = [a, b].map(|bits| shadewright_eval::Value::scalar(Scalar::U32, bits));
                let folded = shadewright_eval::evaluate(operator.opcode(Scalar::U32), Scalar::U32.into(), &operands);
                let (value, _) = folded.expect("an integer operation");
                self.b.uint(value[0] as u32)
            }
            (_, Some(bits)) if bits == neutral && operator != Operator::And => a,
            (Some(bits), _) if bits == neutral && matches!(operator, Operator::Add | Operator::Multiply) => b,
            _ => self.b.binary(operator, a, b),
        }
    }
}

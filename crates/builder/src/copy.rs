//! Copies between types that differ only in layout.
//!
//! The code for a copy has a bounded size for each array, however long that is.

use shadewright_eval::Scalar;
use shadewright_spirv::{Id, LoopControl, Op, Version};

use crate::{Builder, Operator, Traits, Words};

/// Longer arrays are copied by a loop, so that code does not grow with their length.
const MOST_UNROLLED: u32 = 16;

impl Builder {
    /// `value` as the type `to`, which has the same structure. Offsets and strides may differ, and so
    /// may the types of scalars: in a buffer, an integer stands for a boolean.
    #[inline]
    pub fn relayout(&mut self, value: Id, to: Id) -> Id {
        if self.type_of(value) == to { value } else { self.rebuild(value, to) }
    }

    /// Emits a loop that runs `body` with each `uint` index below `count`.
    fn for_each_index(&mut self, count: Id, body: impl FnOnce(&mut Self, Id)) {
        let (uint, zero, one) = (self.scalar(Scalar::U32), self.uint(0), self.uint(1));
        let (counter, count) = (self.local_variable(uint, None), self.convert(count, Scalar::U32));
        self.effect(Op::Store, &[counter, zero]);
        self.begin_loop(LoopControl::NONE, &[]);
        let index = self.op(Op::Load, uint, &[counter]);
        let goes_on = self.binary(Operator::Less, index, count);
        self.break_unless(goes_on);
        body(self, index);
        self.begin_continuing();
        let next = self.binary(Operator::Add, index, one);
        self.effect(Op::Store, &[counter, next]);
        self.end_loop(None);
    }

    fn rebuild(&mut self, value: Id, to: Id) -> Id {
        let from = self.type_of(value);
        if let Some(scalar) = self.scalar_of(to) {
            return self.convert(value, scalar);
        }
        if self.has_failed() || self.opcode(value) == Op::ConstantNull {
            return self.null(to);
        }
        if !matches!(self.opcode(to), Op::TypeStruct | Op::TypeArray) {
            return self.op(Op::Bitcast, to, &[value]);
        }
        let is_constant = self.constant_parts(value).is_some();
        let has_bools = (self.traits(from) | self.traits(to)).contains(Traits::HAS_BOOL);
        if self.version >= Version::V1_4 && !has_bools && !is_constant && self.matches_logically(from, to) {
            return self.op(Op::CopyLogical, to, &[value]);
        }
        match self.part_count(to) {
            Some(count) if count <= MOST_UNROLLED || is_constant || self.opcode(to) == Op::TypeStruct => {
                let part = |index| {
                    let part = self.extract(value, index);
                    self.relayout(part, self.part_type(to, index))
                };
                let parts: Words = (0..count).map(part).collect();
                self.composite(to, &parts)
            }
            _ => self.copy_in_loop(value, to),
        }
    }

    fn matches_logically(&self, a: Id, b: Id) -> bool {
        match (self.opcode(a), self.type_operands(a), self.type_operands(b)) {
            _ if a == b => true,
            (Op::TypeArray, [a, a_length], [b, b_length]) => a_length == b_length && self.matches_logically(*a, *b),
            (Op::TypeStruct, a, b) => a.iter().zip(b).all(|(&a, &b)| self.matches_logically(a, b)),
            _ => false,
        }
    }

    fn copy_in_loop(&mut self, value: Id, to: Id) -> Id {
        let source = self.address(&self.value_place(value));
        let copy = self.local_variable(to, None);
        self.for_each_index(self.type_operands(to)[1], |builder, index| {
            let (mut from, mut into) = (builder.place(source), builder.place(copy));
            builder.index(&mut from, index);
            builder.index(&mut into, index);
            let element = builder.load(&from);
            let element = builder.relayout(element, into.ty());
            builder.store(&into, element);
        });
        self.op(Op::Load, to, &[copy])
    }
}

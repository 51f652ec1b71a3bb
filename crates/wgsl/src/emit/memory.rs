//! Loads and stores. In a buffer they convert between layouts, and leave padding alone.

use shadewright_builder::{Operator, Words};
use shadewright_spirv::{LoopControl, StorageClass};

use super::*;

/// Longer arrays are copied by a loop, so that code does not grow with their length.
const MOST_UNROLLED: u32 = 4;

impl Emitter<'_> {
    #[inline]
    pub(super) fn load(&mut self, view: &View, ty: Type) -> Id {
        if view.raw.is_some() || view.split.is_some() {
            return self.load_by_parts(view, ty);
        }
        let value = self.b.load(&view.place);
        if ty.is_basic() {
            return value;
        }
        let plain = self.ty(ty);
        self.b.relayout(value, plain)
    }

    /// The types of a composite's parts, if they are to be handled one by one.
    fn unrolled_parts(&self, ty: Type) -> Option<Vec<Type>> {
        match self.types.elements(ty) {
            Some((element, Count::Fixed(length))) => (length <= MOST_UNROLLED).then(|| vec![element; length as usize]),
            _ => Some(self.types.members(ty).iter().map(|member| member.ty).collect()),
        }
    }

    fn part_of(&mut self, view: &View, ty: Type, index: u32) -> View {
        let mut part = view.clone();
        self.part(&mut part, ty, index);
        part
    }

    fn load_by_parts(&mut self, view: &View, ty: Type) -> Id {
        if self.b.has_failed() {
            return self.zero(ty);
        }
        if let Some(value) = self.load_raw(view, ty) {
            return value;
        }
        let Some(parts) = self.unrolled_parts(ty) else {
            let plain = self.ty(ty);
            let copy = self.b.local_variable(plain, None);
            let target = View::typed(self.b.place(copy));
            self.copy_elements(&target, view, ty);
            return self.b.op(Op::Load, plain, &[copy]);
        };
        let load_part = |(index, part_type)| {
            let part = self.part_of(view, ty, index);
            self.load(&part, part_type)
        };
        let parts: Words = (0..).zip(parts).map(load_part).collect();
        self.composite(ty, &parts)
    }

    /// A store that the shader asks for: one that a discarded invocation must not make.
    #[inline]
    pub(super) fn assign(&mut self, view: &View, ty: Type, value: Id) {
        if self.guards_writes && view.place.storage_class() == Some(StorageClass::StorageBuffer) {
            self.unless_discarded(|emitter| emitter.store(view, ty, value));
        } else {
            self.store(view, ty, value);
        }
    }

    pub(super) fn store(&mut self, view: &View, ty: Type, value: Id) {
        let is_buffer = view.place.storage_class() == Some(StorageClass::StorageBuffer);
        if view.raw.is_none() && !(is_buffer && self.types.holds(ty, Contents::PADDING)) {
            let value = if ty.is_basic() { value } else { self.b.relayout(value, view.place.ty()) };
            return self.b.store(&view.place, value);
        }
        if ty.is_scalar() {
            return self.store_raw(view, ty, value);
        }
        let Some(parts) = self.unrolled_parts(ty) else {
            let copy = self.b.address(&self.b.value_place(value));
            let source = View::typed(self.b.place(copy));
            return self.copy_elements(view, &source, ty);
        };
        for (index, part_type) in (0..).zip(parts) {
            if !self.b.has_failed() {
                let (part, part_value) = (self.part_of(view, ty, index), self.b.extract(value, index));
                self.store(&part, part_type, part_value);
            }
        }
    }

    fn copy_elements(&mut self, target: &View, source: &View, array: Type) {
        let (element, _) = self.types.elements(array).expect("an array");
        let (uint, length, [zero, one]) =
            (self.ty(Type::U32), self.length(source, array), [0, 1].map(|it| self.b.uint(it)));
        let counter = self.b.local_variable(uint, None);
        self.name_for_back_end(counter, "index");
        self.b.effect(Op::Store, &[counter, zero]);
        self.b.begin_loop(LoopControl::NONE, &[]);
        let index = self.b.op(Op::Load, uint, &[counter]);
        let (mut target, mut source) = (target.clone(), source.clone());
        self.element(&mut source, array, index);
        self.element(&mut target, array, index);
        let value = self.load(&source, element);
        self.store(&target, element, value);
        self.b.begin_continuing();
        let next = self.b.binary(Operator::Add, index, one);
        self.b.effect(Op::Store, &[counter, next]);
        let is_done = self.b.binary(Operator::Equal, next, length);
        self.b.end_loop(Some((is_done, true)));
    }
}

//! The first values of private and workgroup variables, which an entry point stores.

use shadewright_builder::{Operator, Place};
use shadewright_spirv::{LoopControl, SelectionControl};

use super::*;
use crate::effects::VariableSet;

impl Emitter<'_> {
    /// Stores the first values of private variables that depend on overrides.
    pub(super) fn initialise_private(&mut self, used: &VariableSet) {
        for id in used.iter() {
            let Variable { ty, initializer, .. } = self.module.variables[id];
            if let Some(initializer) = initializer.filter(|&it| self.module.info(it).constant.is_none()) {
                let (view, value) = (self.variable(id), self.value(initializer));
                self.store(&view, ty, value);
            }
        }
    }

    /// Sets workgroup variables to zero, with every invocation taking a share of each array.
    pub(super) fn initialise_workgroup(&mut self, variables: &[VariableId], index: Id, invocations: Id) {
        let (mut work, mut singles) = (Vec::new(), Vec::new());
        for &id in variables.iter().rev() {
            work.push(self.variable(id).place);
        }
        while let Some(place) = work.pop().filter(|_| !self.b.has_failed()) {
            match self.b.opcode(place.ty()) {
                Op::TypeArray => self.zero_array(place, index, invocations),
                Op::TypeStruct => {
                    for member in (0..self.b.type_operands(place.ty()).len() as u32).rev() {
                        work.push(place.clone());
                        self.b.member(work.last_mut().expect("just pushed"), member);
                    }
                }
                _ => singles.push(place),
            }
        }
        if !singles.is_empty() {
            let first = self.b.uint(0);
            let is_first = self.b.binary(Operator::Equal, index, first);
            let selection = self.b.begin_if(is_first, false, SelectionControl::NONE);
            singles.iter().for_each(|place| self.store_zero(place));
            self.b.end_if(selection);
        }
        self.workgroup_barrier();
    }

    fn store_zero(&mut self, place: &Place) {
        let zero = self.b.null(place.ty());
        self.b.store(place, zero);
    }

    /// Arrays of arrays count as one, so that a short outer array does not leave invocations idle.
    fn zero_array(&mut self, mut place: Place, index: Id, invocations: Id) {
        let (mut lengths, mut ty) = (Vec::new(), place.ty());
        while let (Op::TypeArray, &[element, length]) = (self.b.opcode(ty), self.b.type_operands(ty)) {
            lengths.push(length);
            ty = element;
        }
        let one = self.b.uint(1);
        let total = lengths.iter().fold(one, |total, &length| self.arithmetic(Operator::Multiply, total, length));
        let uint = self.ty(Type::U32);
        let counter = self.b.local_variable(uint, None);
        self.name_for_back_end(counter, "index");
        self.b.effect(Op::Store, &[counter, index]);
        self.b.begin_loop(LoopControl::NONE, &[]);
        let at = self.b.op(Op::Load, uint, &[counter]);
        let goes_on = self.b.binary(Operator::Less, at, total);
        self.b.break_unless(goes_on);
        let (mut indices, mut rest) = (Vec::new(), at);
        for &length in lengths[1..].iter().rev() {
            indices.push(self.b.op(Op::UMod, uint, &[rest, length]));
            rest = self.b.op(Op::UDiv, uint, &[rest, length]);
        }
        indices.into_iter().chain([rest]).rev().for_each(|index| self.b.index(&mut place, index));
        self.store_zero(&place);
        self.b.begin_continuing();
        let next = self.b.op(Op::IAdd, uint, &[at, invocations]);
        self.b.effect(Op::Store, &[counter, next]);
        self.b.end_loop(None);
    }
}

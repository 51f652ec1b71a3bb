//! Pointers, which are written as the places that they point to.

use shadewright_ir::{Id, Indices, TypeId};
use shadewright_spirv::Op;

use super::expressions::COMPONENTS;
use super::{Language, Precedence, Printer};

impl<L: Language> Printer<'_, L> {
    /// Writes the place that `pointer` points to.
    pub fn place(&mut self, pointer: Id) {
        let (root, indices) = self.module.path(pointer);
        self.place_within(root, &indices);
    }

    /// The pointer that access chains lead from to `pointer`, and all of their indices.
    pub fn path(&self, pointer: Id) -> (Id, Indices) {
        self.module.path(pointer)
    }

    /// Writes the place that `indices` lead to from the pointer `root`, which is no access chain.
    pub fn place_within(&mut self, root: Id, indices: &[Id]) {
        let module = self.module;
        let written = match self.program.aliases.get(root).present() {
            Some(parameter) => {
                self.name(parameter);
                0
            }
            None => L::root(self, root, indices),
        };
        let mut ty = module.indexed_type(module.pointee(root), &indices[..written]);
        for &index in &indices[written..] {
            if L::select(self, ty, index) {
                ty = module.indexed_type(ty, &[index]);
                continue;
            }
            ty = match module.index(index).filter(|_| module[ty].op == Op::TypeStruct || !self.names.has(index)) {
                Some(index) => self.member(ty, index),
                None => {
                    self.index(index);
                    module.member_type(ty, 0)
                }
            };
        }
    }

    /// Writes what selects a fixed member of a value of the type `ty`, and gives the member's type.
    pub fn member(&mut self, ty: TypeId, index: u32) -> TypeId {
        match (self.module[ty].op, COMPONENTS.get(index as usize)) {
            (Op::TypeStruct, _) => self.text.extend([".", self.names.member(ty, index)]),
            (Op::TypeVector, Some(component)) => self.text.extend([".", component]),
            _ => {
                self.push("[");
                self.number(index, "]");
            }
        }
        self.module.member_type(ty, index)
    }

    /// Writes `[index]`.
    pub fn index(&mut self, index: Id) {
        self.push("[");
        match self.module.scalar(self.module[index].ty) {
            _ if let Some(fixed) = self.module.index(index).filter(|_| !self.names.has(index)) => {
                self.number(fixed, "")
            }
            Some(scalar) if scalar.width() != 32 => {
                self.converted(index, shadewright_eval::Scalar::I32, Precedence::Statement)
            }
            _ => self.value(index, Precedence::Statement),
        }
        self.push("]");
    }

    /// Whether two pointers are written alike, with nothing in them that has an effect.
    pub(super) fn is_same_place(&self, one: Id, other: Id) -> bool {
        let ((root, indices), (other_root, others)) = (self.module.path(one), self.module.path(other));
        let is_same = |(&a, &b): (&Id, &Id)| {
            let is_read = |id: Id| self.module[id].op == Op::Load && !self.is_named(id);
            a == b || is_read(a) && is_read(b) && self.module.argument(a, 0) == self.module.argument(b, 0)
        };
        root == other_root && indices.len() == others.len() && indices.iter().zip(&others).all(is_same)
    }
}

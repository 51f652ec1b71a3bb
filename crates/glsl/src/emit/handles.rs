//! Passing samplers, images, ray queries and other handles to functions.
//!
//! A handle cannot be copied, so a function is given its address. What the callee needs to know beyond the pointer's
//! type is a [`Passing`], and a function is emitted once for each [`Signature`] that it is called with.

use shadewright_builder::{Place, Words};
use shadewright_spirv::{Id, Op, StorageClass};

use super::Emitter;
use crate::program::NodeId;
use crate::types::{Contents, Type};

/// The parameters of one instance of a function.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    /// Their types in SPIR-V.
    pub types: Words,
    /// The handles that are not simply a pointer, in order.
    pub handles: Vec<Passing>,
}

/// How one handle is passed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Passing {
    /// Which of the function's parameters in GLSL it is.
    pub position: usize,
    /// Accesses through it must be `NonUniform`.
    non_uniform: bool,
    /// SPIR-V passes only whole variables, except those of images and samplers. So the pointer may be to a variable
    /// that holds the handle, and this is the way to it. An index is one more parameter, after the pointer.
    path: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Member(u32),
    Index,
}

impl Emitter<'_> {
    pub(super) fn is_handle(&self, ty: Type) -> bool {
        self.types.contains(ty, Contents::OPAQUE | Contents::RAY_STATE)
    }

    /// Appends the arguments that stand for a handle. Returns how to read them, unless that is as a plain pointer.
    pub(super) fn pass_handle(&mut self, position: usize, argument: NodeId, values: &mut Words) -> Option<Passing> {
        let place = self.place(argument).place;
        let mut passing = Passing { position, non_uniform: place.non_uniform, path: Vec::new() };
        let is_typed = self.builder.opcode(self.builder.type_of(place.base())) == Op::TypePointer;
        let is_image = place.storage_class() == Some(StorageClass::UniformConstant)
            && self.builder.opcode(self.builder.innermost_element(place.ty())) != Op::TypeAccelerationStructureKHR;
        if place.storage_class().is_none() {
            // An acceleration structure that was made from its address is in no variable.
            values.push(self.builder.load(&place));
            return Some(passing);
        } else if is_image || !is_typed {
            values.push(self.builder.address(&place));
        } else {
            values.push(place.base());
            passing.path = self.pass_indices(&place, values);
        }
        (passing.non_uniform || !passing.path.is_empty()).then_some(passing)
    }

    fn pass_indices(&mut self, place: &Place, values: &mut Words) -> Vec<Step> {
        let mut ty = self.builder.place(place.base()).ty();
        let step = |&index: &Id| {
            let member = self.builder.constant_bits(index).filter(|_| self.builder.opcode(ty) == Op::TypeStruct);
            ty = self.builder.part_type(ty, member.unwrap_or(0) as u32);
            values.extend(member.is_none().then_some(index));
            member.map_or(Step::Index, |member| Step::Member(member as u32))
        };
        place.indices().iter().map(step).collect()
    }

    /// The callee's side: the handle that `base` and some of the `following` parameters stand for.
    pub(super) fn receive_handle(
        &mut self,
        passing: &Passing,
        (base, declared): (Id, Id),
        following: &mut impl Iterator<Item = Id>,
    ) -> Place {
        let mut place = match self.builder.opcode(self.builder.type_of(base)) {
            Op::TypePointer => self.builder.place(base),
            Op::TypeUntypedPointerKHR => self.builder.place_as(base, declared),
            _ => self.builder.value_place(base),
        };
        for &step in &passing.path {
            match step {
                Step::Member(index) => self.builder.member(&mut place, index),
                Step::Index => self.builder.index(&mut place, following.next().expect("the caller passed the index")),
            }
        }
        place.non_uniform = passing.non_uniform;
        place
    }
}

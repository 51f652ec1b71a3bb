//! Things that can be read and written, and what their qualifiers add to each access.

use shadewright_builder::{Access, Place};
use shadewright_eval::Scalar;
use shadewright_spirv::{Decoration, Id, MemoryAccess, Op, Scope, StorageClass};

use super::variables::declared_type;
use super::{Emitter, Slot};
use crate::memory::{Placement, bytes};
use crate::preprocess::Pragmas;
use crate::program::{Binary, NodeId, NodeKind, Usage, VariableId};
use crate::qualifiers::{Flags, Storage};
use crate::types::{Contents, StructId, Type};

/// A place, with what GLSL knows about it beyond what SPIR-V does.
#[derive(Clone)]
pub struct Target {
    pub place: Place,
    /// Its type in GLSL.
    pub ty: Type,
    /// The qualifiers of all that the access passes through.
    pub flags: Flags,
    /// Behind a buffer reference: the layout, and the union of the alignment and every offset so far.
    physical: Option<(Placement, u32)>,
    /// The workgroup copy of a mesh shader's output; 0 if there is none.
    copy: Id,
}

impl Target {
    #[inline]
    pub fn new(place: Place, ty: Type, flags: Flags) -> Self {
        Self { place, ty, flags, physical: None, copy: 0 }
    }
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, id: NodeId) -> Target {
        let node = &self.program.nodes[id];
        let mut target = match node.kind {
            _ if node.is_constant() => return self.value_target(id),
            NodeKind::Variable(variable) => return self.variable_target(variable),
            NodeKind::Member(base, index) => {
                let mut target = self.place(base);
                self.member(&mut target, index);
                target
            }
            NodeKind::Index(base, index) => {
                let (mut target, index) = (self.place(base), self.index_value(index));
                self.index(&mut target, index);
                self.open_descriptor(target, node.ty)
            }
            NodeKind::Swizzle(base, swizzle) => {
                let mut target = self.place(base);
                self.narrow_alignment(&mut target);
                self.builder.swizzle(&mut target.place, swizzle.components());
                target
            }
            NodeKind::Dereference(pointer) => match self.program.nodes[pointer].ty {
                Type::Reference(block) => self.dereference(pointer, block),
                _ => {
                    let descriptor = self.place(pointer);
                    self.open_descriptor(descriptor, node.ty)
                }
            },
            NodeKind::NonUniform(operand)
                if self.types.contains(node.ty, Contents::OPAQUE) || self.types.as_block(node.ty).is_some() =>
            {
                let mut target = self.place(operand);
                self.builder.make_non_uniform(&mut target.place);
                target
            }
            NodeKind::Binary(Binary::Comma, left, right) if self.is_handle(node.ty) => {
                self.discard_value(left);
                self.place(right)
            }
            _ => return self.value_target(id),
        };
        target.ty = node.ty;
        target
    }

    /// The value of a local number that has no qualifier to heed. Most names are of these, and need no place.
    #[inline]
    pub(super) fn plain_variable(&mut self, id: VariableId) -> Option<Id> {
        let variable = &self.program.variables[id];
        let is_plain =
            variable.qualifiers.storage == Storage::Local && (variable.qualifiers.flags - Flags::CONST).is_empty();
        match (self.slots[id], variable.ty) {
            (Slot::Pointer(pointer), Type::Numeric(shape)) if is_plain => {
                let ty = self.builder.shape(shape);
                Some(self.builder.op(Op::Load, ty, &[pointer]))
            }
            (Slot::Value(value), Type::Numeric(_)) if is_plain => Some(value),
            _ => None,
        }
    }

    fn value_target(&mut self, node: NodeId) -> Target {
        let value = self.value(node);
        Target::new(self.builder.value_place(value), self.program.nodes[node].ty, Flags::empty())
    }

    #[inline]
    fn variable_target(&mut self, id: VariableId) -> Target {
        let variable = &self.program.variables[id];
        let (ty, flags) = (variable.ty, variable.qualifiers.flags);
        if variable.qualifiers.storage != Storage::Local && self.is_in_heap(variable) {
            return self.heap_target(variable);
        }
        let mut target = match self.slot(id) {
            // A parameter may be given a descriptor from a heap.
            Slot::Pointer(pointer)
                if self.builder.opcode(self.builder.type_of(pointer)) == Op::TypeUntypedPointerKHR =>
            {
                let pointee = self.qualified_type(ty, &variable.qualifiers, super::types::Form::Plain);
                Target::new(self.builder.place_as(pointer, pointee), ty, flags)
            }
            Slot::Pointer(pointer) => Target::new(self.builder.place(pointer), ty, flags),
            Slot::Value(value) => Target::new(self.builder.value_place(value), ty, Flags::empty()),
            Slot::Handle => Target::new(self.handles[&id].clone(), ty, flags),
            Slot::None => unreachable!("`slot` declares the variable"),
        };
        target.place.non_uniform |= flags.contains(Flags::NON_UNIFORM);
        if variable.usage.contains(Usage::READ_BACK) {
            target.copy = self.copies[&id];
        }
        match variable.built_in {
            Some(built_in) if self.is_volatile(built_in) => target.flags |= Flags::VOLATILE,
            _ if variable.qualifiers.storage == Storage::Shared && !flags.intersects(Flags::ANY_COHERENT) => {
                target.flags |= Flags::WORKGROUP_COHERENT
            }
            _ => {}
        }
        if variable.built_in.is_some() && declared_type(variable) != ty {
            self.adapted(target, declared_type(variable))
        } else {
            target
        }
    }

    /// A built-in input as the type that GLSL gives it.
    fn adapted(&mut self, target: Target, declared: Type) -> Target {
        let (value, ty) = (self.load(&Target { ty: declared, ..target }), self.ty(target.ty));
        let value = match target.ty {
            matrix if matrix.is_matrix() => self.builder.op(Op::Transpose, ty, &[value]),
            Type::INT => self.builder.convert(value, Scalar::I32),
            _ => self.low_64_bits(value),
        };
        Target::new(self.builder.value_place(value), target.ty, Flags::empty())
    }

    pub(super) fn low_64_bits(&mut self, mask: Id) -> Id {
        let (low, ty) = (self.builder.shuffle(mask, &[0, 1]), self.builder.scalar(Scalar::U64));
        self.builder.op(Op::Bitcast, ty, &[low])
    }

    fn dereference(&mut self, pointer: NodeId, block: StructId) -> Target {
        let qualifiers = self.types.structs[block].block.as_ref().expect("a block");
        let (physical, own_flags) = (
            (Placement::of_block(&qualifiers.layout), crate::memory::reference_alignment(self.types, block)),
            self.pointer_flags(pointer),
        );
        let value = self.value(pointer);
        Target {
            physical: Some(physical),
            ..Target::new(self.builder.place(value), Type::Struct(block), qualifiers.flags | own_flags)
        }
    }

    /// The memory qualifiers of what holds a reference also apply behind it, however the reference is got at.
    fn pointer_flags(&self, pointer: NodeId) -> Flags {
        let (program, mut flags, mut open) =
            (self.program, Flags::empty(), smallvec::SmallVec::<[_; 4]>::from_slice(&[pointer]));
        while let Some(node) = open.pop() {
            match program.nodes[node].kind {
                NodeKind::Variable(id) => flags |= program.variables[id].qualifiers.flags,
                NodeKind::Call(id, _) => flags |= program.functions[id].qualifiers.flags,
                NodeKind::Member(base, index) => {
                    if let Type::Struct(id) = program.nodes[base].ty {
                        flags |= self.types.structs[id].members[index as usize].qualifiers.flags;
                    }
                    open.push(base);
                }
                NodeKind::Conditional(_, if_true, if_false) => open.extend([if_true, if_false]),
                NodeKind::Index(inner, _)
                | NodeKind::NonUniform(inner)
                | NodeKind::Assign(inner, _)
                | NodeKind::Update { target: inner, .. }
                | NodeKind::Binary(Binary::Comma, _, inner)
                | NodeKind::Binary(_, inner, _) => open.push(inner),
                _ => {}
            }
        }
        flags & Flags::MEMORY
    }

    fn member(&mut self, target: &mut Target, index: u32) {
        let Type::Struct(id) = target.ty else { return };
        let member = &self.types.structs[id].members[index as usize];
        target.flags |= member.qualifiers.flags;
        if let Some((placement, offsets)) = target.physical {
            target.physical =
                Some((placement.of_member(member), offsets | self.member_offsets(id, placement)[index as usize]));
        }
        self.builder.member(&mut target.place, self.member_index(id, index));
    }

    /// An index, which SPIR-V takes to be signed.
    #[inline]
    pub(super) fn index_value(&mut self, node: NodeId) -> Id {
        let value = self.value(node);
        let value = match self.program.nodes[node].ty.as_scalar() {
            Some(Scalar::U8 | Scalar::U16) => self.builder.convert(value, Scalar::U32),
            Some(Scalar::U32) if self.program.pragmas.contains(Pragmas::PROMOTE_INDICES) => {
                self.builder.convert(value, Scalar::U64)
            }
            _ => value,
        };
        if self.has_non_uniform { self.marked_index(node, value) } else { value }
    }

    pub(super) fn index(&mut self, target: &mut Target, index: Id) {
        match (target.physical, self.types.as_array(target.ty)) {
            (Some((placement, offsets)), Some((element, _))) => {
                let count = self.builder.constant_bits(index).unwrap_or(1) as u32;
                target.physical = Some((placement, offsets | self.stride(element, placement).wrapping_mul(count)))
            }
            _ => self.narrow_alignment(target),
        }
        self.builder.index(&mut target.place, index);
    }

    /// A part of a vector or a matrix is aligned only as its components are.
    #[inline]
    fn narrow_alignment(&self, target: &mut Target) {
        if let Some((_, offsets)) = &mut target.physical {
            *offsets |= self.types.scalar_of(target.ty).map_or(0, bytes);
        }
    }

    /// The scope at which memory with these qualifiers is coherent, in the Vulkan memory model.
    pub(super) fn coherence(&self, flags: Flags) -> Option<Scope> {
        let scopes = [
            (Flags::COHERENT | Flags::VOLATILE | Flags::QUEUE_FAMILY_COHERENT, Scope::QueueFamily),
            (Flags::DEVICE_COHERENT, Scope::Device),
            (Flags::WORKGROUP_COHERENT, Scope::Workgroup),
            (Flags::SUBGROUP_COHERENT, Scope::Subgroup),
            (Flags::SHADER_CALL_COHERENT, Scope::ShaderCallKHR),
        ];
        scopes
            .iter()
            .find(|(flag, _)| flags.intersects(*flag))
            .map(|&(_, scope)| scope)
            .filter(|_| self.has_vulkan_memory_model())
    }

    /// The place with the memory operands that its qualifiers and its address call for.
    #[inline]
    pub(super) fn accessed<'t>(&self, target: &'t Target) -> std::borrow::Cow<'t, Place> {
        if !target.flags.intersects(Flags::MEMORY - Flags::READ_ONLY - Flags::WRITE_ONLY - Flags::RESTRICT)
            && target.physical.is_none()
        {
            return std::borrow::Cow::Borrowed(&target.place);
        }
        use StorageClass as S;
        let (mut access, flags) = (Access::default(), target.flags);
        let is_shared = matches!(
            target.place.storage_class(),
            Some(S::Uniform | S::Workgroup | S::StorageBuffer | S::PhysicalStorageBuffer)
        );
        let is_modelled = self.has_vulkan_memory_model() && !self.types.contains(target.ty, Contents::OPAQUE);
        let bits = [
            (is_modelled && flags.contains(Flags::VOLATILE), MemoryAccess::Volatile),
            (is_modelled && is_shared && flags.contains(Flags::NON_PRIVATE), MemoryAccess::NonPrivatePointer),
            (is_shared && flags.contains(Flags::NONTEMPORAL), MemoryAccess::Nontemporal),
        ];
        bits.iter().filter(|&&(is_set, _)| is_set).for_each(|&(_, bit)| access.flags |= bit);
        access.coherence = self.coherence(flags).filter(|_| is_shared);
        if let Some((_, offsets)) = target.physical {
            let component = if self.types.contains(target.ty, Contents::WIDE) {
                8
            } else {
                self.types.scalar_of(self.types.innermost(target.ty)).map_or(1, bytes)
            };
            access.alignment = component.max(1 << offsets.trailing_zeros());
        }
        let mut place = target.place.clone();
        place.access = access;
        std::borrow::Cow::Owned(place)
    }

    pub(super) fn address(&mut self, target: &Target) -> Id {
        self.builder.address(&target.place)
    }

    #[inline]
    pub(super) fn load(&mut self, target: &Target) -> Id {
        let place =
            if target.copy != 0 { std::borrow::Cow::Owned(self.in_copy(target)) } else { self.accessed(target) };
        let value = self.builder.load(&place);
        // In a buffer a boolean is an integer, and an aggregate has a layout.
        let is_as_stored = matches!(target.ty, Type::Numeric(shape) if shape.scalar != Scalar::Bool)
            || self.types.contains(target.ty, Contents::OPAQUE | Contents::UNSIZED);
        if is_as_stored {
            return value;
        }
        let ty = self.ty(target.ty);
        let plain = self.builder.relayout(value, ty);
        if place.non_uniform {
            self.builder.mark(plain, Decoration::NonUniform);
        }
        plain
    }

    #[inline]
    pub(super) fn store(&mut self, target: &Target, value: Id) {
        if target.copy != 0 {
            self.store_at(&self.accessed(target), value);
            let copy = self.in_copy(target);
            return self.store_at(&copy, value);
        }
        self.store_at(&self.accessed(target), value);
    }

    #[inline]
    fn store_at(&mut self, place: &Place, value: Id) {
        let value = match self.builder.scalar_of(place.ty()) {
            Some(scalar) if !place.swizzle().is_empty() => self.builder.convert(value, scalar),
            _ => self.builder.relayout(value, place.ty()),
        };
        self.builder.store(place, value);
    }

    /// Stores what an `out` parameter gave, converted to the argument's type.
    pub(super) fn store_converted(&mut self, target: &Target, value: Id) {
        let value = self.convert(value, target.ty);
        self.store(target, value);
    }

    /// The same part of an output's workgroup copy.
    fn in_copy(&mut self, target: &Target) -> Place {
        let mut place = self.builder.place(target.copy);
        for &index in target.place.indices() {
            match self.builder.constant_bits(index).filter(|_| self.builder.opcode(place.ty()) == Op::TypeStruct) {
                Some(member) => self.builder.member(&mut place, member as u32),
                None => self.builder.index(&mut place, index),
            }
        }
        if !target.place.swizzle().is_empty() {
            self.builder.swizzle(&mut place, target.place.swizzle());
        }
        place.access.coherence = self.coherence(Flags::WORKGROUP_COHERENT);
        place
    }
}

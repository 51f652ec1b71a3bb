//! Descriptor heaps. A descriptor's size is known only when the pipeline is made, so offsets are specialization constants.

use shadewright_builder::Operator;
use shadewright_builder::layout::Rules;
use shadewright_eval::Scalar;
use shadewright_source::Idx;
use shadewright_spirv::{BuiltIn, Decoration, Id, Op, StorageClass};

use super::Emitter;
use super::places::Target;
use super::types::Form;
use crate::memory::Placement;
use crate::program::{NodeId, Variable};
use crate::qualifiers::{Key, Storage};
use crate::types::{Contents, StructId, Type};

impl Emitter<'_> {
    #[inline]
    pub(super) fn is_in_heap(&self, variable: &Variable) -> bool {
        variable.qualifiers.storage.is_heap() || variable.qualifiers.layout.has(Key::DescriptorHeap)
    }

    fn buffer_class(&self, block: StructId) -> StorageClass {
        let is_uniform = self.types.structs[block].block.as_ref().is_some_and(|it| it.storage == Storage::Uniform);
        if is_uniform { StorageClass::Uniform } else { StorageClass::StorageBuffer }
    }

    pub(super) fn descriptor_type(&mut self, block: StructId) -> Id {
        self.builder.ty(Op::TypeBufferEXT, &[self.buffer_class(block).0])
    }

    /// A heap, seen as the type of one of the variables that alias it.
    pub(super) fn heap_target(&mut self, variable: &Variable) -> Target {
        let (qualifiers, layout) = (&variable.qualifiers, &variable.qualifiers.layout);
        let is_samplers =
            qualifiers.storage == Storage::SamplerHeap || matches!(self.types.innermost(variable.ty), Type::Sampler(_));
        let mut heap = self.heap(if is_samplers { BuiltIn::SamplerHeapEXT } else { BuiltIn::ResourceHeapEXT });
        if let Some(offset) = layout.get(Key::HeapOffset).map(|node| self.value(NodeId::from_index(node as usize))) {
            let byte = self.builder.scalar(Scalar::U8);
            let bytes = self.builder.array(byte, None, Some(1));
            let mut place = self.builder.place_as(heap, bytes);
            self.builder.index(&mut place, offset);
            heap = self.builder.address(&place);
        }
        let placement = Placement { rules: Rules::Scalar, row_major: layout.get(Key::RowMajor) == Some(1) };
        let ty = match self.types.as_array(variable.ty).filter(|_| !qualifiers.storage.is_heap()) {
            Some((element, length)) => {
                let element = self.types.as_block(element).map_or(element, Type::Descriptor);
                let (id, length) =
                    (self.qualified_type(element, qualifiers, Form::Heap(placement)), self.length(length));
                match layout.get(Key::DescriptorStride).map(|stride| self.builder.uint(stride)) {
                    Some(stride) => self.builder.array_with_stride_id(id, length, stride),
                    None => self.heap_array(element, id, length, placement),
                }
            }
            None => self.qualified_type(variable.ty, qualifiers, Form::Heap(placement)),
        };
        Target::new(self.builder.place_as(heap, ty), variable.ty, qualifiers.flags)
    }

    fn heap(&mut self, built_in: BuiltIn) -> Id {
        self.built_ins.iter().find(|&&(own, ..)| own == built_in).map(|&(.., variable)| variable).unwrap_or_else(|| {
            let heap = self.builder.untyped_variable(StorageClass::UniformConstant, None);
            self.builder.decorate(heap, Decoration::BuiltIn, &[built_in.0]);
            self.built_ins.push((built_in, StorageClass::UniformConstant, heap));
            heap
        })
    }

    /// If a place holds a buffer's descriptor and the buffer is what is wanted, that buffer.
    #[inline]
    pub(super) fn open_descriptor(&mut self, target: Target, wanted: Type) -> Target {
        let (Type::Struct(block), Op::TypeBufferEXT) = (wanted, self.builder.opcode(target.place.ty())) else {
            return target;
        };
        let (descriptor, ty) = (self.address(&target), self.ty(wanted));
        let ty = self.builder.pointer(self.buffer_class(block), ty);
        let pointer = self.builder.op(Op::BufferPointerEXT, ty, &[descriptor]);
        Target::new(self.builder.place(pointer), wanted, target.flags)
    }

    pub(super) fn heap_array(&mut self, element: Type, id: Id, length: Option<Id>, placement: Placement) -> Id {
        if !self.types.contains(element, Contents::OPAQUE) {
            let stride = self.stride(element, placement);
            return self.builder.array(id, length, Some(stride));
        }
        let (size, alignment) = self.heap_extent(element, id, placement);
        let stride = self.aligned(size, alignment);
        self.builder.array_with_stride_id(id, length, stride)
    }

    pub(super) fn place_heap_members(&mut self, ty: Id, id: StructId, offsets: Vec<Id>) {
        if !offsets.is_empty() && self.types.contains(Type::Struct(id), Contents::UNSIZED) {
            self.builder.decorate(ty, Decoration::Block, &[]);
        }
        for (index, offset) in (0..).zip(offsets) {
            match self
                .builder
                .constant_bits(offset)
                .filter(|_| !self.types.contains(Type::Struct(id), Contents::OPAQUE))
            {
                Some(known) => self.builder.decorate_member(ty, index, Decoration::Offset, &[known as u32]),
                None => self.builder.decorate_member(ty, index, Decoration::OffsetIdEXT, &[offset]),
            }
        }
    }

    /// A structure's offsets, size and alignment.
    pub(super) fn heap_layout(&mut self, types: &[Id], id: StructId, placement: Placement) -> (Vec<Id>, Id, Id) {
        let (mut offsets, mut end, mut widest) = (Vec::new(), self.builder.uint(0), self.builder.uint(1));
        for (&ty, member) in types.iter().zip(&self.types.structs[id].members) {
            let (size, alignment) =
                match member.qualifiers.layout.get(Key::DescriptorSize).map(|size| self.builder.uint(size)) {
                    Some(size) if !member.ty.is_array() => (size, size),
                    _ => self.heap_extent(member.ty, ty, placement.of_member(member)),
                };
            let offset = member
                .qualifiers
                .layout
                .get(Key::Offset)
                .map(|offset| self.builder.uint(offset))
                .unwrap_or_else(|| self.aligned(end, alignment));
            end = self.constant_op(Operator::Add, offset, size);
            // Alignments are powers of two, so this is the larger.
            widest = self.aligned(widest, alignment);
            offsets.push(offset);
        }
        (offsets, end, widest)
    }

    fn heap_extent(&mut self, ty: Type, id: Id, placement: Placement) -> (Id, Id) {
        match (ty, self.types.as_array(ty)) {
            _ if !self.types.contains(ty, Contents::OPAQUE) => {
                let extent = self.extents.of(self.types, ty, placement);
                (self.builder.uint(extent.size as u32), self.builder.uint(extent.alignment))
            }
            (_, Some((element, length))) => {
                let (size, alignment) = self.heap_extent(element, self.builder.part_type(id, 0), placement);
                let (stride, count) = (self.aligned(size, alignment), self.builder.uint(length.or_default()));
                (self.constant_op(Operator::Multiply, stride, count), alignment)
            }
            (Type::Struct(definition), _) => {
                let types = self.builder.type_operands(id).to_vec();
                let (_, size, alignment) = self.heap_layout(&types, definition, placement);
                (size, alignment)
            }
            _ => {
                let uint = self.builder.scalar(Scalar::U32);
                let size = self.builder.global_op(Op::ConstantSizeOfEXT, uint, &[id]);
                (size, size)
            }
        }
    }

    /// The first multiple of `alignment` at or after `offset`.
    fn aligned(&mut self, offset: Id, alignment: Id) -> Id {
        if offset == alignment || self.builder.constant_bits(offset) == Some(0) {
            return offset;
        }
        let excess = self.constant_op(Operator::Modulo, offset, alignment);
        let missing = self.constant_op(Operator::Subtract, alignment, excess);
        let padding = self.constant_op(Operator::Modulo, missing, alignment);
        self.constant_op(Operator::Add, offset, padding)
    }

    fn constant_op(&mut self, operator: Operator, left: Id, right: Id) -> Id {
        let (op, [a, b]) = (
            operator.opcode(Scalar::U32),
            [left, right].map(|it| {
                self.builder.constant_bits(it).map(|bits| shadewright_eval::Value::scalar(Scalar::U32, bits))
            }),
        );
        match a.zip(b).and_then(|(a, b)| shadewright_eval::evaluate(op, a.shape, &[a, b])) {
            Some((value, _)) => self.builder.value(&value),
            None => self.builder.spec_op(op, self.builder.type_of(left), &[left, right]),
        }
    }
}

//! Types. An explicit layout is part of a type's identity.

use std::hash::{Hash, Hasher};

use shadewright_eval::{Scalar, Shape};
use shadewright_source::limits;
use shadewright_spirv::{Capability, Decoration, Dim, FPEncoding, Id, ImageFormat, Op, StorageClass};

use crate::section::{Key, push};
use crate::{Builder, IdInfo, Traits, Words};

/// How a matrix lies in a buffer. SPIR-V says this on the member that holds it, and not on its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// The bytes from one column to the next, or from one row to the next.
    pub stride: u32,
    /// Whether it is stored as rows.
    pub row_major: bool,
}

/// A member of a structure type. One without a layout can be made from its type alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The member's type.
    pub ty: Id,
    /// In bytes, if the structure has an explicit layout.
    pub offset: Option<u32>,
    /// For a matrix, or an array of them, in an explicit layout.
    pub matrix: Option<MatrixLayout>,
}

impl From<Id> for Member {
    fn from(ty: Id) -> Self {
        Self { ty, offset: None, matrix: None }
    }
}

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy, Debug)]
pub struct ImageType {
    /// The type of the components that reading gives.
    pub texel: Scalar,
    /// Its dimensions, or that it is a buffer or an attachment.
    pub dim: Dim,
    /// Whether it holds depths that sampling compares with.
    pub depth: bool,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether each texel has several samples.
    pub multisampled: bool,
    /// Read and written without a sampler.
    pub storage: bool,
    /// `Unknown` for all but storage images.
    pub format: ImageFormat,
}

impl Builder {
    /// Any type that has no layout, from its instruction's operands.
    #[inline]
    pub fn ty(&mut self, op: Op, operands: &[u32]) -> Id {
        self.intern_type(op, operands, 0).0
    }

    /// The type of no value.
    pub fn void(&mut self) -> Id {
        self.ty(Op::TypeVoid, &[])
    }

    /// A scalar type. The capability that a narrow one needs depends on how it is used, and is settled at the end.
    #[inline]
    pub fn scalar(&mut self, scalar: Scalar) -> Id {
        match self.vector_types[scalar as usize][0] {
            0 => self.new_scalar(scalar),
            known => known,
        }
    }

    /// A vector, or the scalar itself if `size` is 1.
    #[inline]
    pub fn vector(&mut self, scalar: Scalar, size: u32) -> Id {
        match self.vector_types[scalar as usize].get(size as usize - 1) {
            Some(&known @ 1..) => known,
            _ => self.new_vector(scalar, size),
        }
    }

    #[inline(never)]
    fn new_vector(&mut self, scalar: Scalar, size: u32) -> Id {
        let component = self.scalar(scalar);
        let id = if size == 1 { component } else { self.ty(Op::TypeVector, &[component, size]) };
        if let Some(known) = self.vector_types[scalar as usize].get_mut(size as usize - 1) {
            *known = id;
        }
        id
    }

    /// A scalar, vector or matrix.
    #[inline]
    pub fn shape(&mut self, shape: Shape) -> Id {
        let column = self.vector(shape.scalar, shape.rows.into());
        if shape.columns == 1 { column } else { self.ty(Op::TypeMatrix, &[column, shape.columns.into()]) }
    }

    /// An array whose length is a constant; a runtime array if there is none.
    pub fn array(&mut self, element: Id, length: Option<Id>, stride: Option<u32>) -> Id {
        let salt = stride.map_or(0, |stride| u64::from(stride) << 16 | 1 << 63);
        let (id, is_new) = match length {
            Some(length) => self.intern_type(Op::TypeArray, &[element, length], salt),
            None => self.intern_type(Op::TypeRuntimeArray, &[element], salt),
        };
        if let Some(stride) = stride.filter(|_| is_new) {
            self.decorate(id, Decoration::ArrayStride, &[stride]);
        }
        id
    }

    /// An array whose stride is a constant or a specialization constant, as in a descriptor heap.
    pub fn array_with_stride_id(&mut self, element: Id, length: Option<Id>, stride: Id) -> Id {
        let (op, operands): (_, Words) = (
            if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray },
            [element].into_iter().chain(length).collect(),
        );
        let (id, _) = self.intern_type(op, &operands, u64::from(stride) << 16 | 1 << 62);
        self.decorate(id, Decoration::ArrayStrideIdEXT, &[stride]);
        id
    }

    /// A structure, and whether it is new, which is when the caller names and decorates it.
    /// `identity` is the caller's: it keeps structures with equal members apart.
    pub fn structure(&mut self, identity: u64, members: &[Member]) -> (Id, bool) {
        self.within(limits::STRUCT_MEMBERS, members.len());
        let mut hasher = rustc_hash::FxHasher::default();
        (identity, members).hash(&mut hasher);
        let types: Words = members.iter().map(|member| member.ty).collect();
        let (id, is_new) = self.intern_type(Op::TypeStruct, &types, hasher.finish());
        for (index, member) in (0..).zip(members).filter(|_| is_new) {
            if let Some(offset) = member.offset {
                self.decorate_member(id, index, Decoration::Offset, &[offset]);
            }
            if let Some(MatrixLayout { stride, row_major }) = member.matrix {
                self.decorate_member(
                    id,
                    index,
                    if row_major { Decoration::RowMajor } else { Decoration::ColMajor },
                    &[],
                );
                self.decorate_member(id, index, Decoration::MatrixStride, &[stride]);
            }
        }
        (id, is_new)
    }

    /// A structure with no name and no layout, such as the result of `OpIAddCarry`.
    pub fn tuple(&mut self, members: &[Id]) -> Id {
        self.ty(Op::TypeStruct, members)
    }

    /// The type of a pointer to `pointee` in a storage class.
    #[inline]
    pub fn pointer(&mut self, class: StorageClass, pointee: Id) -> Id {
        let latest = self.ids[pointee as usize].pointer;
        if latest != 0 && self.globals.words[self.ids[latest as usize].at as usize + 2] == class.0 {
            return latest;
        }
        let id = self.ty(Op::TypePointer, &[class.0, pointee]);
        self.ids[pointee as usize].pointer = id;
        id
    }

    /// A physical pointer type whose pointee may mention it. [`Self::define_pointer`] must follow.
    pub fn forward_pointer(&mut self) -> Id {
        let id = self.id();
        self.require_row(Op::TypeForwardPointer.row());
        push(&mut self.globals.words, Op::TypeForwardPointer, [id, StorageClass::PhysicalStorageBuffer.0], &[]);
        id
    }

    /// Says what a pointer from [`Self::forward_pointer`] points to.
    pub fn define_pointer(&mut self, id: Id, pointee: Id) {
        let tail = [StorageClass::PhysicalStorageBuffer.0, pointee];
        self.define_type(id, Key::new(Op::TypePointer, None, &tail, 0));
    }

    /// An image type, with the capabilities that its kind and its format need.
    pub fn image(&mut self, image: ImageType) -> Id {
        let ImageType { texel, dim, depth, arrayed, multisampled, storage, format } = image;
        let needed = match (dim, storage) {
            (Dim::Dim1D, false) => Some(Capability::Sampled1D),
            (Dim::Dim1D, true) => Some(Capability::Image1D),
            (Dim::Rect, false) => Some(Capability::SampledRect),
            (Dim::Rect, true) => Some(Capability::ImageRect),
            (Dim::Buffer, false) => Some(Capability::SampledBuffer),
            (Dim::Buffer, true) => Some(Capability::ImageBuffer),
            (Dim::Cube, false) if arrayed => Some(Capability::SampledCubeArray),
            (Dim::Cube, true) if arrayed => Some(Capability::ImageCubeArray),
            (Dim::Dim2D, true) if multisampled => Some(Capability::StorageImageMultisample),
            _ => None,
        };
        let further = [
            (multisampled && storage && arrayed).then_some(Capability::ImageMSArray),
            (texel.width() == 64).then_some(Capability::Int64ImageEXT),
            (texel == Scalar::F16).then_some(Capability::Float16ImageAMD),
        ];
        further.into_iter().chain([needed]).flatten().for_each(|capability| self.require(capability));
        self.require_row(dim.row());
        self.require_row(format.row());
        let (texel, sampled) = (self.scalar(texel), 1 + u32::from(storage));
        self.ty(Op::TypeImage, &[texel, dim.0, depth.into(), arrayed.into(), multisampled.into(), sampled, format.0])
    }

    /// The operands of a type's instruction, after its result id.
    #[inline]
    pub fn type_operands(&self, ty: Id) -> &[u32] {
        self.definition(ty).get(1..).unwrap_or_default()
    }

    /// The type of the components of a scalar, a vector or any kind of matrix.
    #[inline]
    pub fn scalar_of(&self, ty: Id) -> Option<Scalar> {
        self.ids[ty as usize].scalar
    }

    /// The type of a composite's part. Only structures look at `index`.
    #[inline]
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        self.type_operands(ty)[if self.opcode(ty) == Op::TypeStruct { index as usize } else { 0 }]
    }

    /// The number of a composite's parts, if it does not depend on specialization; 1 for a scalar.
    pub fn part_count(&self, ty: Id) -> Option<u32> {
        match (self.opcode(ty), self.type_operands(ty)) {
            (Op::TypeVector | Op::TypeMatrix, &[_, count]) => Some(count),
            (Op::TypeArray | Op::TypeVectorIdEXT, &[_, length]) => self.constant_bits(length).map(|it| it as u32),
            (Op::TypeStruct, members) => Some(members.len() as u32),
            (Op::TypeBool | Op::TypeInt | Op::TypeFloat, _) => Some(1),
            _ => None,
        }
    }

    /// Whether a type is a boolean, an integer or a float.
    #[inline]
    pub fn is_scalar(&self, ty: Id) -> bool {
        matches!(self.opcode(ty), Op::TypeBool | Op::TypeInt | Op::TypeFloat)
    }

    /// The type of the same shape as `ty`, with other components.
    pub fn with_scalar(&mut self, ty: Id, scalar: Scalar) -> Id {
        if self.scalar_of(ty) == Some(scalar) {
            ty
        } else if self.is_scalar(ty) {
            self.scalar(scalar)
        } else {
            let mut operands = Words::from_slice(self.type_operands(ty));
            operands[0] = self.with_scalar(operands[0], scalar);
            self.ty(self.opcode(ty), &operands)
        }
    }

    fn new_scalar(&mut self, scalar: Scalar) -> Id {
        let (encoding, traits, capability) = match scalar {
            Scalar::Bool => (None, Traits::HAS_BOOL, None),
            Scalar::I8 | Scalar::U8 => (None, Traits::HAS_INT8, None),
            Scalar::I16 | Scalar::U16 => (None, Traits::HAS_INT16, None),
            Scalar::F16 => (None, Traits::HAS_FLOAT16, None),
            Scalar::I32 | Scalar::U32 | Scalar::F32 => (None, Traits::empty(), None),
            Scalar::I64 | Scalar::U64 => (None, Traits::empty(), Some(Capability::Int64)),
            Scalar::F64 => (None, Traits::empty(), Some(Capability::Float64)),
            Scalar::BF16 => (Some(FPEncoding::BFloat16KHR), Traits::HAS_OTHER_16, None),
            Scalar::E4M3 => (Some(FPEncoding::Float8E4M3EXT), Traits::HAS_OTHER_8, None),
            Scalar::E5M2 => (Some(FPEncoding::Float8E5M2EXT), Traits::HAS_OTHER_8, None),
            Scalar::E8M0 => (Some(FPEncoding::Float8UnsignedE8M0EXT), Traits::HAS_OTHER_8, None),
            Scalar::MXInt8 => (Some(FPEncoding::MXInt8EXT), Traits::HAS_OTHER_8, None),
            Scalar::E2M3 => (Some(FPEncoding::Float6E2M3EXT), Traits::empty(), None),
            Scalar::E3M2 => (Some(FPEncoding::Float6E3M2EXT), Traits::empty(), None),
            Scalar::E2M1 => (Some(FPEncoding::Float4E2M1EXT), Traits::empty(), None),
        };
        capability.into_iter().for_each(|capability| self.require(capability));
        self.require_row(encoding.and_then(FPEncoding::row));
        let id = match encoding {
            _ if scalar == Scalar::Bool => self.ty(Op::TypeBool, &[]),
            _ if scalar.is_integer() => self.ty(Op::TypeInt, &[scalar.width(), scalar.is_signed().into()]),
            Some(encoding) => self.ty(Op::TypeFloat, &[scalar.width(), encoding.0]),
            None => self.ty(Op::TypeFloat, &[scalar.width()]),
        };
        self.ids[id as usize] = IdInfo { scalar: Some(scalar), traits, ..self.ids[id as usize] };
        self.narrow.declare(traits);
        self.vector_types[scalar as usize][0] = id;
        id
    }

    fn intern_type(&mut self, op: Op, operands: &[u32], salt: u64) -> (Id, bool) {
        let key = Key::new(op, None, self.fitting(2, operands), salt);
        if let Some(id) = self.globals.find(key) {
            return (id, false);
        }
        let id = self.id();
        self.define_type(id, key);
        (id, true)
    }

    fn define_type(&mut self, id: Id, key: Key) {
        let at = self.globals.insert(key, id);
        self.require_op(key.op);
        let (parts, is_numeric) = match key.op {
            Op::TypeStruct => (key.tail, false),
            Op::TypeArray | Op::TypeRuntimeArray => (&key.tail[..key.tail.len().min(1)], false),
            Op::TypeVector
            | Op::TypeMatrix
            | Op::TypeVectorIdEXT
            | Op::TypeCooperativeMatrixKHR
            | Op::TypeCooperativeMatrixNV => (&key.tail[..key.tail.len().min(1)], true),
            _ => (&[][..], false),
        };
        let parts = || parts.iter().filter_map(|&part| self.ids.get(part as usize));
        let traits = parts().fold(Traits::empty(), |all, part| all | part.traits) & Traits::CONTENTS;
        let scalar = parts().next().filter(|_| is_numeric).and_then(|part| part.scalar);
        self.ids[id as usize] = IdInfo { ty: 0, pointer: 0, at, scalar, traits };
        match (key.op, key.tail) {
            (Op::TypePointer, &[class, pointee]) => self.require_storage(StorageClass(class), pointee),
            (Op::TypeVector, &[_, size]) if size > 4 => self.require(Capability::LongVectorEXT),
            (Op::TypeCooperativeMatrixKHR, _) => match scalar {
                Some(Scalar::BF16) => self.require(Capability::BFloat16CooperativeMatrixKHR),
                Some(Scalar::E4M3 | Scalar::E5M2) => self.require(Capability::Float8CooperativeMatrixEXT),
                _ => {}
            },
            _ => {}
        }
    }
}

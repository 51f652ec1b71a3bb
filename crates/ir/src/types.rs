//! Types: a view of each, questions about them, and making them.

use shadewright_eval::{MAX_COMPONENTS, Scalar, Shape};
use shadewright_spirv::{Decoration, FPEncoding, Op, StorageClass};

use crate::{Id, ImageType, Module, TypeId};

/// What a [`TypeId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type<'a> {
    /// The result of a function that has none.
    Void,
    /// A Boolean or a number.
    Scalar(Scalar),
    /// A vector whose length is a literal.
    Vector {
        /// A scalar type.
        component: TypeId,
        /// How many components it has.
        count: u32,
    },
    /// A matrix.
    Matrix {
        /// A vector type.
        column: TypeId,
        /// How many columns it has.
        count: u32,
    },
    /// An array of a fixed length.
    Array {
        /// The type of each element.
        element: TypeId,
        /// A constant, or a specialization constant.
        length: Id,
    },
    /// An array whose length is that of its buffer or its descriptor set.
    RuntimeArray {
        /// The type of each element.
        element: TypeId,
    },
    /// A structure. [`Module::members`] also gives the members' names and decorations.
    Struct {
        /// The type of each member.
        members: &'a [TypeId],
    },
    /// A pointer.
    Pointer {
        /// The memory that it points into.
        class: StorageClass,
        /// What it points to; `NONE` if the pointer is untyped.
        pointee: TypeId,
    },
    /// A function's signature.
    Function {
        /// What it returns.
        result: TypeId,
        /// The type of each parameter.
        parameters: &'a [TypeId],
    },
    /// A texture, a storage image, a texel buffer or an attachment.
    Image(ImageType),
    /// The state that a texture is sampled with.
    Sampler,
    /// An image with its sampler.
    SampledImage {
        /// An image type.
        image: TypeId,
    },
    /// Any other, by its opcode; `OpNop` for [`TypeId::NONE`].
    Other(Op),
}

impl Module {
    /// What `ty` is.
    #[inline]
    pub fn ty(&self, ty: TypeId) -> Type<'_> {
        let part = |index| self.argument(ty, index).as_type();
        let parts = |first| bytemuck::cast_slice(self.literals_from(ty, first));
        match self[ty].op {
            Op::TypeVoid => Type::Void,
            Op::TypeVector => Type::Vector { component: part(0), count: self.literal(ty, 1) },
            Op::TypeMatrix => Type::Matrix { column: part(0), count: self.literal(ty, 1) },
            Op::TypeArray => Type::Array { element: part(0), length: self.argument(ty, 1) },
            Op::TypeRuntimeArray => Type::RuntimeArray { element: part(0) },
            Op::TypeStruct => Type::Struct { members: parts(0) },
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                Type::Pointer { class: StorageClass(self.literal(ty, 0)), pointee: part(1) }
            }
            Op::TypeFunction => Type::Function { result: part(0), parameters: parts(1) },
            Op::TypeImage => Type::Image(self.read_image_type(ty)),
            Op::TypeSampler => Type::Sampler,
            Op::TypeSampledImage => Type::SampledImage { image: part(0) },
            op => self.scalar(ty).map_or(Type::Other(op), Type::Scalar),
        }
    }

    /// What the type of the value `id` is.
    #[inline]
    pub fn type_of(&self, id: Id) -> Type<'_> {
        self.ty(self[id].ty)
    }

    /// What `ty` is, if it is a Boolean or a number.
    #[inline(always)]
    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        match (self[ty].op, self.operands(ty)) {
            (Op::TypeFloat, [32]) => Some(Scalar::F32),
            (Op::TypeInt, &[32, signed]) => Some(if signed != 0 { Scalar::I32 } else { Scalar::U32 }),
            _ => self.rarer_scalar(ty),
        }
    }

    fn rarer_scalar(&self, ty: TypeId) -> Option<Scalar> {
        match (self[ty].op, self.operands(ty)) {
            (Op::TypeBool, _) => Some(Scalar::Bool),
            (Op::TypeInt, &[width, signed]) => Scalar::integer(width, signed != 0),
            (Op::TypeFloat, &[width, ref encoding @ ..]) => {
                Scalar::float(width, encoding.first().copied().map(FPEncoding))
            }
            _ => None,
        }
    }

    /// The bits of an integer or a float type, even of a width that [`Scalar`] lacks.
    #[inline]
    pub fn width(&self, ty: TypeId) -> Option<u32> {
        matches!(self[ty].op, Op::TypeInt | Op::TypeFloat).then(|| self.literal(ty, 0))
    }

    /// How many components `ty` has, if it is a vector.
    #[inline]
    pub fn vector_size(&self, ty: TypeId) -> Option<u32> {
        (self[ty].op == Op::TypeVector).then(|| self.literal(ty, 1))
    }

    /// The shape of `ty`, if its values fit an [`eval` value](shadewright_eval::Value).
    #[inline]
    pub fn shape(&self, ty: TypeId) -> Option<Shape> {
        let (size, part) = (|ty| u8::try_from(self.literal(ty, 1)).ok(), |ty| self.member_type(ty, 0));
        let shape = match self[ty].op {
            Op::TypeVector => Shape::vector(self.scalar(part(ty))?, size(ty)?),
            Op::TypeMatrix => Shape::matrix(self.scalar(part(part(ty)))?, size(ty)?, size(part(ty))?),
            _ => return self.scalar(ty).map(Shape::scalar),
        };
        (shape.count() <= MAX_COMPONENTS).then_some(shape)
    }

    /// How many members a composite has, unless that is decided after compilation.
    #[inline]
    pub fn member_count(&self, ty: TypeId) -> Option<u32> {
        match self[ty].op {
            Op::TypeVector | Op::TypeMatrix => Some(self.literal(ty, 1)),
            Op::TypeArray => self.index(self.argument(ty, 1)),
            Op::TypeStruct => Some(self[ty].operand_count() as u32),
            _ => None,
        }
    }

    /// The type of a composite's member. The index matters only for a structure.
    #[inline]
    pub fn member_type(&self, ty: TypeId, index: u32) -> TypeId {
        self.argument(ty, if self[ty].op == Op::TypeStruct { index as usize } else { 0 }).as_type()
    }

    /// The type that the indices of an access chain lead to from `ty`.
    pub fn indexed_type(&self, ty: TypeId, indices: &[Id]) -> TypeId {
        indices.iter().fold(ty, |ty, &index| self.member_type(ty, self.index(self.resolve(index)).unwrap_or(0)))
    }

    /// The type that the value `pointer` points to; `NONE` if it is untyped or no pointer.
    #[inline]
    pub fn pointee(&self, pointer: Id) -> TypeId {
        let ty = self[pointer].ty;
        if self[ty].op == Op::TypePointer { self.argument(ty, 1).as_type() } else { TypeId::NONE }
    }

    /// Where the value `pointer` points, if it is a pointer.
    #[inline]
    pub fn storage_class(&self, pointer: Id) -> Option<StorageClass> {
        let ty = self[pointer].ty;
        matches!(self[ty].op, Op::TypePointer | Op::TypeUntypedPointerKHR).then(|| StorageClass(self.literal(ty, 0)))
    }

    /// The type of the elements of `ty`, if it is an array of either kind.
    #[inline]
    pub fn element(&self, ty: TypeId) -> Option<TypeId> {
        matches!(self[ty].op, Op::TypeArray | Op::TypeRuntimeArray).then(|| self.member_type(ty, 0))
    }

    /// `ty` without any levels of array around it.
    pub fn innermost_element(&self, mut ty: TypeId) -> TypeId {
        while let Some(element) = self.element(ty) {
            ty = element;
        }
        ty
    }

    /// The bytes from one element of an array to the next, if the array has an explicit layout.
    pub fn array_stride(&self, ty: TypeId) -> Option<u32> {
        self.decoration_value(ty, Decoration::ArrayStride)
    }

    /// Whether values of `ty` are handles to resources: images, samplers or acceleration structures.
    pub fn is_handle(&self, ty: TypeId) -> bool {
        matches!(self[ty].op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR)
    }

    /// The type `void`. This and the makers that follow give the type that the module has, if it has one.
    pub fn void_type(&mut self) -> TypeId {
        self.intern_type(Op::TypeVoid, ())
    }

    /// The Boolean type, an integer type, or one of IEEE 754's float types.
    pub fn scalar_type(&mut self, scalar: Scalar) -> TypeId {
        match scalar {
            Scalar::Bool => self.intern_type(Op::TypeBool, ()),
            _ if scalar.is_float() => self.intern_type(Op::TypeFloat, scalar.width()),
            _ => self.intern_type(Op::TypeInt, (scalar.width(), u32::from(scalar.is_signed()))),
        }
    }

    /// A vector of `count` scalars, or for one, the scalar.
    pub fn vector_type(&mut self, scalar: Scalar, count: u32) -> TypeId {
        let component = self.scalar_type(scalar);
        if count > 1 { self.intern_type(Op::TypeVector, (component, count)) } else { component }
    }

    /// The scalar, vector or matrix type of a shape.
    pub fn shape_type(&mut self, shape: Shape) -> TypeId {
        let column = self.vector_type(shape.scalar, shape.rows.into());
        if shape.columns > 1 { self.intern_type(Op::TypeMatrix, (column, u32::from(shape.columns))) } else { column }
    }

    /// The scalar, vector or matrix type `ty`, with other components.
    pub fn with_scalar(&mut self, ty: TypeId, scalar: Scalar) -> TypeId {
        self.shape_type(Shape { scalar, ..self.shape(ty).unwrap_or(Shape::scalar(scalar)) })
    }

    /// A pointer type without decorations.
    pub fn pointer_type(&mut self, class: StorageClass, pointee: TypeId) -> TypeId {
        self.intern_type(Op::TypePointer, (class, pointee))
    }

    /// A function's signature.
    pub fn function_type(&mut self, result: TypeId, parameters: &[TypeId]) -> TypeId {
        self.intern_type(Op::TypeFunction, (result, parameters))
    }
}

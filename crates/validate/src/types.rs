//! What is known of each type at a glance.

use shadewright_spirv::{FPEncoding, Id, Instruction, Op, StorageClass};

use crate::context::Context;

bitflags::bitflags! {
    /// A scalar kind and a shape; other types have neither.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Class: u16 {
        const BOOL = 1;
        const SIGNED = 1 << 1;
        const UNSIGNED = 1 << 2;
        const FLOAT = 1 << 3;
        /// A float with an encoding, such as bfloat16, on which there is almost no arithmetic.
        const ENCODED = 1 << 4;
        const KINDS = 0x1f;
        const SCALAR = 1 << 5;
        const VECTOR = 1 << 6;
        const MATRIX = 1 << 7;
        const COOPERATIVE = 1 << 8;
    }

    /// What a type is or has inside it, not looking through pointers.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contents: u32 {
        const BOOL = 1;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const FLOAT16 = 1 << 3;
        const BFLOAT16 = 1 << 4;
        const FLOAT8 = 1 << 5;
        const SUB_BYTE_FLOAT = 1 << 6;
        const MICROSCALING = 1 << 7;
        const RUNTIME_ARRAY = 1 << 8;
        const MATRIX = 1 << 9;
        const COOPERATIVE_MATRIX = 1 << 10;
        const VECTOR_ID = 1 << 11;
        const LONG_VECTOR = 1 << 12;
        const SPEC_SIZED_VECTOR = 1 << 13;
        const DESCRIPTOR = 1 << 14;
        /// Any opaque type but a descriptor.
        const OPAQUE = 1 << 15;
        const PHYSICAL_POINTER = 1 << 16;
        const LOGICAL_POINTER = 1 << 17;
        const NO_NULL = 1 << 18;
        const SAMPLED_IMAGE = 1 << 19;
        const BLOCK = 1 << 20;
    }
}

/// One type, with what rules ask about it worked out when it is declared. The default is no type.
#[derive(Clone, Copy, Debug, Default)]
pub struct Type {
    pub id: Id,
    pub op: Op,
    pub class: Class,
    /// Of the scalar that a scalar, vector or matrix is made of; `width` is in bits.
    pub scalar: Id,
    pub width: u32,
    /// Components, columns, elements or members; 1 for a scalar; 0 if a specialization constant decides.
    pub count: u32,
    /// The component, column, element, pointee or image type.
    pub element: Id,
    pub storage: Option<StorageClass>,
    pub contents: Contents,
    /// In bytes, counting a physical pointer as 8.
    pub largest_scalar: u32,
    pub struct_depth: u32,
    pub depth: u32,
}

impl Type {
    /// Describes the type that `it` declares, from what has been declared before it.
    pub fn new(it: Instruction, context: &Context) -> Type {
        let (id, op) = (it.word(1), it.op());
        let mut ty = Type { id, op, ..Type::default() };
        let length = |id| context.constant(id).map_or(0, |length| length.min(u32::MAX.into()) as u32);
        match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => ty.describe_scalar(it),
            Op::TypeVector => ty.wrap(context, it, Class::VECTOR, it.word(3)),
            Op::TypeVectorIdEXT => ty.wrap(context, it, Class::VECTOR, length(it.word(3))),
            Op::TypeMatrix => ty.wrap(context, it, Class::MATRIX, it.word(3)),
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => ty.wrap(context, it, Class::COOPERATIVE, 0),
            Op::TypeArray => ty.wrap(context, it, Class::empty(), length(it.word(3))),
            Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => ty.wrap(context, it, Class::empty(), 0),
            Op::TypeSampledImage | Op::TypeImage | Op::TypeTensorARM => ty.element = it.word(2),
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                (ty.storage, ty.element) = (Some(StorageClass(it.word(2))), it.word(3))
            }
            Op::TypeStruct => {
                it.words_from(2).iter().for_each(|&member| ty.include(context, member));
                (ty.count, ty.struct_depth) = (it.words_from(2).len() as u32, ty.struct_depth + 1);
            }
            _ => {}
        }
        ty.contents |= ty.own_contents(it);
        if ty.storage == Some(StorageClass::PhysicalStorageBuffer) {
            ty.largest_scalar = 8;
        }
        ty
    }

    fn describe_scalar(&mut self, it: Instruction) {
        (self.scalar, self.width, self.count, self.largest_scalar) = (self.id, it.word(2), 1, it.word(2) / 8);
        let integer = if it.word(3) == 0 { Class::UNSIGNED } else { Class::SIGNED };
        let (kind, holds) = match (self.op, self.width, it.get(3)) {
            (Op::TypeBool, ..) => (Class::BOOL, Contents::BOOL),
            (Op::TypeInt, 8, _) => (integer, Contents::INT8),
            (Op::TypeInt, 16, _) => (integer, Contents::INT16),
            (Op::TypeInt, ..) => (integer, Contents::empty()),
            (_, 16, None) => (Class::FLOAT, Contents::FLOAT16),
            (_, _, None) => (Class::FLOAT, Contents::empty()),
            (_, width, Some(encoding)) => match FPEncoding(encoding) {
                FPEncoding::BFloat16KHR => (Class::ENCODED, Contents::BFLOAT16),
                FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => (Class::ENCODED, Contents::FLOAT8),
                _ if width < 8 => (Class::ENCODED, Contents::MICROSCALING | Contents::SUB_BYTE_FLOAT),
                _ => (Class::ENCODED, Contents::MICROSCALING),
            },
        };
        (self.class, self.contents) = (kind | Class::SCALAR, holds);
    }

    fn wrap(&mut self, context: &Context, it: Instruction, shape: Class, count: u32) {
        let element = context.ty(it.word(2));
        (self.element, self.count) = (it.word(2), count);
        if !shape.is_empty() {
            (self.class, self.scalar, self.width) =
                (element.class & Class::KINDS | shape, element.scalar, element.width);
        }
        self.include(context, self.element);
    }

    fn include(&mut self, context: &Context, part: Id) {
        let ty = context.ty(part);
        if ty.id == 0 {
            // Only a pointer can be used before it is declared.
            (self.contents, self.largest_scalar) =
                (self.contents | Contents::PHYSICAL_POINTER, self.largest_scalar.max(8));
        }
        self.contents |= ty.contents;
        self.largest_scalar = self.largest_scalar.max(ty.largest_scalar);
        self.struct_depth = self.struct_depth.max(ty.struct_depth);
        self.depth = self.depth.max(ty.depth + 1);
    }

    fn own_contents(&self, it: Instruction) -> Contents {
        let when = |condition: bool, holds| if condition { holds } else { Contents::empty() };
        match self.op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeArray | Op::TypeStruct => Contents::empty(),
            Op::TypeVector => when(self.count > 4, Contents::LONG_VECTOR),
            Op::TypeVectorIdEXT => {
                Contents::VECTOR_ID
                    | when(self.count > 4, Contents::LONG_VECTOR)
                    | when(self.count == 0, Contents::SPEC_SIZED_VECTOR)
            }
            Op::TypeMatrix => Contents::MATRIX,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => Contents::COOPERATIVE_MATRIX,
            Op::TypeRuntimeArray => Contents::RUNTIME_ARRAY | Contents::NO_NULL,
            _ if self.storage == Some(StorageClass::PhysicalStorageBuffer) => {
                Contents::PHYSICAL_POINTER | Contents::NO_NULL
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => Contents::LOGICAL_POINTER,
            Op::TypeTensorARM => Contents::DESCRIPTOR | when(it.get(4).is_none(), Contents::NO_NULL),
            Op::TypeSampledImage => Contents::DESCRIPTOR | Contents::SAMPLED_IMAGE | Contents::NO_NULL,
            Op::TypeImage | Op::TypeSampler | Op::TypeAccelerationStructureKHR | Op::TypeBufferEXT => {
                Contents::DESCRIPTOR | Contents::NO_NULL
            }
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => Contents::OPAQUE,
            Op::TypeOpaque | Op::TypePipe | Op::TypePipeStorage | Op::TypeNamedBarrier => {
                Contents::OPAQUE | Contents::NO_NULL
            }
            _ => Contents::NO_NULL,
        }
    }

    /// A count that is not yet known may be any.
    #[inline]
    pub fn has_count(&self, count: u32) -> bool {
        self.count == count || self.count == 0 || count == 0
    }

    #[inline]
    pub fn is_pointer(&self) -> bool {
        self.storage.is_some()
    }

    /// Under logical addressing.
    pub fn is_logical_pointer(&self) -> bool {
        self.storage.is_some_and(|storage| storage != StorageClass::PhysicalStorageBuffer)
    }

    pub fn is_array(&self) -> bool {
        matches!(self.op, Op::TypeArray | Op::TypeRuntimeArray)
    }

    /// Whether an index selects one of several parts of one type: any composite but a structure.
    pub fn has_elements(&self) -> bool {
        self.is_array()
            || self.op == Op::TypeNodePayloadArrayAMDX
            || self.class.intersects(Class::VECTOR | Class::MATRIX | Class::COOPERATIVE)
    }

    pub fn is_vector(&self) -> bool {
        self.class.contains(Class::VECTOR)
    }

    pub fn is_cooperative_matrix(&self) -> bool {
        self.class.contains(Class::COOPERATIVE)
    }

    pub fn points_into(&self, classes: &[StorageClass]) -> bool {
        self.storage.is_some_and(|class| classes.contains(&class))
    }
}

//! Questions about types.

use shadewright_eval::{MAX_COMPONENTS, Scalar, Shape};
use shadewright_spirv::{FPEncoding, Id, Op, StorageClass};

use crate::Module;

impl Module {
    /// What `ty` is, if it is a Boolean or a number.
    #[inline]
    pub fn scalar(&self, ty: Id) -> Option<Scalar> {
        match (self[ty].op, self.operands(ty)) {
            (Op::TypeBool, _) => Some(Scalar::Bool),
            (Op::TypeInt, &[width, signed]) => Scalar::integer(width, signed != 0),
            (Op::TypeFloat, &[width, ref encoding @ ..]) => {
                Scalar::float(width, encoding.first().copied().map(FPEncoding))
            }
            _ => None,
        }
    }

    /// The shape of `ty`, if its values fit an [`eval` value](shadewright_eval::Value).
    #[inline]
    pub fn shape(&self, ty: Id) -> Option<Shape> {
        let size = |ty| u8::try_from(self.operand(ty, 1)).ok();
        let shape = match self[ty].op {
            Op::TypeVector => Shape::vector(self.scalar(self.operand(ty, 0))?, size(ty)?),
            Op::TypeMatrix => {
                let column = self.operand(ty, 0);
                Shape::matrix(self.scalar(self.argument(column, 0))?, size(ty)?, size(column)?)
            }
            _ => return self.scalar(ty).map(Shape::scalar),
        };
        (shape.count() <= MAX_COMPONENTS).then_some(shape)
    }

    /// How many members a composite has, unless that is decided after compilation.
    #[inline]
    pub fn member_count(&self, ty: Id) -> Option<u32> {
        match self[ty].op {
            Op::TypeVector | Op::TypeMatrix => Some(self.operand(ty, 1)),
            Op::TypeArray => self.index(self.argument(ty, 1)),
            Op::TypeStruct => Some(self.operands(ty).len() as u32),
            _ => None,
        }
    }

    /// The type of a composite's member. The index matters only for a structure.
    #[inline]
    pub fn member_type(&self, ty: Id, index: u32) -> Id {
        self.argument(ty, if self[ty].op == Op::TypeStruct { index as usize } else { 0 })
    }

    /// The type that the value `pointer` points to; zero if it is untyped or no pointer.
    #[inline]
    pub fn pointee(&self, pointer: Id) -> Id {
        let ty = self[pointer].ty;
        if self[ty].op == Op::TypePointer { self.operand(ty, 1) } else { 0 }
    }

    /// Where the value `pointer` points, if it is a pointer.
    #[inline]
    pub fn storage_class(&self, pointer: Id) -> Option<StorageClass> {
        let ty = self[pointer].ty;
        matches!(self[ty].op, Op::TypePointer | Op::TypeUntypedPointerKHR).then(|| StorageClass(self.operand(ty, 0)))
    }

    /// `ty` without any levels of array around it.
    pub fn innermost_element(&self, mut ty: Id) -> Id {
        while matches!(self[ty].op, Op::TypeArray | Op::TypeRuntimeArray) {
            ty = self.operand(ty, 0);
        }
        ty
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.intern(Op::TypePointer, 0, &[class.0, pointee])
    }
}

//! Where the parts of a value are: in memory, and among an invocation's 32-bit words.

use shadewright_ir::{Id, Module};
use shadewright_source::limits::run::TYPE_DEPTH;
use shadewright_spirv::{Decoration, Op};

use crate::Result;
use crate::error::within;

/// A type, with what the structure around it says about matrices. Without decorations, words follow one another.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub ty: Id,
    /// Zero if none was given.
    matrix_stride: u32,
    is_row_major: bool,
    /// Decorations are to be ignored, as they are outside buffers.
    is_packed: bool,
}

impl Layout {
    pub fn explicit(ty: Id) -> Layout {
        Layout { ty, matrix_stride: 0, is_row_major: false, is_packed: false }
    }

    pub fn packed(ty: Id) -> Layout {
        Layout { is_packed: true, ..Layout::explicit(ty) }
    }
}

/// A module whose specialization constants are fixed, with the size of each type.
pub struct Types {
    pub module: Module,
    /// In words; a runtime array counts as empty.
    words: Vec<u32>,
}

impl Types {
    pub fn new(module: Module) -> Result<Types> {
        let (mut words, mut depths) = (vec![2u32; module.bound()], vec![0; module.bound()]);
        for &ty in &module.globals {
            let of = |ty: Id| words[ty as usize];
            words[ty as usize] = match module[ty].op {
                Op::TypeBool | Op::TypeImage | Op::TypeSampler => 1,
                Op::TypeInt | Op::TypeFloat => module.operand(ty, 0).div_ceil(32),
                Op::TypeVoid | Op::TypeRuntimeArray => 0,
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray => {
                    of(module.operand(ty, 0)).saturating_mul(module.member_count(ty).unwrap_or(0))
                }
                Op::TypeStruct => module.uses(ty).map(of).fold(0, u32::saturating_add),
                _ => continue,
            };
            depths[ty as usize] =
                within(TYPE_DEPTH, module.uses(ty).map(|part| depths[part as usize] as u64 + 1).max().unwrap_or(0))?;
        }
        Ok(Types { module, words })
    }

    /// How many 32-bit words a value takes: one for a narrower scalar, two for a pointer or a sampled image.
    pub fn words(&self, ty: Id) -> u32 {
        self.words[ty as usize]
    }

    /// The bytes from one element of an array, matrix or vector to the next.
    pub fn stride(&self, layout: Layout) -> u32 {
        let (module, element) = (&self.module, self.module.member_type(layout.ty, 0));
        let explicit = match module[layout.ty].op {
            _ if layout.is_packed => None,
            Op::TypeMatrix if layout.is_row_major => Some(self.scalar_size(module.member_type(element, 0))),
            Op::TypeVector if !layout.is_row_major => Some(self.scalar_size(element)),
            Op::TypeMatrix | Op::TypeVector => Some(layout.matrix_stride).filter(|&stride| stride != 0),
            _ => module.decoration_value(layout.ty, Decoration::ArrayStride),
        };
        explicit.unwrap_or(self.words(element).saturating_mul(4))
    }

    /// The bytes that a scalar or a pointer takes in a buffer.
    pub fn scalar_size(&self, ty: Id) -> u32 {
        match self.module[ty].op {
            Op::TypeInt | Op::TypeFloat => self.module.operand(ty, 0).div_ceil(8),
            _ => 4 * self.words(ty),
        }
    }

    /// The byte offset and the layout of a member.
    pub fn member(&self, layout: Layout, index: u32) -> (u32, Layout) {
        let (module, ty) = (&self.module, self.module.member_type(layout.ty, index));
        if module[layout.ty].op != Op::TypeStruct {
            return (self.stride(layout).saturating_mul(index), Layout { ty, ..layout });
        }
        let decoration =
            |decoration| (!layout.is_packed).then(|| module.member_decoration(layout.ty, Some(index), decoration))?;
        let value = |name| decoration(name).and_then(|parameters| parameters.first().copied());
        let after_the_others = || {
            module
                .uses(layout.ty)
                .take(index as usize)
                .fold(0, |sum: u32, ty| sum.saturating_add(self.words(ty).saturating_mul(4)))
        };
        let matrix_stride = value(Decoration::MatrixStride).unwrap_or(0);
        let is_row_major = matrix_stride != 0
            && module[module.innermost_element(ty)].op == Op::TypeMatrix
            && decoration(Decoration::RowMajor).is_some();
        (
            value(Decoration::Offset).unwrap_or_else(after_the_others),
            Layout { ty, matrix_stride, is_row_major, ..layout },
        )
    }

    /// The byte after the last that a value occupies. A runtime array counts as empty.
    pub fn extent(&self, layout: Layout) -> u64 {
        let end = |index| {
            let (offset, member) = self.member(layout, index);
            u64::from(offset) + self.extent(member)
        };
        match (self.module[layout.ty].op, self.module.member_count(layout.ty)) {
            (Op::TypeStruct, Some(count)) => (0..count).map(end).max().unwrap_or(0),
            (_, Some(count)) => end(count.saturating_sub(1)),
            _ if layout.is_packed => 4 * u64::from(self.words(layout.ty)),
            _ => self.scalar_size(layout.ty).into(),
        }
    }

    /// Appends the offset and the size in bytes of each word of a value, which starts at `start`.
    pub fn locate_words(&self, layout: Layout, start: u32, words: &mut Vec<(u32, u8)>) {
        let Some(count) = self.module.member_count(layout.ty) else {
            let size = if layout.is_packed { 4 } else { self.scalar_size(layout.ty).min(4) as u8 };
            return words.extend((0..self.words(layout.ty)).map(|word| (start.saturating_add(4 * word), size)));
        };
        for index in (0..count).take_while(|_| self.words(layout.ty) > 0) {
            let (offset, member) = self.member(layout, index);
            self.locate_words(member, start.saturating_add(offset), words);
        }
    }
}

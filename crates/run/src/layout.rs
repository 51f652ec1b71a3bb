//! Where the parts of a value are: in memory, and among an invocation's 32-bit words.

use rustc_hash::FxHashMap;
use shadewright_ir::{Module, Qualifiers, TypeId};
use shadewright_source::limits::run::TYPE_DEPTH;
use shadewright_spirv::Op;

use crate::Result;
use crate::error::within;

/// A type, with what the structure around it says about matrices. Without decorations, words follow one another.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub ty: TypeId,
    /// Zero if none was given.
    matrix_stride: u32,
    is_row_major: bool,
    /// Decorations are to be ignored, as they are outside buffers.
    is_packed: bool,
}

impl Layout {
    pub fn explicit(ty: TypeId) -> Layout {
        Layout { ty, matrix_stride: 0, is_row_major: false, is_packed: false }
    }

    pub fn packed(ty: TypeId) -> Layout {
        Layout { is_packed: true, ..Layout::explicit(ty) }
    }
}

/// What a structure says of one of its members.
#[derive(Clone, Copy, Default)]
struct Member {
    /// In bytes: as it is decorated, and packed.
    offsets: [u32; 2],
    matrix_stride: u32,
    is_row_major: bool,
}

struct Structure {
    members: Vec<Member>,
    /// As it is decorated, and packed.
    extents: [u64; 2],
}

/// A module whose specialization constants are fixed, with the size of each type.
pub struct Types {
    pub module: Module,
    /// In words; a runtime array counts as empty.
    words: Vec<u32>,
    structures: FxHashMap<TypeId, Structure>,
}

impl Types {
    pub fn new(module: Module) -> Result<Types> {
        let mut depths = vec![0; module.bound()];
        let mut types = Types { words: vec![2; module.bound()], module, structures: FxHashMap::default() };
        for index in 0..types.module.globals.len() {
            let (module, ty) = (&types.module, types.module.globals[index].as_type());
            types.words[ty] = match module[ty].op {
                Op::TypeBool | Op::TypeImage | Op::TypeSampler => 1,
                Op::TypeInt | Op::TypeFloat => module.width(ty).unwrap_or(0).div_ceil(32),
                Op::TypeVoid | Op::TypeRuntimeArray => 0,
                Op::TypeVector | Op::TypeMatrix | Op::TypeArray => {
                    types.words(module.member_type(ty, 0)).saturating_mul(module.member_count(ty).unwrap_or(0))
                }
                Op::TypeStruct => {
                    module.uses(ty.into()).map(|member| types.words(member.as_type())).fold(0, u32::saturating_add)
                }
                _ => continue,
            };
            depths[ty] =
                within(TYPE_DEPTH, module.uses(ty.into()).map(|part| depths[part] as u64 + 1).max().unwrap_or(0))?;
            if module[ty].op == Op::TypeStruct {
                types.add_structure(ty);
            }
        }
        Ok(types)
    }

    fn add_structure(&mut self, ty: TypeId) {
        let (module, mut end) = (&self.module, 0u32);
        let place = |declared: &shadewright_ir::Member| {
            let (packed, decorations) = (end, declared.decorations);
            end = packed.saturating_add(self.words(declared.ty).saturating_mul(4));
            let is_matrix = module[module.innermost_element(declared.ty)].op == Op::TypeMatrix;
            Member {
                offsets: [decorations.offset.unwrap_or(packed), packed],
                matrix_stride: decorations.matrix_stride.unwrap_or(0),
                is_row_major: is_matrix && decorations.has(Qualifiers::ROW_MAJOR),
            }
        };
        let members: Vec<Member> = module.members(ty).iter().map(place).collect();
        let extent = |layout| {
            let ends = (0..).zip(&members).map(|(index, &member)| self.place(layout, index, member));
            ends.map(|(offset, member)| u64::from(offset) + self.extent(member)).max().unwrap_or(0)
        };
        let extents = [Layout::explicit(ty), Layout::packed(ty)].map(extent);
        self.structures.insert(ty, Structure { members, extents });
    }

    fn place(&self, structure: Layout, index: u32, member: Member) -> (u32, Layout) {
        let matrix_stride = if structure.is_packed { 0 } else { member.matrix_stride };
        let (ty, is_row_major) =
            (self.module.member_type(structure.ty, index), member.is_row_major && matrix_stride != 0);
        (member.offsets[usize::from(structure.is_packed)], Layout { ty, matrix_stride, is_row_major, ..structure })
    }

    /// How many 32-bit words a value takes: one for a narrower scalar, two for a pointer or a sampled image.
    pub fn words(&self, ty: TypeId) -> u32 {
        self.words[ty]
    }

    /// The bytes from one element of an array, matrix or vector to the next.
    pub fn stride(&self, layout: Layout) -> u32 {
        let (module, element) = (&self.module, self.module.member_type(layout.ty, 0));
        let explicit = match module[layout.ty].op {
            _ if layout.is_packed => None,
            Op::TypeMatrix if layout.is_row_major => Some(self.scalar_size(module.member_type(element, 0))),
            Op::TypeVector if !layout.is_row_major => Some(self.scalar_size(element)),
            Op::TypeMatrix | Op::TypeVector => Some(layout.matrix_stride).filter(|&stride| stride != 0),
            _ => module.array_stride(layout.ty),
        };
        explicit.unwrap_or(self.words(element).saturating_mul(4))
    }

    /// The bytes that a scalar or a pointer takes in a buffer.
    pub fn scalar_size(&self, ty: TypeId) -> u32 {
        self.module.width(ty).map_or_else(|| 4 * self.words(ty), |width| width.div_ceil(8))
    }

    /// The byte offset and the layout of a member.
    pub fn member(&self, layout: Layout, index: u32) -> (u32, Layout) {
        match self.structure(layout.ty) {
            Some(it) => self.place(layout, index, it.members.get(index as usize).copied().unwrap_or_default()),
            None => (
                self.stride(layout).saturating_mul(index),
                Layout { ty: self.module.member_type(layout.ty, 0), ..layout },
            ),
        }
    }

    fn structure(&self, ty: TypeId) -> Option<&Structure> {
        (self.module[ty].op == Op::TypeStruct).then(|| self.structures.get(&ty))?
    }

    /// The byte after the last that a value occupies. A runtime array counts as empty.
    pub fn extent(&self, layout: Layout) -> u64 {
        match (self.structure(layout.ty), self.module.member_count(layout.ty)) {
            (Some(structure), _) => structure.extents[usize::from(layout.is_packed)],
            (_, Some(count)) => {
                let (offset, last) = self.member(layout, count.saturating_sub(1));
                u64::from(offset) + self.extent(last)
            }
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

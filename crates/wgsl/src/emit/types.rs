//! Types. Only memory that the host sees has an explicit layout.

use shadewright_builder::{ImageType, MatrixLayout, Member};
use shadewright_eval::Scalar;
use shadewright_spirv::{Decoration, Dim, ImageFormat};

use super::*;
use crate::types::{Dimension, Origin, TexelFormat, Texture};

/// Keeps the structures that only wrap a variable's type apart from the shader's.
const WRAPPER: u64 = u64::MAX;
/// Added to a structure's identity for the copy of it that is a block, since a block cannot be part of another type.
const AS_BLOCK: u64 = 1 << 32;

impl Emitter<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        match self.type_ids[ty.index()][0] {
            0 => self.declare_type(ty, false),
            id => id,
        }
    }

    pub(super) fn type_in(&mut self, ty: Type, has_layout: bool) -> Id {
        match self.type_ids[ty.index()][usize::from(has_layout)] {
            0 => self.declare_type(ty, has_layout),
            id => id,
        }
    }

    #[inline(never)]
    fn declare_type(&mut self, ty: Type, has_layout: bool) -> Id {
        let id = match self.types.kind(ty) {
            Kind::Basic => self.b.shape(ty.shape()),
            Kind::Void => self.b.void(),
            Kind::Atomic(inner) => self.b.scalar(if inner.is_vector() { Scalar::U64 } else { inner.format() }),
            Kind::Array(element, count) => {
                let stride = has_layout.then(|| self.types.facts(element).stride() as u32);
                let (element, length) = (self.type_in(element, has_layout), self.count(count));
                self.b.array(element, length, stride)
            }
            Kind::Struct(_) => self.structure(ty, ty.index() as u64, has_layout),
            Kind::Sampler { .. } => self.b.ty(Op::TypeSampler, &[]),
            Kind::Texture(texture) => self.image_type(texture),
            Kind::BindingArray(element, length) => {
                let (element, length) = (self.ty(element), self.b.uint(length));
                self.b.array(element, Some(length), None)
            }
            Kind::SubgroupMatrix(matrix) => self.subgroup_matrix_type(matrix),
            Kind::Pointer(..) | Kind::Buffer(_) | Kind::Error => unreachable!("no value has such a type"),
        };
        self.type_ids[ty.index()][usize::from(has_layout)] = id;
        id
    }

    /// An element count, as a constant or a specialisation constant.
    pub(super) fn count(&mut self, count: Count) -> Option<Id> {
        match count {
            Count::Fixed(length) => Some(self.b.uint(length)),
            Count::Override(expr) => Some(self.size(expr)),
            Count::Runtime => None,
        }
    }

    /// A member of a structure, which has an explicit layout if it has an offset.
    pub(super) fn member(&mut self, ty: Type, offset: Option<u32>) -> Member {
        let mut innermost = ty;
        while let Kind::Array(element, _) = self.types.kind(innermost) {
            innermost = element;
        }
        let layout = MatrixLayout { stride: self.types.facts(innermost).align, row_major: false };
        Member {
            ty: self.type_in(ty, offset.is_some()),
            offset,
            matrix: offset.filter(|_| innermost.is_matrix()).map(|_| layout),
        }
    }

    fn structure(&mut self, ty: Type, identity: u64, has_layout: bool) -> Id {
        let declared = self.types.members(ty);
        let members: Vec<_> = declared.iter().map(|it| self.member(it.ty, has_layout.then_some(it.offset))).collect();
        let (structure, is_new) = self.b.structure(identity, &members);
        if is_new {
            self.name_structure(structure, ty);
        }
        structure
    }

    fn name_structure(&mut self, structure: Id, ty: Type) {
        let Kind::Struct(id) = self.types.kind(ty) else { return };
        let declared = &self.types.structs[id];
        if let Origin::Declared(global) = declared.origin
            && let Some(ident) = self.tree[global].ident()
        {
            self.b.name(structure, &self.tree[ident.name]);
            for (index, name) in (0..).zip(declared.members.iter().filter_map(|member| member.name)) {
                self.b.member_name(structure, index, &self.tree[name]);
            }
        } else if self.options.for_back_end {
            self.b.name(structure, &self.type_as_name(ty));
            (0..).zip(declared.origin.member_names()).for_each(|(at, name)| self.b.member_name(structure, at, name));
        }
    }

    /// Whether a buffer's type is the only member of a block, rather than the block itself. For Vulkan every type is,
    /// but for a structure that ends in a runtime-sized array, which cannot be.
    pub(super) fn is_wrapped(&self, space: Space, ty: Type) -> bool {
        let may_carry_depth_range = space == Space::Immediate && self.options.depth_range_offset.is_some();
        let is_block =
            self.types.holds(ty, Contents::RUNTIME_SIZE) || self.options.for_back_end && !may_carry_depth_range;
        !(is_block && matches!(self.types.kind(ty), Kind::Struct(_)))
    }

    /// The type of a buffer variable whose layout needs no change.
    pub(super) fn block_type(&mut self, space: Space, ty: Type) -> Id {
        if self.is_wrapped(space, ty) {
            let member = self.member(ty, Some(0));
            let (block, is_new) = self.wrapper(&[member]);
            if is_new && self.options.for_back_end {
                self.b.name(block, &format!("{}_block", self.type_as_name(ty)));
                self.b.member_name(block, 0, "inner");
            }
            return block;
        }
        let block = self.structure(ty, AS_BLOCK + ty.index() as u64, true);
        self.b.decorate(block, Decoration::Block, &[]);
        block
    }

    /// A block that the source does not declare, and whether it is new.
    pub(super) fn wrapper(&mut self, members: &[Member]) -> (Id, bool) {
        let (block, is_new) = self.b.structure(WRAPPER, members);
        self.b.decorate(block, Decoration::Block, &[]);
        (block, is_new)
    }

    fn image_type(&mut self, texture: Texture) -> Id {
        let kind = texture.kind;
        self.b.image(ImageType {
            texel: texture.texel.format(),
            dim: match kind.dimension() {
                Dimension::D1 => Dim::Dim1D,
                Dimension::D2 => Dim::Dim2D,
                Dimension::D3 => Dim::Dim3D,
                Dimension::Cube => Dim::Cube,
                Dimension::Buffer => Dim::Buffer,
            },
            depth: kind.is_depth(),
            arrayed: kind.is_arrayed(),
            multisampled: kind.is_multisampled(),
            storage: kind.is_storage(),
            format: texture.format.map_or(ImageFormat::Unknown, TexelFormat::image_format),
        })
    }
}

//! Types. Only memory that the host sees has an explicit layout.

use shadewright_builder::{ImageType, MatrixLayout, Member};
use shadewright_eval::Scalar;
use shadewright_spirv::{Decoration, Dim, ImageFormat};

use super::*;
use crate::types::{Dimension, Origin, StructId, Texture};
use crate::words::{TexelFormat, Word};

/// Keeps the structures that only wrap a variable's type apart from the shader's.
const WRAPPER: u64 = u64::MAX;

fn image_format(format: TexelFormat) -> ImageFormat {
    let suffixes = [("unorm", ""), ("snorm", "Snorm"), ("uint", "ui"), ("sint", "i"), ("float", "f")];
    match format {
        // SPIR-V has no such format, so the view's own is used.
        TexelFormat::Bgra8Unorm => ImageFormat::Unknown,
        TexelFormat::Rgb10A2Unorm => ImageFormat::Rgb10A2,
        TexelFormat::Rg11B10Ufloat => ImageFormat::R11fG11fB10f,
        _ => suffixes
            .into_iter()
            .find_map(|(ours, theirs)| {
                ImageFormat::from_name(&format!("R{}{theirs}", &format.name().strip_suffix(ours)?[1..]))
            })
            .expect("the other formats differ from SPIR-V's only in how the suffix is spelt"),
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: Type) -> Id {
        match self.type_ids[ty.index()][0] {
            0 => self.declare_type(ty, false),
            id => id,
        }
    }

    fn type_in(&mut self, ty: Type, has_layout: bool) -> Id {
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
            Kind::Struct(id) => self.structure(ty, id, has_layout),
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

    fn member(&mut self, ty: Type, offset: Option<u32>) -> Member {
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

    fn structure(&mut self, ty: Type, id: StructId, has_layout: bool) -> Id {
        let declared = &self.types.structs[id];
        let members: Vec<_> =
            declared.members.iter().map(|it| self.member(it.ty, has_layout.then_some(it.offset))).collect();
        let (structure, _) = self.b.structure(ty.index() as u64, &members);
        if let Origin::Declared(global) = declared.origin
            && let Some(ident) = self.tree[global].ident()
        {
            self.b.name(structure, &self.tree[ident.name]);
        }
        for (index, name) in (0..).zip(declared.members.iter().filter_map(|member| member.name)) {
            self.b.member_name(structure, index, &self.tree[name]);
        }
        structure
    }

    /// Whether a buffer's type is put inside a structure of its own. One that ends in a runtime-sized array cannot be.
    pub(super) fn is_wrapped(&self, ty: Type) -> bool {
        !matches!(self.types.kind(ty), Kind::Struct(_)) || !self.types.holds(ty, Holds::RUNTIME_SIZE)
    }

    /// The type of a buffer variable.
    pub(super) fn block_type(&mut self, ty: Type) -> Id {
        if self.is_wrapped(ty) {
            let member = self.member(ty, Some(0));
            return self.wrapper(member);
        }
        let block = self.type_in(ty, true);
        self.b.decorate(block, Decoration::Block, &[]);
        block
    }

    pub(super) fn wrapper(&mut self, member: Member) -> Id {
        let (block, _) = self.b.structure(WRAPPER, &[member]);
        self.b.decorate(block, Decoration::Block, &[]);
        block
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
            format: texture.format.map_or(ImageFormat::Unknown, image_format),
        })
    }
}

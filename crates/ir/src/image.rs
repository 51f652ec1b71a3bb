//! Views of image types, and of the instructions that read and write texels.

use shadewright_spirv::{Dim, ImageFormat, ImageOperands, Op};

use crate::{Id, Module, TypeId};

/// An `OpTypeImage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageType {
    /// The scalar type of a texel's components.
    pub texel: TypeId,
    /// Its dimensions, or that it is a buffer or an attachment.
    pub dim: Dim,
    /// Whether it is declared to hold depths. Vulkan ignores this: what counts is how the image is sampled.
    pub is_depth: bool,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether a texel has several samples.
    pub is_multisampled: bool,
    /// Whether it is read and written without a sampler.
    pub is_storage: bool,
    /// The format that it declares, which may be `Unknown`.
    pub format: ImageFormat,
}

impl ImageType {
    /// How many coordinates name a place within one layer.
    pub fn axes(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }
}

/// What an [`ImageAccess`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageAction {
    /// Filters texels through a sampler.
    Sample,
    /// Takes one component from each of the four texels that filtering would read.
    Gather,
    /// Reads one texel of a texture.
    Fetch,
    /// Reads one texel of a storage image or an attachment.
    Read,
    /// Writes one texel of a storage image.
    Write,
}

/// An instruction that reads or writes texels, with its image operands taken apart.
#[derive(Clone, Copy, Debug)]
pub struct ImageAccess {
    /// What it does.
    pub action: ImageAction,
    /// The result is a structure of a residency code and the texel.
    pub is_sparse: bool,
    /// The coordinate has a further component, which the others and the reference are divided by.
    pub is_projective: bool,
    /// The level of detail comes from the coordinate's derivatives.
    pub has_implicit_lod: bool,
    /// The image, or the sampled image.
    pub image: Id,
    /// The place, then the layer. It may have more components than are needed.
    pub coordinate: Id,
    /// The depth to compare with.
    pub reference: Option<Id>,
    /// Which component a gather takes.
    pub component: Option<Id>,
    /// What is written.
    pub texel: Option<Id>,
    /// The position of the mask of image operands. If there is none, this is where it would be.
    pub mask_position: usize,
    /// That mask, which also has the operands that take no value.
    pub mask: ImageOperands,
    /// What is added to an implicit level of detail.
    pub bias: Option<Id>,
    /// An explicit level of detail.
    pub lod: Option<Id>,
    /// The coordinate's derivatives along x and y.
    pub gradients: Option<[Id; 2]>,
    /// What is added to the coordinate, in texels. It is a constant if the mask has `ConstOffset`.
    pub offset: Option<Id>,
    /// An array with an offset for each texel of a gather.
    pub offsets: Option<Id>,
    /// Which sample of a multisampled texel is meant.
    pub sample: Option<Id>,
    /// The least level of detail.
    pub min_lod: Option<Id>,
}

bitflags::bitflags! {
    /// How the opcodes of one action differ.
    #[derive(Clone, Copy)]
    struct Variant: u8 {
        const IMPLICIT = 1;
        const DREF = 1 << 1;
        const PROJ = 1 << 2;
        const SPARSE = 1 << 3;
    }
}

#[inline]
fn classify(op: Op) -> Option<(ImageAction, Variant)> {
    use ImageAction::{Fetch, Gather, Read, Sample, Write};
    let [plain, implicit, dref, proj, sparse] =
        [Variant::empty(), Variant::IMPLICIT, Variant::DREF, Variant::PROJ, Variant::SPARSE];
    Some(match op {
        Op::ImageSampleImplicitLod => (Sample, implicit),
        Op::ImageSampleExplicitLod => (Sample, plain),
        Op::ImageSampleDrefImplicitLod => (Sample, dref | implicit),
        Op::ImageSampleDrefExplicitLod => (Sample, dref),
        Op::ImageSampleProjImplicitLod => (Sample, proj | implicit),
        Op::ImageSampleProjExplicitLod => (Sample, proj),
        Op::ImageSampleProjDrefImplicitLod => (Sample, proj | dref | implicit),
        Op::ImageSampleProjDrefExplicitLod => (Sample, proj | dref),
        Op::ImageSparseSampleImplicitLod => (Sample, sparse | implicit),
        Op::ImageSparseSampleExplicitLod => (Sample, sparse),
        Op::ImageSparseSampleDrefImplicitLod => (Sample, sparse | dref | implicit),
        Op::ImageSparseSampleDrefExplicitLod => (Sample, sparse | dref),
        Op::ImageGather => (Gather, plain),
        Op::ImageDrefGather => (Gather, dref),
        Op::ImageSparseGather => (Gather, sparse),
        Op::ImageSparseDrefGather => (Gather, sparse | dref),
        Op::ImageFetch => (Fetch, plain),
        Op::ImageSparseFetch => (Fetch, sparse),
        Op::ImageRead => (Read, plain),
        Op::ImageSparseRead => (Read, sparse),
        Op::ImageWrite => (Write, plain),
        _ => return None,
    })
}

impl Module {
    pub(crate) fn read_image_type(&self, ty: TypeId) -> ImageType {
        let [dim, depth, arrayed, multisampled, sampled, format] = [1, 2, 3, 4, 5, 6].map(|at| self.literal(ty, at));
        ImageType {
            texel: self.argument(ty, 0).as_type(),
            dim: Dim(dim),
            is_depth: depth == 1,
            is_arrayed: arrayed == 1,
            is_multisampled: multisampled == 1,
            is_storage: sampled == 2,
            format: ImageFormat(format),
        }
    }

    /// The image type that `ty` is, or that the sampled image type `ty` holds.
    pub fn image_type(&self, ty: TypeId) -> Option<ImageType> {
        let image = if self[ty].op == Op::TypeSampledImage { self.member_type(ty, 0) } else { ty };
        (self[image].op == Op::TypeImage).then(|| self.read_image_type(image))
    }

    /// The type that `image` describes.
    pub fn intern_image_type(&mut self, image: ImageType) -> TypeId {
        let [depth, arrayed, multisampled] = [image.is_depth, image.is_arrayed, image.is_multisampled].map(u32::from);
        let sampled = if image.is_storage { 2 } else { 1 };
        self.intern_type(Op::TypeImage, (image.texel, image.dim, [depth, arrayed, multisampled, sampled], image.format))
    }

    /// What `id` does, if it reads or writes texels.
    #[inline]
    pub fn image_access(&self, id: Id) -> Option<ImageAccess> {
        let (action, variant) = classify(self[id].op)?;
        Some(self.read_image_access(id, action, variant))
    }

    fn read_image_access(&self, id: Id, action: ImageAction, variant: Variant) -> ImageAccess {
        let has_reference = variant.contains(Variant::DREF);
        let (has_component, has_texel) =
            (action == ImageAction::Gather && !has_reference, action == ImageAction::Write);
        let third = |is_there: bool| is_there.then(|| self.argument(id, 2));
        let mask_position = 2 + usize::from(has_reference || has_component || has_texel);
        let mask = ImageOperands(self.literal(id, mask_position));

        // The values follow in the order of their bits.
        let mut position = mask_position;
        let mut value = |bit: ImageOperands| {
            mask.contains(bit).then(|| {
                position += 1;
                self.argument(id, position)
            })
        };
        let (bias, lod) = (value(ImageOperands::Bias), value(ImageOperands::Lod));
        let gradients = value(ImageOperands::Grad).zip(value(ImageOperands::Grad)).map(<[Id; 2]>::from);
        let offset = value(ImageOperands::ConstOffset).or(value(ImageOperands::Offset));
        let constant_offsets = value(ImageOperands::ConstOffsets);
        let (sample, min_lod) = (value(ImageOperands::Sample), value(ImageOperands::MinLod));
        let _scopes = (value(ImageOperands::MakeTexelAvailable), value(ImageOperands::MakeTexelVisible));
        ImageAccess {
            action,
            is_sparse: variant.contains(Variant::SPARSE),
            is_projective: variant.contains(Variant::PROJ),
            has_implicit_lod: variant.contains(Variant::IMPLICIT),
            image: self.argument(id, 0),
            coordinate: self.argument(id, 1),
            reference: third(has_reference),
            component: third(has_component),
            texel: third(has_texel),
            mask_position,
            mask,
            bias,
            lod,
            gradients,
            offset,
            offsets: constant_offsets.or(value(ImageOperands::Offsets)),
            sample,
            min_lod,
        }
    }
}

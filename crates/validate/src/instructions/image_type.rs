//! Image types.

use shadewright_spirv::{Capability, Dim, Extension, ImageFormat, Op, Version};

use crate::context::Context;
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Type;

#[derive(Clone, Copy)]
pub struct ImageType<'c> {
    pub texel: &'c Type,
    pub dim: Dim,
    pub depth: u32,
    pub arrayed: u32,
    pub multisampled: u32,
    pub sampled: u32,
    pub format: ImageFormat,
    pub access: Option<u32>,
}

impl<'c> ImageType<'c> {
    /// Of an image type or a sampled image type.
    pub fn of(context: &'c Context, ty: &Type) -> Option<Self> {
        let it = context.def(if ty.op == Op::TypeSampledImage { ty.element } else { ty.id });
        (it.op() == Op::TypeImage).then(|| ImageType {
            texel: context.ty(it.word(2)),
            dim: Dim(it.word(3)),
            depth: it.word(4),
            arrayed: it.word(5),
            multisampled: it.word(6),
            sampled: it.word(7),
            format: ImageFormat(it.word(8)),
            access: it.get(9),
        })
    }

    /// Of the operand in word `index`, whose type `op` must declare.
    pub fn operand(at: &Cursor<'c>, index: usize, op: Op) -> Result<Self> {
        let Some(image) = Self::of(at.context, at.expect_a(index, op)?) else {
            fail!(at, "%{} is not an image", at.word(index))
        };
        Ok(image)
    }

    /// The coordinates within one layer.
    pub fn plane_size(&self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// The coordinates of a texel in a storage image, where the third of a cube's counts both layers and faces.
    pub fn storage_size(&self) -> u32 {
        if self.dim == Dim::Cube { 3 } else { self.plane_size() + self.arrayed }
    }

    pub fn has_levels(&self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
    }
}

pub fn declaration(at: &Cursor) -> Result {
    let image = ImageType::of(at, at.ty(at.word(1))).expect("this declares it");
    let texel = image.texel;
    let is_half = texel.is(FLOAT.bits(16)) && at.has_extension(Extension::SPV_AMD_gpu_shader_half_float_fetch);
    vulkan!(
        at,
        "OpTypeImage-04656",
        texel.is(F32) || texel.is(INT.bits(32 | 64)) || is_half,
        "Sampled Type must be a 32-bit float, or a 32-bit or 64-bit integer"
    );
    ensure!(at, texel.op == Op::TypeVoid || texel.is(NUMBER), "Sampled Type must be void or {NUMBER}");
    for (name, value, most) in [
        ("Depth", image.depth, 2),
        ("Arrayed", image.arrayed, 1),
        ("MS", image.multisampled, 1),
        ("Sampled", image.sampled, 2),
    ] {
        ensure!(at, value <= most, "{name} is {value}, but can be at most {most}");
    }
    dimension(at, &image)?;
    if at.env.is_opencl() {
        opencl_declaration(at, &image)?;
    }
    vulkan!(at, "OpTypeImage-04657", image.sampled != 0, "Sampled must be 1 or 2");
    vulkan!(
        at,
        "OpTypeImage-06214",
        image.dim != Dim::SubpassData || image.arrayed == 0,
        "SubpassData cannot be arrayed"
    );
    vulkan!(at, "OpTypeImage-09638", image.dim != Dim::Rect, "Vulkan has no Rect images");
    vulkan!(
        at,
        "Image-04965",
        is_half || texel.is(format_type(image.format)),
        "the format {} needs a Sampled Type that is {}",
        image.format,
        format_type(image.format)
    );
    Ok(())
}

fn dimension(at: &Cursor, image: &ImageType) -> Result {
    match image.dim {
        Dim::SubpassData | Dim::TileImageDataEXT => {
            ensure_vu!(at, "OpTypeImage-06214", image.sampled == 2, "Sampled must be 2 for {}", image.dim);
            ensure!(at, image.format == ImageFormat::Unknown, "the format must be Unknown for {}", image.dim);
            let is_plain = image.texel.op != Op::TypeVoid && image.depth == 0 && image.arrayed == 0;
            ensure!(
                at,
                image.dim == Dim::SubpassData || is_plain,
                "a tile image has a Sampled Type, and neither Depth nor Arrayed"
            );
        }
        _ if image.multisampled == 1 && image.sampled == 2 => {
            at.needs(Capability::StorageImageMultisample, "a multisampled storage image")?
        }
        _ => {}
    }
    Ok(())
}

fn opencl_declaration(at: &Cursor, image: &ImageType) -> Result {
    ensure!(
        at,
        image.texel.op == Op::TypeVoid && image.multisampled == 0 && image.sampled == 0,
        "in OpenCL, Sampled Type is void, and MS and Sampled are 0"
    );
    ensure!(
        at,
        image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D),
        "in OpenCL, only 1D and 2D images are arrayed"
    );
    ensure!(at, image.access.is_some(), "in OpenCL, an image needs an access qualifier");
    Ok(())
}

/// What the texels of a format convert to.
fn format_type(format: ImageFormat) -> TypeSet {
    match format {
        ImageFormat::Unknown => NUMBER,
        ImageFormat::R64i | ImageFormat::R64ui => INT.bits(64),
        _ if families::is_integer_format(format) => I32,
        _ => F32,
    }
}

pub fn sampled_declaration(at: &Cursor) -> Result {
    at.expect_def(2, Op::TypeImage)?;
    let image = ImageType::of(at, at.ty(at.word(2))).expect("it is an image");
    ensure_vu!(at, "OpTypeImage-04657", image.sampled != 2, "a storage image cannot be sampled");
    ensure!(
        at,
        at.version < Version::V1_6 || image.dim != Dim::Buffer,
        "from SPIR-V 1.6, a Buffer image cannot be sampled"
    );
    Ok(())
}

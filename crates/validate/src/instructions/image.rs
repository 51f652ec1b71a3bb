//! Instructions that sample, read and write images.

use shadewright_spirv::{Capability as C, Dim, ImageFormat as F, Op, StorageClass};

use super::image_operands::{self, Access};
use super::{ImageType, misc};
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::stages::Stages;
use crate::type_set::*;
use crate::types::Type;

const TEXELS: TypeSet = INT.or(FLOAT);

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    match op {
        Op::SampledImage => sampled_image(at),
        Op::Image => {
            let image = at.expect_a(3, Op::TypeSampledImage)?.element;
            ensure!(at, at.word(1) == image, "the result type must be %{image}");
            Ok(())
        }
        Op::ImageFetch | Op::ImageSparseFetch => fetch(at),
        Op::ImageGather
        | Op::ImageDrefGather
        | Op::ImageSparseGather
        | Op::ImageSparseDrefGather
        | Op::ImageGatherQCOM => gather(at),
        Op::ImageRead | Op::ImageSparseRead => read(at),
        Op::ImageWrite => write(at),
        Op::ColorAttachmentReadEXT | Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT => attachment(at),

        _ if families::samples(op) => sample(at),
        _ => Ok(()),
    }
}

/// The type of the texel in the result, which a sparse instruction pairs with a residency code.
fn texel<'c>(at: &Cursor<'c>, allowed: TypeSet) -> Result<&'c Type> {
    if !families::is_sparse(at.op()) {
        return at.result_is(allowed);
    }
    match *at.members(at.result()) {
        [code, texel] if at.ty(code).is(INT) && at.ty(texel).is(allowed) => Ok(at.context.ty(texel)),
        _ => fail!(at, "the result type must be a structure of an integer and {allowed}"),
    }
}

fn converts(at: &Cursor, image: &ImageType, texel: &Type) -> Result {
    ensure!(
        at,
        image.texel.op == Op::TypeVoid || image.texel.id == texel.scalar,
        "the texel must be made of %{}, the image's Sampled Type",
        image.texel.id
    );
    Ok(())
}

pub fn coordinate(at: &Cursor, index: usize, allowed: TypeSet, least: u32) -> Result {
    let count = at.expect(index, allowed.or_vector())?.count;
    ensure!(at, count >= least, "the coordinate needs {least} components, but has {count}");
    Ok(())
}

/// Half-precision coordinates come with the capability to fetch halves.
pub fn float_operand(at: &Cursor) -> TypeSet {
    if at.has(C::Float16ImageAMD) { FLOAT.bits(16 | 32) } else { F32 }
}

fn depth_reference(at: &Cursor, image: &ImageType) -> Result {
    at.expect(5, F32)?;
    ensure!(at, image.texel.op != Op::TypeVoid, "an image without a Sampled Type has no depth to compare");
    vulkan!(at, "OpImage-04777", image.dim != Dim::Dim3D, "a 3D image has no depth to compare");
    Ok(())
}

fn sample(at: &Cursor) -> Result {
    let is_explicit = families::has_explicit_lod(at.op());
    let (is_dref, is_projective) = (families::has_depth_reference(at.op()), families::is_projective(at.op()));
    if !is_explicit {
        misc::takes_derivatives(at);
    }
    let texel = texel(at, if is_dref { TEXELS } else { TEXELS.vector(4) })?;
    let image = ImageType::operand(at, 3, Op::TypeSampledImage)?;
    if is_projective {
        let is_flat = matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Rect);
        ensure!(at, is_flat && image.arrayed == 0, "projection needs a 1D, 2D, 3D or Rect image that is not arrayed");
    }
    ensure!(at, image.multisampled == 0, "a multisampled image cannot be sampled");
    converts(at, &image, texel)?;
    let takes_integers = is_explicit && !is_dref && !is_projective && at.has(C::Kernel);
    coordinate(
        at,
        4,
        if takes_integers { F32.or(I32) } else { float_operand(at) },
        image.plane_size() + image.arrayed + u32::from(is_projective),
    )?;
    if is_dref {
        depth_reference(at, &image)?;
    }
    let lod = if is_explicit { Access::Explicit } else { Access::Implicit };
    image_operands::check(at, 5 + usize::from(is_dref), &image, texel, lod)
}

fn fetch(at: &Cursor) -> Result {
    let (texel, image) = (texel(at, TEXELS.vector(4))?, ImageType::operand(at, 3, Op::TypeImage)?);
    converts(at, &image, texel)?;
    ensure!(at, image.dim != Dim::Cube && image.sampled == 1, "the image must have Sampled 1, and cannot be a cube");
    coordinate(at, 4, I32, image.plane_size() + image.arrayed)?;
    image_operands::check(at, 5, &image, texel, Access::Fetch)
}

fn gather(at: &Cursor) -> Result {
    let (texel, image) = (texel(at, TEXELS.vector(4))?, ImageType::operand(at, 3, Op::TypeSampledImage)?);
    ensure!(at, image.multisampled == 0, "a multisampled image cannot be gathered from");
    converts(at, &image, texel)?;
    ensure_vu!(
        at,
        "OpImage-04777",
        matches!(image.dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
        "the image must be 2D, Cube or Rect"
    );
    coordinate(at, 4, float_operand(at), image.plane_size() + image.arrayed)?;
    if families::has_depth_reference(at.op()) {
        depth_reference(at, &image)?;
    } else {
        at.expect(5, I32)?;
        vulkan!(at, "OpImageGather-04664", at.is_constant(at.word(5)), "the component must be a constant");
    }
    let has_mode = at.op() == Op::ImageGatherQCOM;
    if has_mode {
        at.expect(6, I32)?;
        match at.constant(at.word(6)) {
            Some(0) => at.needs(C::ImageGatherLinearQCOM, "this mode")?,
            Some(1..=3) => at.needs(C::ImageGatherExtendedModesQCOM, "this mode")?,
            Some(mode) => fail!(at, "there is no gather mode {mode}"),
            None => {}
        }
    }
    image_operands::check(at, 6 + usize::from(has_mode), &image, texel, Access::Gather)
}

/// What reading and writing share. The coordinate is word `index`.
fn storage_access(at: &Cursor, image: &ImageType, texel: &Type, index: usize, without_format: C) -> Result {
    ensure!(at, image.dim != Dim::TileImageDataEXT, "a tile image is read with OpColorAttachmentReadEXT");
    converts(at, image, texel)?;
    ensure!(at, image.sampled != 1, "the image's Sampled must be 0 or 2");
    let needed = [
        (image.dim == Dim::Dim1D, C::Image1D),
        (image.dim == Dim::Rect, C::ImageRect),
        (image.dim == Dim::Buffer, C::ImageBuffer),
        (image.dim == Dim::Cube && image.arrayed == 1, C::ImageCubeArray),
        (image.multisampled == 1 && image.arrayed == 1, C::ImageMSArray),
    ];
    for (is_of_kind, capability) in needed {
        if is_of_kind && image.sampled == 2 {
            at.needs(capability, "this kind of storage image")?;
        }
    }
    coordinate(at, index, I32.or(F32), image.storage_size())?;
    if at.env.is_vulkan() && image.format == F::Unknown && image.dim != Dim::SubpassData {
        at.needs(without_format, "an image of Unknown format")?;
    }
    Ok(())
}

fn read(at: &Cursor) -> Result {
    let texel = texel(at, TEXELS.or_vector())?;
    vulkan!(at, "Result-04780", texel.count == 4, "the texel must have four components");
    let image = ImageType::operand(at, 3, Op::TypeImage)?;
    if at.env.is_opencl() {
        let allowed = if image.depth == 1 { FLOAT } else { TEXELS.vector(4) };
        ensure!(at, texel.is(allowed), "in OpenCL, the texel must be {allowed}");
    }
    if image.dim == Dim::SubpassData {
        ensure!(at, at.op() == Op::ImageRead, "SubpassData is never sparse");
        at.only_in(Stages::FRAGMENT, "", "reading SubpassData");
        let place = at.def(at.word(4));
        let is_origin = place.op() == Op::ConstantNull
            || place.op() == Op::ConstantComposite && place.words_from(3).iter().all(|&it| at.constant(it) == Some(0));
        vulkan!(at, "SubpassData-04660", is_origin, "the coordinate of SubpassData must be the constant (0, 0)");
    }
    storage_access(at, &image, texel, 4, C::StorageImageReadWithoutFormat)?;
    image_operands::check(at, 5, &image, texel, Access::Read)
}

fn write(at: &Cursor) -> Result {
    let (image, texel) = (ImageType::operand(at, 1, Op::TypeImage)?, at.expect(3, TEXELS.or_vector())?);
    ensure!(at, image.dim != Dim::SubpassData, "SubpassData cannot be written");
    storage_access(at, &image, texel, 2, C::StorageImageWriteWithoutFormat)?;
    ensure!(at, !at.env.is_opencl() || at.len() == 4, "in OpenCL, a write has no image operands");
    image_operands::check(at, 4, &image, texel, Access::Write)
}

fn sampled_image(at: &Cursor) -> Result {
    let (result, image) = (at.result_is_a(Op::TypeSampledImage)?, ImageType::operand(at, 3, Op::TypeImage)?);
    let key = |it: ImageType| (it.texel.id, it.dim, it.arrayed, it.multisampled, it.sampled, it.format, it.access);
    ensure!(
        at,
        ImageType::of(at, result).map(key) == Some(key(image)),
        "the image's type must be the result's image type, but for Depth"
    );
    at.expect_a(4, Op::TypeSampler).map(drop)
}

fn attachment(at: &Cursor) -> Result {
    at.only_in(Stages::FRAGMENT, "", at.op());
    match at.op() {
        Op::DepthAttachmentReadEXT => _ = at.result_is(F32)?,
        Op::StencilAttachmentReadEXT => _ = at.result_is(I32)?,
        _ => {
            let (texel, image) = (at.result_is(TEXELS.or_vector())?, ImageType::operand(at, 3, Op::TypeImage)?);
            ensure!(at, image.dim == Dim::TileImageDataEXT, "the image must be TileImageDataEXT");
            converts(at, &image, texel)?;
        }
    }
    at.expect_if_present(if at.op() == Op::ColorAttachmentReadEXT { 4 } else { 3 }, I32)
}

pub fn texel_pointer(at: &Cursor) -> Result {
    let (result, is_untyped) = (at.result(), at.op() != Op::ImageTexelPointer);
    ensure!(at, result.points_into(&[StorageClass::Image]), "the result must be a pointer into Image");
    let index = 3 + usize::from(is_untyped);
    let pointer = at.expect_pointer(index)?;
    let ty = if is_untyped { at.ty(at.word(3)) } else { at.element(pointer) };
    let Some(image) = ImageType::of(at, ty).filter(|_| ty.op == Op::TypeImage) else {
        fail!(at, "%{} must point to an image", at.word(index))
    };
    let pointee = at.element(result);
    let is_half_vector = at.has(C::AtomicFloat16VectorNV)
        && pointee.is(FLOAT.bits(16).vector(0))
        && matches!((pointee.count, image.format), (2, F::Rg16f) | (4, F::Rgba16f));
    ensure!(
        at,
        result.op != Op::TypePointer || pointee.id == image.texel.id || is_half_vector,
        "the result must point to %{}, the image's Sampled Type",
        image.texel.id
    );
    ensure!(at, !matches!(image.dim, Dim::SubpassData | Dim::TileImageDataEXT), "{} has no texel pointers", image.dim);
    ensure!(
        at,
        image.arrayed == 0 || matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube),
        "only 1D, 2D and Cube images can be arrayed here"
    );
    let size = image.storage_size();
    ensure!(at, at.expect(index + 1, INTS)?.count == size, "the coordinate must have {size} components");
    at.expect(index + 2, INT)?;
    ensure!(
        at,
        image.multisampled == 1 || at.constant(at.word(index + 2)) == Some(0),
        "Sample must be the constant 0, since the image is not multisampled"
    );
    let vuid = if is_untyped { "OpUntypedImageTexelPointerEXT-11416" } else { "OpImageTexelPointer-04658" };
    let is_atomic = matches!(image.format, F::R64i | F::R64ui | F::R32f | F::R32i | F::R32ui) || is_half_vector;
    vulkan!(at, vuid, is_atomic, "the format {} has no atomics", image.format);
    Ok(())
}

//! Instructions that ask about an image.

use shadewright_spirv::{Dim, Op, StorageClass};

use super::image::{coordinate, float_operand};
use super::{ImageType, misc};
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    let image = ImageType::operand(at, 3, if op == Op::ImageQueryLod { Op::TypeSampledImage } else { Op::TypeImage })?;
    let loaded = at.def(at.word(3));
    let is_tile = loaded.op() == Op::Load
        && at.type_of(at.base_of(loaded.word(3))).points_into(&[StorageClass::TileAttachmentQCOM]);
    vulkan!(at, "TileAttachmentQCOM-10697", !is_tile, "a tile attachment cannot be queried");
    let size = if image.dim == Dim::Cube { 2 } else { image.plane_size() } + image.arrayed;
    match op {
        Op::ImageQuerySize | Op::ImageQuerySizeLod => {
            ensure!(at, at.result_is(INTS)?.count == size, "the size of this image has {size} components")
        }
        Op::ImageQueryLod => _ = at.result_is(FLOAT.vector(2))?,
        _ => _ = at.result_is(INT)?,
    }
    if matches!(op, Op::ImageQuerySizeLod | Op::ImageQueryLod | Op::ImageQueryLevels) {
        ensure!(at, image.has_levels(), "the image must be 1D, 2D, 3D or Cube");
        ensure!(at, image.multisampled == 0 || op != Op::ImageQuerySizeLod, "a multisampled image has no levels");
        vulkan!(at, "OpImageQuerySizeLod-04659", image.sampled == 1, "the image's Sampled must be 1");
    }
    match op {
        Op::ImageQuerySizeLod => _ = at.expect(4, I32)?,
        Op::ImageQuerySize if image.has_levels() => ensure!(
            at,
            image.multisampled == 1 || image.sampled != 1,
            "a sampled image has levels: use OpImageQuerySizeLod"
        ),
        Op::ImageQuerySize => ensure!(at, matches!(image.dim, Dim::Buffer | Dim::Rect), "{} has no size", image.dim),
        Op::ImageQueryLod => {
            misc::takes_derivatives(at);
            coordinate(at, 4, float_operand(at), image.plane_size())?;
        }
        Op::ImageQuerySamples => {
            ensure!(at, image.dim == Dim::Dim2D && image.multisampled == 1, "the image must be 2D and multisampled")
        }
        Op::ImageQueryFormat | Op::ImageQueryOrder => {
            ensure!(at, image.dim != Dim::TileImageDataEXT, "a tile image cannot be queried")
        }
        _ => {}
    }
    Ok(())
}

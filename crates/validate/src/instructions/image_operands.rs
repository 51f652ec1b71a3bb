//! The optional operands of image instructions.

use shadewright_spirv::{Capability as C, Dim, ImageFormat, ImageOperands as I, Op};

use super::image::float_operand;
use super::{ImageType, scope};
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::{Class, Type};

/// How an instruction gets at texels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Implicit,
    Explicit,
    Fetch,
    Gather,
    Read,
    Write,
}

/// The mask, if there is one, is word `index`.
pub fn check(at: &Cursor, mut index: usize, image: &ImageType, texel: &Type, access: Access) -> Result {
    let mask = I(at.word(index));
    combination(at, mask, image, texel)?;
    index += 1;
    for bit in mask.bits() {
        ensure!(at, applies(at, bit, mask, access), "{bit} does not apply to this instruction");
        if matches!(bit, I::Bias | I::Lod | I::MinLod) {
            ensure!(
                at,
                image.has_levels() && image.multisampled == 0,
                "{bit} needs a 1D, 2D, 3D or Cube image that is not multisampled"
            );
        }
        operand(at, bit, index, image, access)?;
        if matches!(bit, I::MakeTexelAvailable | I::MakeTexelVisible) {
            ensure!(at, mask.contains(I::NonPrivateTexel), "{bit} needs NonPrivateTexel");
        }
        index += bit.row().map_or(0, |row| row.operands().len());
    }
    Ok(())
}

/// Which operands may go together, and with this image.
fn combination(at: &Cursor, mask: I, image: &ImageType, texel: &Type) -> Result {
    ensure!(
        at,
        (image.multisampled == 1) == mask.contains(I::Sample),
        "Sample is needed for a multisampled image, and only for that"
    );
    ensure!(
        at,
        (mask & (I::Offset | I::ConstOffset | I::ConstOffsets | I::Offsets)).bits().count() <= 1,
        "there can be only one kind of offset"
    );
    ensure!(at, !mask.contains(I::Lod | I::Grad), "Lod and Grad cannot go together");
    ensure!(at, !at.env.is_opencl() || !mask.contains(I::ConstOffset), "OpenCL has no ConstOffset");
    if mask.intersects(I::SignExtend | I::ZeroExtend) {
        // As in spirv-val, a write gets away with it.
        ensure!(at, texel.is(INTS) || at.op() == Op::ImageWrite, "only an integer texel can be extended");
    }
    ensure!(
        at,
        !mask.contains(I::ZeroExtend) || !texel.class.contains(Class::SIGNED),
        "ZeroExtend cannot give a signed texel"
    );
    if image.format != ImageFormat::Unknown && mask.intersects(I::SignExtend | I::ZeroExtend) {
        let is_signed = !families::is_unsigned_format(image.format);
        vulkan!(
            at,
            "Image-04965",
            is_signed == mask.contains(I::SignExtend),
            "the way that the texel is extended does not fit the format {}",
            image.format
        );
    }
    Ok(())
}

fn applies(at: &Cursor, bit: I, mask: I, access: Access) -> bool {
    let is_gather_lod = access == Access::Gather && at.has(C::ImageGatherBiasLodAMD);
    let is_storage = matches!(access, Access::Read | Access::Write);
    match bit {
        I::Bias => access == Access::Implicit || is_gather_lod,
        I::Lod => {
            matches!(access, Access::Explicit | Access::Fetch)
                || is_gather_lod
                || is_storage && at.has(C::ImageReadWriteLodAMD)
        }
        I::Grad => access == Access::Explicit,
        I::ConstOffsets => access == Access::Gather,
        I::Sample => access == Access::Fetch || is_storage,
        I::MinLod => access == Access::Implicit || mask.contains(I::Grad),
        I::MakeTexelAvailable => access == Access::Write,
        I::MakeTexelVisible => access == Access::Read,
        _ => true,
    }
}

fn operand(at: &Cursor, bit: I, index: usize, image: &ImageType, access: Access) -> Result {
    let (id, size) = (at.word(index), image.plane_size());
    let expect = |index, allowed: TypeSet, count| {
        let (ty, id) = (at.operand(index), at.word(index));
        ensure!(
            at,
            ty.is(allowed.or_vector()) && ty.count == count,
            "{bit} %{id} must have {count} components, each {allowed}"
        );
        Ok(())
    };
    if matches!(bit, I::Offset | I::ConstOffset | I::ConstOffsets) {
        ensure!(at, image.dim != Dim::Cube, "a cube has no {bit}");
        ensure!(at, bit == I::Offset || at.is_constant(id), "{bit} %{id} must be a constant");
    }
    match bit {
        I::Bias | I::MinLod => expect(index, float_operand(at), 1),
        I::Lod if matches!(access, Access::Explicit | Access::Gather) => expect(index, float_operand(at), 1),
        I::Lod | I::Sample => expect(index, I32, 1),
        I::Grad => expect(index, float_operand(at), size).and(expect(index + 1, float_operand(at), size)),
        I::ConstOffset => expect(index, I32, size),
        I::Offset => {
            expect(index, I32, size)?;
            let is_allowed = access == Access::Gather
                || at.options.allow_offset_texture_operand
                || at.options.before_hlsl_legalization;
            vulkan!(
                at,
                "RuntimeSpirv-Offset-10213",
                is_allowed,
                "only a gather takes Offset without maintenance8 (--allow-offset-texture-operand)"
            );
            Ok(())
        }
        I::ConstOffsets => {
            let ty = at.operand(index);
            ensure!(
                at,
                ty.op == Op::TypeArray && ty.count == 4 && at.element(ty).is(I32.vector(2)),
                "ConstOffsets must be an array of 4, each {}",
                I32.vector(2)
            );
            Ok(())
        }
        I::MakeTexelAvailable | I::MakeTexelVisible => scope::memory(at, id),
        _ => Ok(()),
    }
}

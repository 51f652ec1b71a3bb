//! Formulas for operations on images.

use shadewright_ir::{Cursor, Id};
use shadewright_spirv::{ImageOperands, Op};

/// A gather with an offset for each texel is four gathers. Each gives the corner that its offset names, which is the
/// last of its components.
pub fn formula(cursor: &mut Cursor, id: Id, _: &[Id]) -> Option<Id> {
    let access = cursor.image_access(id).filter(|it| it.mask == ImageOperands::ConstOffsets && !it.is_sparse)?;
    let mut texels = Vec::new();
    for index in 0..4 {
        let (offset, gather) = (cursor.constant_member(access.offsets?, index)?, cursor.duplicate(id));
        cursor.retain_annotations(gather, |item| !item.is_name());
        cursor.set_operand(gather, access.mask_position, ImageOperands::ConstOffset);
        cursor.set_operand(gather, access.mask_position + 1, offset);
        cursor.keep(gather);
        texels.push(cursor.extract(gather, &[3]));
    }
    Some(cursor.emit(Op::CompositeConstruct, cursor[id].ty, texels))
}

//! Qualcomm's image processing, and its conversions between cooperative matrices and arrays.

use shadewright_spirv::{CooperativeMatrixUse as Use, Decoration as D, Op, Scope};

use super::cooperative_matrix_type::shape;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Type;

/// A row of a factor matrix is this many bits.
const FACTOR_BITS: u64 = 256;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::ImageSampleWeightedQCOM => decorated(at, 5, 3, D::WeightTextureQCOM),
        Op::ImageBlockMatchSSDQCOM
        | Op::ImageBlockMatchSADQCOM
        | Op::ImageBlockMatchGatherSSDQCOM
        | Op::ImageBlockMatchGatherSADQCOM => {
            [3, 5].into_iter().try_for_each(|index| decorated(at, index, 3, D::BlockMatchTextureQCOM))
        }
        Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM => {
            [3, 5].into_iter().try_for_each(|index| {
                decorated(at, index, 3, D::BlockMatchTextureQCOM).and(decorated(at, index, 4, D::BlockMatchSamplerQCOM))
            })
        }
        Op::BitCastArrayQCOM => {
            let bits = |ty: &Type| u64::from(ty.count) * u64::from(at.element(ty).width);
            let (result, source) = (bits(array(at, at.result())?), bits(array(at, at.operand(3))?));
            ensure!(at, result == source || result == 0 || source == 0, "the arrays must be of one size in bits");
            Ok(())
        }
        Op::ExtractSubArrayQCOM => {
            ensure!(
                at,
                array(at, at.result())?.element == array(at, at.operand(3))?.element,
                "the arrays must have one element type"
            );
            at.expect(4, I32).map(drop)
        }
        Op::CompositeConstructCoopMatQCOM => {
            conversion(at, at.result_is_a(Op::TypeCooperativeMatrixKHR)?, at.expect_a(3, Op::TypeArray)?)
        }
        Op::CompositeExtractCoopMatQCOM => {
            conversion(at, at.expect_a(3, Op::TypeCooperativeMatrixKHR)?, at.result_is_a(Op::TypeArray)?)
        }
        _ => Ok(()),
    }
}

/// Word `index` is loaded from a variable with the decoration; if it is an `OpSampledImage`, its word `part` is.
fn decorated(at: &Cursor, index: usize, part: usize, decoration: D) -> Result {
    let mut source = at.def(at.word(index));
    if source.op() == Op::SampledImage {
        source = at.def(source.word(part));
    }
    let is_decorated = source.op() == Op::Load
        && [source.word(3), at.base_of(source.word(3))].iter().any(|&it| at.decorations.has(it, decoration));
    ensure!(at.at(source), is_decorated, "{} needs this to be loaded from a variable with {decoration}", at.op());
    Ok(())
}

fn is_array_element(ty: &Type) -> bool {
    ty.is(I32) || ty.is(FLOAT.bits(16 | 32))
}

fn array<'t>(at: &Cursor, ty: &'t Type) -> Result<&'t Type> {
    ensure!(
        at,
        ty.op == Op::TypeArray && is_array_element(at.element(ty)),
        "%{} must be an array of 32-bit integers, or of 16-bit or 32-bit floats",
        ty.id
    );
    Ok(ty)
}

fn conversion(at: &Cursor, matrix: &Type, array: &Type) -> Result {
    let (shape, component, element) = (shape(at, matrix), at.ty(matrix.scalar), at.element(array));
    ensure!(
        at,
        shape.scope.is_none_or(|scope| scope == Scope::Subgroup.0.into()),
        "the matrix's scope must be Subgroup"
    );
    let Some(usage) = shape.usage else { return Ok(()) };
    let length = if usage == Use::MatrixBKHR { shape.rows } else { shape.columns };
    let bits = length.map(|length| length.saturating_mul(component.width.into()));
    if usage == Use::MatrixAccumulatorKHR {
        ensure!(
            at,
            is_array_element(component),
            "an accumulator must be of 32-bit integers, or of 16-bit or 32-bit floats"
        );
    } else {
        ensure!(
            at,
            component.is(INT.bits(8)) || component.is(FLOAT.bits(16 | 32)),
            "a factor must be of 8-bit integers, or of 16-bit or 32-bit floats"
        );
        ensure!(
            at,
            bits.is_none_or(|bits| bits == FACTOR_BITS),
            "a factor's inner dimension must be {FACTOR_BITS} bits long"
        );
    }
    ensure!(
        at,
        element.id == component.id || element.is(U32),
        "the array must be of the matrix's component type, or of {U32}"
    );
    let array_bits = u64::from(array.count) * u64::from(element.width);
    ensure!(
        at,
        array.count == 0 || bits.is_none_or(|bits| bits == array_bits),
        "the array must hold exactly one row or column"
    );
    Ok(())
}

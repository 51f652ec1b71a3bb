//! Tensors (`SPV_ARM_tensors`), and tensor layouts and views (`SPV_NV_tensor_addressing`).

use shadewright_spirv::{Op, TensorClampMode, TensorOperands as T};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Type;

const MOST_DIMENSIONS: u64 = 5;

pub fn declaration(at: &Cursor) -> Result {
    if at.op() == Op::TypeTensorARM {
        return tensor_type(at);
    }
    let dimensions = at.expect_constant(2, I32)?;
    ensure!(
        at,
        dimensions.is_none_or(|count| (1..=MOST_DIMENSIONS).contains(&count)),
        "{} must be 1 to {MOST_DIMENSIONS}",
        at.named(2)
    );
    if at.op() == Op::TypeTensorLayoutNV {
        let clamp = at.expect_constant(3, I32)?;
        ensure!(
            at,
            clamp.is_none_or(|mode| TensorClampMode(mode as u32).row().is_some()),
            "{} is not a clamp mode",
            at.named(3)
        );
        return Ok(());
    }
    at.expect_constant(3, BOOL)?;
    let (count, mut seen) = (at.len() as u64 - 4, 0u64);
    ensure!(
        at,
        count <= MOST_DIMENSIONS && dimensions.is_none_or(|wanted| wanted == count),
        "the permutation of %{} needs one value for each dimension",
        at.word(1)
    );
    for index in 4..at.len() {
        if let Some(value) = at.expect_constant(index, I32)? {
            ensure!(at, value < count && seen >> value & 1 == 0, "the values of %{} are not a permutation", at.word(1));
            seen |= 1 << value;
        }
    }
    Ok(())
}

fn tensor_type(at: &Cursor) -> Result {
    ensure!(at, at.ty(at.word(2)).is(SCALAR), "the element type %{} must be a scalar", at.word(2));
    if at.len() > 3 {
        ensure!(at, at.expect_constant(3, INT)? != Some(0), "the rank cannot be 0");
    }
    if let Some(shape) = at.instruction.get(4) {
        ensure!(at, at.is_constant(shape), "the shape %{shape} must be a constant");
        per_dimension(at, 4, at.constant(at.word(3)))?;
        let sizes =
            Some(at.def(shape)).filter(|it| it.op() == Op::ConstantComposite).map_or(&[][..], |it| it.words_from(3));
        ensure!(at, sizes.iter().all(|&size| at.constant(size) != Some(0)), "no size in the shape can be 0");
    }
    Ok(())
}

fn per_dimension(at: &Cursor, index: usize, rank: Option<u64>) -> Result {
    let ty = at.operand(index);
    let fits = ty.op == Op::TypeArray && at.element(ty).is(INT) && ty.has_count(rank.unwrap_or(0) as u32);
    ensure!(at, fits, "{} must be an array with an integer for each dimension", at.named(index));
    Ok(())
}

fn rank(at: &Cursor, tensor: &Type) -> Option<u64> {
    at.constant(at.def(tensor.id).word(3))
}

fn sizes(at: &Cursor, tensor: &Type) -> Vec<Option<u64>> {
    at.def(at.def(tensor.id).word(4)).words_from(3).iter().map(|&size| at.constant(size)).collect()
}

pub fn constant(at: &Cursor) -> Result {
    let (tensor, count) = (at.result(), at.len() as u64 - 3);
    let shape = sizes(at, tensor);
    ensure!(at, at.def(tensor.id).get(4).is_some(), "a constant tensor needs a shape");
    ensure!(
        at,
        shape.first().copied().flatten().is_none_or(|size| size == count),
        "{count} constituents do not fill the outermost dimension of %{}",
        tensor.id
    );
    for index in 3..at.len() {
        let part = at.operand(index);
        match rank(at, tensor) {
            Some(1) => at.expect_type(index, tensor.element)?,
            Some(outer) => {
                let fits = part.op == Op::TypeTensorARM
                    && part.element == tensor.element
                    && rank(at, part).is_none_or(|inner| inner == outer - 1);
                ensure!(
                    at,
                    fits && shape.get(1..) == Some(&sizes(at, part)[..]),
                    "{} must be a tensor like %{}, less its outermost dimension",
                    at.named(index),
                    tensor.id
                );
            }
            None => {}
        }
    }
    Ok(())
}

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::TensorReadARM => element_access(at, 3, at.result(), 5, T::MakeElementAvailableARM),
        Op::TensorWriteARM => {
            element_access(at, 1, at.operand(3), 4, T::MakeElementVisibleARM | T::OutOfBoundsValueARM)
        }
        Op::TensorQuerySizeARM => {
            at.result_is(INT)?;
            let (tensor, dimension) = (ranked(at, 3)?, at.expect_constant(4, INT)?);
            ensure!(
                at,
                dimension.zip(rank(at, tensor)).is_none_or(|(dimension, rank)| dimension < rank),
                "the dimension must be below the tensor's rank"
            );
            Ok(())
        }
        _ => addressing(at),
    }
}

fn ranked<'c>(at: &Cursor<'c>, index: usize) -> Result<&'c Type> {
    let tensor = at.expect_a(index, Op::TypeTensorARM)?;
    ensure!(at, at.def(tensor.id).get(3).is_some(), "the tensor needs a rank");
    Ok(tensor)
}

/// The tensor is word `index`, and the tensor operands word `operands`.
fn element_access(at: &Cursor, index: usize, value: &Type, operands: usize, forbidden: T) -> Result {
    let tensor = ranked(at, index)?;
    let scalar = if value.op == Op::TypeArray { value.element } else { value.id };
    ensure!(at, scalar == tensor.element, "the value must be a %{}, or an array of those", tensor.element);
    per_dimension(at, index + 1, rank(at, tensor))?;
    let mask = T(at.word(operands));
    ensure!(at, !mask.intersects(forbidden), "{} does not apply to this access", mask & forbidden);
    if mask.contains(T::OutOfBoundsValueARM) {
        ensure!(
            at,
            at.operand(operands + 1).id == tensor.element,
            "the out-of-bounds value must be a %{}",
            tensor.element
        );
    }
    let is_shared = mask.intersects(T::MakeElementAvailableARM | T::MakeElementVisibleARM);
    ensure!(
        at,
        !is_shared || mask.contains(T::NonPrivateElementARM),
        "making an element available or visible needs NonPrivateElementARM"
    );
    Ok(())
}

fn addressing(at: &Cursor) -> Result {
    let op = at.op();
    let result =
        at.result_is_a(if families::is_on_tensor_view(op) { Op::TypeTensorViewNV } else { Op::TypeTensorLayoutNV })?;
    let dimensions = at.constant(at.def(result.id).word(2));
    let count = match op {
        Op::CreateTensorLayoutNV | Op::CreateTensorViewNV => return Ok(()),
        Op::TensorLayoutSetClampValueNV | Op::TensorViewSetClipNV => None,
        Op::TensorLayoutSliceNV => dimensions.map(|dimensions| 2 * dimensions),
        _ => dimensions,
    };
    at.expect_type(3, result.id)?;
    ensure!(
        at,
        count.is_none_or(|count| count == at.len() as u64 - 4),
        "the number of values does not fit the dimensions of %{}",
        result.id
    );
    (4..at.len()).try_for_each(|index| at.expect(index, I32).map(drop))
}

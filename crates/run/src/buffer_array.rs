//! Buffers as arrays of numbers, typed by the shader's declarations.
//!
//! An array's numbers are the block's, in the order of their declaration and without the padding between them. A
//! matrix goes by columns.

use shadewright_eval::{Flags, Scalar, convert, unflagged};
use shadewright_ir::Type;
use shadewright_source::limits::run::RESOURCE_BYTES;

use crate::array::{bits_in, size_of};
use crate::error::{input, within};
use crate::json::scalar_of;
use crate::layout::{Layout, Types};
use crate::{Array, Resource, Result, Shader, Slot};

/// The array of any length that a block ends with.
struct Tail {
    offset: u64,
    stride: u64,
    element: Layout,
}

fn tail(types: &Types, layout: Layout) -> Option<Tail> {
    match types.module.ty(layout.ty) {
        Type::RuntimeArray { .. } => {
            let (_, element) = types.member(layout, 0);
            Some(Tail { offset: 0, stride: types.stride(layout).max(1).into(), element })
        }
        Type::Struct { members } => {
            let (offset, last) = types.member(layout, (members.len() as u32).checked_sub(1)?);
            tail(types, last).map(|tail| Tail { offset: tail.offset + u64::from(offset), ..tail })
        }
        _ => None,
    }
}

/// How many parts a value has, where an array of any length has `elements`. `None` for a number.
fn parts(types: &Types, layout: Layout, elements: u32) -> Option<u32> {
    let is_open = matches!(types.module.ty(layout.ty), Type::RuntimeArray { .. });
    if is_open { Some(elements) } else { types.module.member_count(layout.ty) }
}

/// Calls `visit` with the offset and the type of each number in a value.
fn each_number(
    types: &Types,
    (layout, start): (Layout, usize),
    elements: u32,
    visit: &mut dyn FnMut(usize, Scalar) -> Result<()>,
) -> Result<()> {
    let Some(count) = parts(types, layout, elements) else { return visit(start, scalar_of(&types.module, layout.ty)) };
    (0..count).try_for_each(|index| {
        let (offset, part) = types.member(layout, index);
        each_number(types, (part, start + offset as usize), elements, visit)
    })
}

/// How many numbers a value has outside its array of any length.
fn count_numbers(types: &Types, layout: Layout) -> Result<usize> {
    let mut count = 0;
    each_number(types, (layout, 0), 0, &mut |_, _| within(RESOURCE_BYTES, count as u64 + 1).map(|next| count = next))?;
    Ok(count)
}

/// The lengths of the arrays, matrices and vectors that a value is, from the outside in, until a structure of several
/// members.
fn regular_axes(types: &Types, mut layout: Layout, elements: u32) -> Vec<usize> {
    let mut axes = Vec::new();
    while let Some(count) = parts(types, layout, elements) {
        match types.module.ty(layout.ty) {
            Type::Struct { members: [_] } => {}
            Type::Struct { .. } => break,
            _ => axes.push(count as usize),
        }
        (_, layout) = types.member(layout, 0);
    }
    axes
}

/// A number in another type, if that holds it exactly. A double need only be within the range of a float, since that is
/// NumPy's usual type, as it is JSON's only one.
fn exactly(bits: u64, from: Scalar, to: Scalar) -> Option<u64> {
    let (converted, flags) = convert(bits, from, to);
    let may_round = from == Scalar::F64 && to.is_float() || to.is_float() && from.to_f64(bits).is_nan();
    let is_same = || unflagged(convert(converted, to, from)) == bits || from.to_f64(bits) == 0.0;
    (!flags.contains(Flags::OVERFLOW) && (may_round || is_same())).then_some(converted)
}

impl Shader {
    /// The bytes of the buffer at `slot`, or with `None` of the push constants, with the numbers of `array`. There must
    /// be as many as the block has, and each must keep its value in the block's type.
    pub fn bytes_from_array(&self, slot: Option<Slot>, array: &Array) -> Result<Vec<u8>> {
        let (types, layout, least) = (&self.types, self.block(slot)?, self.least_bytes(slot)?);
        let (given, fixed) = (array.bits().len(), count_numbers(types, layout)?);
        let (elements, size) = match tail(types, layout) {
            None if given == fixed => (0, 0),
            None => return Err(input!("the array has {given} numbers, but the block has {fixed}")),
            Some(Tail { offset, stride, element }) => {
                let each = count_numbers(types, element)?.max(1);
                let rest = given.checked_sub(fixed).filter(|rest| rest.is_multiple_of(each));
                let misfit = || {
                    input!("the array has {given} numbers, but the block has {fixed} and then {each} for each element")
                };
                let elements = (rest.ok_or_else(misfit)? / each) as u64;
                (elements as u32, offset + elements * stride)
            }
        };
        let (mut bytes, mut numbers) = (Resource::zeros(size.max(least as u64))?.bytes, array.bits().enumerate());
        each_number(types, (layout, 0), elements, &mut |offset, scalar| {
            let (index, bits) = numbers.next().unwrap_or_default();
            let bits = exactly(bits, array.scalar, scalar).ok_or_else(|| {
                input!("number {index} of the array, {}, is not a value of type {scalar:?}", array.scalar.to_f64(bits))
            })?;
            bytes
                .iter_mut()
                .skip(offset)
                .zip(&bits.to_le_bytes()[..size_of(scalar)])
                .for_each(|(old, new)| *old = *new);
            Ok(())
        })?;
        Ok(bytes)
    }

    /// The other way round, for a block whose numbers are all of one type. The shape follows its arrays and vectors.
    pub fn bytes_to_array(&self, slot: Option<Slot>, bytes: &[u8]) -> Result<Array> {
        let (types, layout) = (&self.types, self.block_in(slot, bytes)?);
        let elements =
            tail(types, layout).map_or(0, |tail| (bytes.len() as u64).saturating_sub(tail.offset) / tail.stride);
        let (mut common, mut numbers) = (None, Vec::new());
        each_number(types, (layout, 0), elements as u32, &mut |offset, scalar| match *common.get_or_insert(scalar) {
            first if first == scalar => {
                let bits = bytes.get(offset..offset + size_of(scalar)).map_or(0, bits_in);
                numbers.extend_from_slice(&bits.to_le_bytes()[..size_of(scalar)]);
                Ok(())
            }
            first => {
                Err(input!("an array has one type, but the block has both {first:?} and {scalar:?}; JSON can hold it"))
            }
        })?;
        let (scalar, mut shape) = (common.unwrap_or(Scalar::U32), regular_axes(types, layout, elements as u32));
        let rest = (numbers.len() / size_of(scalar)).checked_div(shape.iter().product());
        shape.extend(rest.filter(|&rest| rest != 1));
        Ok(Array { shape, scalar, bytes: numbers })
    }
}

//! `OpenCL.std`.

use shadewright_spirv::{Extension, Op, OpenClStd as Cl, StorageClass as S};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::instructions::kernel::size_type;
use crate::instructions::signature::Rule::*;
use crate::instructions::signature::{check_from, sig};
use crate::type_set::*;
use crate::types::Type;

const FIRST: usize = 5;
const WRITABLE: &[S] = &[S::Generic, S::CrossWorkgroup, S::Workgroup, S::Function];
const READABLE: &[S] = &[S::UniformConstant, S::Generic, S::CrossWorkgroup, S::Workgroup, S::Function];
const I32S: TypeSet = I32.or_vector();
const HALF: TypeSet = FLOAT.bits(16);

pub fn check(at: &Cursor, instruction: Cl) -> Result {
    let signature = match instruction {
        Cl::fract | Cl::modf | Cl::sincos | Cl::frexp | Cl::lgamma_r | Cl::remquo => {
            return second_result(at, instruction);
        }
        Cl::ilogb => sig![I32S; CountLikeResult(FLOATS)],
        Cl::ldexp | Cl::pown | Cl::rootn => sig![FLOATS; SameAsResult, CountLikeResult(I32S)],
        Cl::nan => sig![FLOATS; ShapedLikeResult(INTS)],
        Cl::cross => sig![FLOAT.vector(0); SameAsResult, SameAsResult],
        Cl::distance | Cl::fast_distance | Cl::length | Cl::fast_length => {
            sig![FLOAT; MadeOfResult(FLOATS), SameAsFirst]
        }
        Cl::s_mad24 | Cl::u_mad24 | Cl::s_mul24 | Cl::u_mul24 => sig![I32S; SameAsResult, SameAsResult, SameAsResult],
        Cl::u_upsample | Cl::s_upsample => {
            ensure!(
                at,
                at.result().width == 2 * at.operand(FIRST).width,
                "the result must be twice as wide as the operands"
            );
            sig![INTS.bits(16 | 32 | 64); CountLikeResult(INTS), SameAsFirst]
        }
        Cl::bitselect => sig![NUMBERS; SameAsResult, SameAsResult, SameAsResult],
        Cl::select => sig![NUMBERS; SameAsResult, SameAsResult, ShapedLikeResult(INTS)],
        Cl::shuffle | Cl::shuffle2 => return shuffle(at),
        Cl::printf => return printf(at),
        Cl::prefetch => {
            at.result_is_a(Op::TypeVoid)?;
            pointer_to(at, FIRST, &[S::CrossWorkgroup], NUMBERS)?;
            return at.expect(FIRST + 1, size_type(at)?).map(drop);
        }
        _ if families::moves_data(instruction) => return transfer(at, instruction),
        _ if families::is_on_integers(instruction) => sig![INTS; SameAsResult, SameAsResult, SameAsResult],
        _ => sig![FLOATS; SameAsResult, SameAsResult, SameAsResult],
    };
    check_from(at, signature, FIRST)?;
    if families::is_geometric(instruction) {
        let least = if instruction == Cl::cross { 3 } else { 1 };
        ensure!(at, (least..=4).contains(&at.operand(FIRST).count), "the operands must have {least} to 4 components");
    }
    Ok(())
}

/// Returns the pointee, unless the pointer is untyped.
fn pointer_to<'c>(at: &Cursor<'c>, index: usize, classes: &[S], allowed: TypeSet) -> Result<Option<&'c Type>> {
    let pointer = at.operand(index);
    ensure!(at, pointer.points_into(classes), "{} must be a pointer into one of {classes:?}", at.named(index));
    let pointee = (pointer.op == Op::TypePointer).then(|| at.context.element(pointer));
    ensure!(at, pointee.is_none_or(|ty| ty.is(allowed)), "{} must point to {allowed}", at.named(index));
    Ok(pointee)
}

fn second_result(at: &Cursor, instruction: Cl) -> Result {
    let (result, last) = (at.result_is(FLOATS)?, at.len() - 1);
    (FIRST..last).try_for_each(|index| at.expect_type(index, result.id))?;
    let is_float = matches!(instruction, Cl::fract | Cl::modf | Cl::sincos);
    let pointee = pointer_to(at, last, WRITABLE, if is_float { FLOATS } else { I32S })?;
    ensure!(
        at,
        pointee.is_none_or(|ty| if is_float { ty.id == result.id } else { ty.count == result.count }),
        "{} must point to a value shaped like the result",
        at.named(last)
    );
    Ok(())
}

fn shuffle(at: &Cursor) -> Result {
    let (result, x, last) = (at.result_is(NUMBER.vector(0))?, at.expect(FIRST, NUMBER.vector(0))?, at.len() - 1);
    ensure!(
        at,
        [result, x].iter().all(|ty| matches!(ty.count, 2 | 4 | 8 | 16)),
        "the vectors must have 2, 4, 8 or 16 components"
    );
    ensure!(at, result.scalar == x.scalar, "x must have the result's component type");
    at.expect_type(last - 1, x.id)?;
    check_from(at, sig![NUMBERS; ShapedLikeResult(INT.vector(0))], last)
}

fn printf(at: &Cursor) -> Result {
    at.result_is(I32)?;
    let format = at.operand(FIRST);
    let classes = if at.has_extension(Extension::SPV_EXT_relaxed_printf_string_address_space) {
        READABLE
    } else {
        &[S::UniformConstant]
    };
    ensure!(at, format.points_into(classes), "the format must be a pointer into one of {classes:?}");
    ensure!(
        at,
        format.op != Op::TypePointer || at.without_array(at.element(format)).is(INT.bits(8)),
        "the format must point to 8-bit integers"
    );
    Ok(())
}

fn transfer(at: &Cursor, instruction: Cl) -> Result {
    let (is_load, is_half) = (families::loads_data(instruction), families::moves_halves(instruction));
    let is_vector = !matches!(instruction, Cl::vload_half | Cl::vstore_half | Cl::vstore_half_r);
    let scalar = if !is_half {
        NUMBER
    } else if is_load {
        FLOAT
    } else {
        FLOAT.bits(32 | 64)
    };
    let allowed = if is_vector { scalar.vector(0) } else { scalar };
    let data =
        if is_load { at.result_is(allowed)? } else { at.result_is_a(Op::TypeVoid).and(at.expect(FIRST, allowed))? };
    let offset = FIRST + usize::from(!is_load);
    at.expect(offset, size_type(at)?)?;
    let pointee =
        pointer_to(at, offset + 1, if is_load { READABLE } else { WRITABLE }, if is_half { HALF } else { NUMBER })?;
    ensure!(at, is_half || pointee.is_none_or(|ty| ty.id == data.scalar), "p must point to the data's component type");
    ensure!(
        at,
        !is_load || !is_vector || at.word(offset + 2) == data.count,
        "n must be the result's number of components"
    );
    Ok(())
}

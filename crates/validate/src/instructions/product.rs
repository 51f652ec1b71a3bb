//! Arithmetic that fits no signature: products of vectors and matrices, and results with a carry.

use shadewright_spirv::{Capability, Op};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Contents;

pub fn check(at: &Cursor) -> Result {
    match at.op() {
        Op::Dot => dot(at),
        Op::MatrixTimesScalar => {
            let result = at.result();
            if !result.is(INT.or(FLOAT).or_cooperative()) || !result.is_cooperative_matrix() {
                at.result_is(FLOAT.matrix())?;
            }
            at.expect_type(3, result.id)?;
            at.expect_type(4, result.scalar)
        }
        Op::VectorTimesMatrix => product(at, [Factor::Row, Factor::Row, Factor::Matrix]),
        Op::MatrixTimesVector => product(at, [Factor::Column, Factor::Matrix, Factor::Column]),
        Op::MatrixTimesMatrix => product(at, [Factor::Matrix; 3]),
        Op::OuterProduct => product(at, [Factor::Matrix, Factor::Column, Factor::Row]),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            let allowed = if at.op() == Op::SMulExtended { INTS } else { UINTS };
            match *at.members(at.result()) {
                [low, high] if low == high && at.ty(low).is(allowed) => {
                    at.expect_type(3, low).and(at.expect_type(4, low))
                }
                _ => fail!(at, "the result type must be a structure of two like members, each {allowed}"),
            }
        }
        Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => integer_dot(at),
        Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => mixed_dot(at),
        _ => Ok(()),
    }
}

fn dot(at: &Cursor) -> Result {
    let result = at.result();
    if result.contents.contains(Contents::BFLOAT16) && result.is(ANY_FLOAT) {
        at.needs(Capability::BFloat16DotProductKHR, "a bfloat16 result")?;
    } else {
        at.result_is(FLOAT)?;
    }
    for index in [3, 4] {
        let vector = at.expect(index, ANY_FLOAT.vector(0))?;
        ensure!(at, vector.scalar == result.id, "the components of {} must have the result type", at.named(index));
    }
    ensure!(at, at.operand(3).has_count(at.operand(4).count), "the vectors must be of one length");
    Ok(())
}

/// How a type is seen as a matrix.
#[derive(Clone, Copy, PartialEq)]
enum Factor {
    Row,
    Column,
    Matrix,
}

/// The result, the left operand and the right.
fn product(at: &Cursor, factors: [Factor; 3]) -> Result {
    let allowed = |factor| if factor == Factor::Matrix { FLOAT.matrix() } else { FLOAT.vector(0) };
    let types =
        [at.result_is(allowed(factors[0]))?, at.expect(3, allowed(factors[1]))?, at.expect(4, allowed(factors[2]))?];
    ensure!(
        at,
        types.iter().all(|ty| ty.scalar == types[0].scalar),
        "the operands and the result must have one component type"
    );
    let size = |index: usize| match (factors[index], types[index]) {
        (Factor::Row, vector) => (1, vector.count),
        (Factor::Column, vector) => (vector.count, 1),
        (Factor::Matrix, matrix) => (at.element(matrix).count, matrix.count),
    };
    let [(rows, columns), (left_rows, left_columns), (right_rows, right_columns)] = [0, 1, 2].map(size);
    ensure!(
        at,
        left_columns == right_rows && (left_rows, right_columns) == (rows, columns),
        "{left_rows} by {left_columns} times {right_rows} by {right_columns} (rows by columns) does not give {rows} by {columns}"
    );
    Ok(())
}

fn integer_dot(at: &Cursor) -> Result {
    let op = at.op();
    let is_unsigned = matches!(op, Op::UDot | Op::UDotAccSat);
    let is_mixed = matches!(op, Op::SUDot | Op::SUDotAccSat);
    let accumulates = families::accumulates(op);
    let result = at.result_is(if is_unsigned { UINT } else { INT })?;
    if accumulates {
        at.expect_type(5, result.id)?;
    }
    let (left, right) = (at.expect(3, INTS)?, at.expect(4, INTS)?);
    ensure!(
        at,
        left.is_vector() == right.is_vector() && left.has_count(right.count) && left.width == right.width,
        "the vectors must have one shape and width"
    );
    if !left.is_vector() {
        at.expect(3, I32)?;
        at.needs(Capability::DotProductInput4x8BitPacked, "a vector packed in a scalar")?;
        ensure!(at, at.len() > 5 + usize::from(accumulates), "vectors packed in a scalar need a Packed Vector Format");
        ensure!(at, result.width >= 8, "the result must be at least as wide as the components");
        return Ok(());
    }
    if !(left.count == 4 && left.width == 8 && at.has(Capability::DotProductInput4x8Bit)) {
        at.needs(Capability::DotProductInputAll, "this type of vector")?;
    }
    for (index, must_be_unsigned) in [(3, is_unsigned), (4, is_unsigned || is_mixed)] {
        at.expect(index, if must_be_unsigned { UINTS } else { INTS })?;
    }
    ensure!(at, result.width >= left.width, "the result must be at least as wide as the components");
    Ok(())
}

fn mixed_dot(at: &Cursor) -> Result {
    let (result, vector, half) = match at.op() {
        Op::FDot2MixAcc32VALVE => (F32, ANY_FLOAT.bits(16).vector(2), Capability::DotProductFloat16AccFloat32VALVE),
        Op::FDot2MixAcc16VALVE => {
            (ANY_FLOAT.bits(16), ANY_FLOAT.bits(16).vector(2), Capability::DotProductFloat16AccFloat16VALVE)
        }
        _ => (F32, ANY_FLOAT.bits(8).vector(4), Capability::DotProductFloat8AccFloat32VALVE),
    };
    let (result, left, right) = (at.result_is(result)?, at.expect(3, vector)?, at.expect(4, vector)?);
    at.expect_type(5, result.id)?;
    ensure!(at, left.width == 8 || left.scalar == right.scalar, "the vectors must have one encoding");
    ensure!(at, result.width == 32 || result.id == left.scalar, "the result must have the vectors' encoding");
    at.needs(
        if left.contents.contains(Contents::BFLOAT16) { Capability::DotProductBFloat16AccVALVE } else { half },
        "this type of vector",
    )
}

//! `SPV_NV_cooperative_vector`. Its instructions share their operands' names, and a name decides the type.

use shadewright_spirv::{ComponentType, Op};

use super::cooperative_matrix::{buffer_pointer, forbidden_access};
use super::memory_operands;
use crate::cursor::Cursor;
use crate::fault::Result;
use crate::type_set::*;

pub fn check(at: &Cursor) -> Result {
    let op = at.op();
    if op.has_result() {
        at.result_is_a(Op::TypeVectorIdEXT)?;
    }
    let (first, mut pointer) = (if op.has_result() { 3 } else { 1 }, at.ty(0));
    let is_transfer = matches!(op, Op::CooperativeVectorLoadNV | Op::CooperativeVectorStoreNV);
    for index in first..at.len() {
        match at.operand_name(index) {
            "Pointer" | "Matrix" | "Bias" => {
                pointer = buffer_pointer(at, index, "")?;
                let array = at.element(pointer);
                let holds_numbers = array.is_array() && at.element(array).is(NUMBERS);
                ensure!(
                    at,
                    holds_numbers || pointer.op != Op::TypePointer,
                    "{} must point to an array, each element {NUMBERS}",
                    at.named(index)
                );
            }
            "Input" | "Object" | "A" | "B" | "V" => _ = at.expect_a(index, Op::TypeVectorIdEXT)?,
            "Offset" | "MatrixOffset" | "BiasOffset" if !is_transfer => _ = at.expect(index, INT.bits(32 | 64))?,
            "MatrixStride" => _ = at.expect(index, I32)?,
            "InputInterpretation" | "MatrixInterpretation" | "BiasInterpretation" | "M" | "K" | "MemoryLayout" => {
                _ = at.expect_constant(index, I32)?;
            }
            "Transpose" => _ = at.expect_constant(index, BOOL)?,
            "MemoryAccess" => {
                return memory_operands::check(at, index, &[(pointer, at.ty(0))], forbidden_access(at)).map(drop);
            }
            _ => {}
        }
    }
    match op {
        Op::CooperativeVectorMatrixMulNV => sizes(at, 8),
        Op::CooperativeVectorMatrixMulAddNV => sizes(at, 11),
        Op::CooperativeVectorOuterProductAccumulateNV if at.operand(3).scalar != at.operand(4).scalar => {
            fail!(at, "A and B must have one component type")
        }
        _ => Ok(()),
    }
}

/// M is word `index`, and K follows.
fn sizes(at: &Cursor, index: usize) -> Result {
    let [m, k] = [index, index + 1].map(|index| at.constant(at.word(index)).unwrap_or(0) as u32);
    at.result_is(INT.or(ANY_FLOAT).bits(16 | 32).vector(0))?;
    ensure!(at, at.result().has_count(m), "the result must have M components");
    let is_packed = at.constant(at.word(4)).is_none_or(|it| {
        matches!(ComponentType(it as u32), ComponentType::SignedInt8PackedNV | ComponentType::UnsignedInt8PackedNV)
    });
    ensure!(at, is_packed || at.operand(3).has_count(k), "the input must have K components");
    Ok(())
}

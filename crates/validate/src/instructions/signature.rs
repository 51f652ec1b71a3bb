//! Regular instructions: a row gives the result type and each operand's relation to it.

use shadewright_spirv::{Class, Op};

use super::cooperative_matrix_type;
use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::type_set::*;
use crate::types::Type;
use Rule::*;

#[derive(Clone, Copy)]
pub enum Rule {
    OneOf(TypeSet),
    SameAsResult,
    SameAsFirst,
    ComponentOfResult,
    /// Its components have the result type.
    MadeOfResult(TypeSet),
    /// As many components as the result.
    CountLikeResult(TypeSet),
    /// As many components as the result, and as wide.
    ShapedLikeResult(TypeSet),
    ShapedLikeFirst(TypeSet),
}

#[derive(Clone, Copy)]
pub struct Signature {
    pub result: TypeSet,
    pub operands: &'static [Rule],
}

/// The operand list is a constant, which `&[..]` of function calls would not be.
macro_rules! sig {
    ($result:expr; $($rule:expr),* $(,)?) => {
        const { $crate::instructions::signature::Signature { result: $result, operands: &[$($rule),*] } }
    };
}
pub(crate) use sig;

#[inline]
pub const fn of(op: Op) -> Option<Signature> {
    const INT_VALUES: TypeSet = INTS.or_cooperative();
    const FLOAT_VALUES: TypeSet = FLOATS.or_cooperative();
    Some(match op {
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate => sig![FLOAT_VALUES; SameAsResult, SameAsResult],
        Op::FRem | Op::FMod | Op::FmaKHR => sig![FLOATS; SameAsResult, SameAsResult, SameAsResult],
        Op::IAdd | Op::ISub | Op::IMul | Op::SDiv | Op::SNegate => {
            sig![INT_VALUES; ShapedLikeResult(INT_VALUES), ShapedLikeResult(INT_VALUES)]
        }
        Op::SRem | Op::SMod | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not => {
            sig![INTS; ShapedLikeResult(INTS), ShapedLikeResult(INTS)]
        }
        Op::UDiv => sig![UINTS.or_cooperative(); SameAsResult, SameAsResult],
        Op::UMod => sig![UINTS; SameAsResult, SameAsResult],
        Op::VectorTimesScalar => sig![FLOAT.vector(0); SameAsResult, ComponentOfResult],
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => {
            sig![INTS; ShapedLikeResult(INTS), CountLikeResult(INTS)]
        }
        Op::BitFieldInsert => sig![INTS; SameAsResult, SameAsResult, OneOf(INT), OneOf(INT)],
        Op::BitFieldSExtract | Op::BitFieldUExtract | Op::BitReverse => {
            sig![INTS; SameAsResult, OneOf(INT), OneOf(INT)]
        }
        Op::BitCount | Op::SatConvertSToU | Op::SatConvertUToS => sig![INTS; CountLikeResult(INTS)],
        Op::Any | Op::All => sig![BOOL; OneOf(BOOL.vector(0))],
        Op::IsNan
        | Op::IsInf
        | Op::IsFinite
        | Op::IsNormal
        | Op::SignBitSet
        | Op::LessOrGreater
        | Op::Ordered
        | Op::Unordered
        | Op::FOrdEqual
        | Op::FUnordEqual
        | Op::FOrdNotEqual
        | Op::FUnordNotEqual
        | Op::FOrdLessThan
        | Op::FUnordLessThan
        | Op::FOrdGreaterThan
        | Op::FUnordGreaterThan
        | Op::FOrdLessThanEqual
        | Op::FUnordLessThanEqual
        | Op::FOrdGreaterThanEqual
        | Op::FUnordGreaterThanEqual => sig![BOOLS; CountLikeResult(FLOATS), SameAsFirst],
        Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot => {
            sig![BOOLS; SameAsResult, SameAsResult]
        }
        Op::IEqual
        | Op::INotEqual
        | Op::UGreaterThan
        | Op::SGreaterThan
        | Op::UGreaterThanEqual
        | Op::SGreaterThanEqual
        | Op::ULessThan
        | Op::SLessThan
        | Op::ULessThanEqual
        | Op::SLessThanEqual => sig![BOOLS; CountLikeResult(INTS), ShapedLikeFirst(INTS)],
        Op::QuantizeToF16 => sig![F32.or_vector(); SameAsResult],
        Op::ImageSparseTexelsResident => sig![BOOL; OneOf(INT)],
        Op::ExpectKHR => sig![INTS.or(BOOL); SameAsResult, SameAsResult],
        Op::SubgroupBallotKHR => sig![I32.vector(4); OneOf(BOOL)],
        _ => return None,
    })
}

#[inline]
pub fn check(at: &Cursor, signature: Signature) -> Result {
    let op = at.op();
    if matches!(op, Op::FMul | Op::IMul) {
        ensure!(
            at,
            at.result().op != Op::TypeCooperativeMatrixNV,
            "this kind of cooperative matrix has no product by elements"
        );
    } else if families::is_on_bits(op) {
        let base = at.expect(3, INTS)?;
        let is_allowed = base.width == 32 || at.options.allow_non_32_bit_bitwise;
        vulkan!(
            at,
            "RuntimeSpirv-None-10824",
            is_allowed,
            "Base must be 32 bits wide without maintenance9 (--allow-vulkan-32-bit-bitwise)"
        );
    }
    check_from(at, signature, 3)
}

/// The first operand is word `first`.
#[inline]
pub fn check_from(at: &Cursor, signature: Signature, first: usize) -> Result {
    let result = at.result_is(signature.result)?;
    for (index, &rule) in (first..at.len()).zip(signature.operands) {
        match rule {
            OneOf(allowed) => _ = at.expect(index, allowed)?,
            SameAsResult if result.is_cooperative_matrix() && at.op().class() == Class::Arithmetic => {
                let operand = at.expect(index, signature.result)?;
                cooperative_matrix_type::same_shape(at, result, operand)?;
                ensure!(
                    at,
                    operand.scalar == result.scalar,
                    "{} must have the result's component type",
                    at.named(index)
                );
            }
            SameAsResult => at.expect_type(index, result.id)?,
            SameAsFirst => at.expect_type(index, at.operand(first).id)?,
            ComponentOfResult => at.expect_type(index, result.scalar)?,
            MadeOfResult(allowed) => ensure!(
                at,
                at.expect(index, allowed)?.scalar == result.id,
                "the components of {} must have the result type",
                at.named(index)
            ),
            CountLikeResult(allowed) => same_count(at, index, at.expect(index, allowed)?, result)?,
            ShapedLikeResult(allowed) => same_shape(at, index, at.expect(index, allowed)?, result)?,
            ShapedLikeFirst(allowed) => same_shape(at, index, at.expect(index, allowed)?, at.operand(first))?,
        }
    }
    Ok(())
}

#[inline(always)]
pub fn same_count(at: &Cursor, index: usize, operand: &Type, model: &Type) -> Result {
    if operand.is_cooperative_matrix() || model.is_cooperative_matrix() {
        return cooperative_matrix_type::same_shape(at, model, operand);
    }
    ensure!(at, operand.has_count(model.count), "{} must have as many components as %{}", at.named(index), model.id);
    Ok(())
}

#[inline(always)]
fn same_shape(at: &Cursor, index: usize, operand: &Type, model: &Type) -> Result {
    same_count(at, index, operand, model)?;
    ensure!(at, operand.width == model.width, "{} must be {} bits wide", at.named(index), model.width);
    Ok(())
}

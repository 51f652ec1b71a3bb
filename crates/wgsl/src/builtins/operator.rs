//! The instruction behind each operator, for the constant folder and the emitter alike.

use shadewright_spirv::Op;

use crate::syntax::{BinaryOp, UnaryOp};
use crate::types::Type;

pub(crate) fn unary(op: UnaryOp, operand: Type) -> Op {
    match op {
        UnaryOp::Not => Op::LogicalNot,
        UnaryOp::Complement => Op::Not,
        _ => operand.pick([Op::FNegate, Op::SNegate, Op::SNegate]),
    }
}

/// A product whose matrix or vector is scaled has the scalar as its second operand, whichever way it was written.
#[inline]
pub(crate) fn binary(op: BinaryOp, left: Type, right: Type) -> Op {
    let logical = left.scalar() == Type::BOOL;
    left.pick(match op {
        BinaryOp::Multiply if left.is_float() && (left != right || left.is_matrix()) => return product(left, right),
        BinaryOp::Equal if logical => return Op::LogicalEqual,
        BinaryOp::NotEqual if logical => return Op::LogicalNotEqual,
        BinaryOp::And | BinaryOp::LogicalAnd => return if logical { Op::LogicalAnd } else { Op::BitwiseAnd },
        BinaryOp::Or | BinaryOp::LogicalOr => return if logical { Op::LogicalOr } else { Op::BitwiseOr },
        BinaryOp::Xor => return Op::BitwiseXor,
        BinaryOp::ShiftLeft => return Op::ShiftLeftLogical,
        BinaryOp::ShiftRight => [Op::ShiftRightArithmetic, Op::ShiftRightArithmetic, Op::ShiftRightLogical],
        BinaryOp::Add => [Op::FAdd, Op::IAdd, Op::IAdd],
        BinaryOp::Subtract => [Op::FSub, Op::ISub, Op::ISub],
        BinaryOp::Multiply => [Op::FMul, Op::IMul, Op::IMul],
        BinaryOp::Divide => [Op::FDiv, Op::SDiv, Op::UDiv],
        BinaryOp::Remainder => [Op::FRem, Op::SRem, Op::UMod],
        BinaryOp::Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual],
        BinaryOp::NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual],
        BinaryOp::Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan],
        BinaryOp::LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual],
        BinaryOp::Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan],
        BinaryOp::GreaterEqual => [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual],
    })
}

fn product(left: Type, right: Type) -> Op {
    match (left.is_matrix(), right.is_matrix()) {
        (true, true) => Op::MatrixTimesMatrix,
        (true, false) if right.is_vector() => Op::MatrixTimesVector,
        (false, true) if left.is_vector() => Op::VectorTimesMatrix,
        (false, false) => Op::VectorTimesScalar,
        _ => Op::MatrixTimesScalar,
    }
}

/// The bits of the least and greatest values of a floating-point scalar that an integer scalar can hold.
pub(crate) fn saturation_bounds(float: Type, integer: Type) -> [u64; 2] {
    let (least, greatest) = match (float.scalar(), integer.scalar() == Type::I32) {
        (Type::F16, signed) => (if signed { -65504.0 } else { 0.0 }, 65504.0),
        (Type::F32, true) => (-2_147_483_648.0, 2_147_483_520.0),
        (Type::F32, false) => (0.0, 4_294_967_040.0),
        (_, true) => (i32::MIN.into(), i32::MAX.into()),
        (_, false) => (0.0, u32::MAX.into()),
    };
    [least, greatest].map(|bound| float.format().of_f64(bound).0)
}

//! The operations that are an operator or an intrinsic function.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{Call, Infix, Prefix, Template};
use shadewright_lift::Precedence::{Bitwise, Comparison, Logical, Product, Sum};
use shadewright_lift::Row;
use shadewright_spirv::{Class, GlslStd450 as G, Op};

use crate::language::Target;

#[rustfmt::skip]
pub fn row(module: &Module, id: Id, target: Target) -> Option<Row> {
    let is_scalar = || module.vector_size(module[id].ty).is_none();
    let takes = |scalar: fn(Scalar) -> bool| module.shape(module[module.argument(id, 0)].ty).is_some_and(|it| scalar(it.scalar));
    Some(match module[id].op {
        Op::IAdd | Op::FAdd => Infix("+", Sum),
        Op::ISub | Op::FSub => Infix("-", Sum),
        Op::IMul | Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => Infix("*", Product),
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => Template("mul({1}, {0})"),
        Op::SDiv | Op::UDiv | Op::FDiv => Infix("/", Product),
        Op::SRem | Op::UMod => Infix("%", Product),
        Op::SNegate | Op::FNegate => Prefix("-"),
        Op::Not => Prefix("~"),
        Op::LogicalNot => Prefix("!"),
        Op::LogicalAnd if is_scalar() => Infix("&&", Logical),
        Op::LogicalOr if is_scalar() => Infix("||", Logical),
        Op::LogicalAnd if target.is_fxc() => Template("{T}({0.} & {1.})"),
        Op::LogicalOr if target.is_fxc() => Template("{T}({0.} | {1.})"),
        Op::LogicalAnd => Call("and"),
        Op::LogicalOr => Call("or"),
        Op::BitwiseAnd => Infix("&", Bitwise),
        Op::BitwiseOr => Infix("|", Bitwise),
        Op::BitwiseXor => Infix("^", Bitwise),
        Op::ShiftLeftLogical => Infix("<<", Bitwise),
        Op::ShiftRightLogical | Op::ShiftRightArithmetic => Infix(">>", Bitwise),
        Op::IEqual | Op::FOrdEqual | Op::LogicalEqual => Infix("==", Comparison),
        Op::INotEqual | Op::FUnordNotEqual | Op::LogicalNotEqual => Infix("!=", Comparison),
        Op::SLessThan | Op::ULessThan | Op::FOrdLessThan => Infix("<", Comparison),
        Op::SLessThanEqual | Op::ULessThanEqual | Op::FOrdLessThanEqual => Infix("<=", Comparison),
        Op::SGreaterThan | Op::UGreaterThan | Op::FOrdGreaterThan => Infix(">", Comparison),
        Op::SGreaterThanEqual | Op::UGreaterThanEqual | Op::FOrdGreaterThanEqual => Infix(">=", Comparison),
        Op::ConvertFToS | Op::ConvertFToU | Op::ConvertSToF | Op::ConvertUToF | Op::FConvert | Op::SConvert
        | Op::UConvert => Template("{T}({0})"),
        Op::QuantizeToF16 => Template("f16tof32(f32tof16({0}))"),
        Op::IsNan if takes(|it| it != Scalar::F64) => Call("isnan"),
        Op::IsInf if takes(|it| it != Scalar::F64) => Call("isinf"),
        Op::Dot if takes(|it| it != Scalar::F64) => Call("dot"),
        Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE => Template("{T}(dot(float2({0}), float2({1})) + {2.})"),
        Op::Transpose => Call("transpose"),
        Op::Any => Call("any"),
        Op::All => Call("all"),
        Op::BitCount if takes(|it| it.width() == 32) => return Some(Template("countbits({0u})").giving(Scalar::U32)),
        Op::BitReverse if takes(|it| it.width() == 32) => return Some(Template("reversebits({0u})").giving(Scalar::U32)),
        Op::BitCount if takes(|it| it.width() == 64 || !it.is_signed()) => Template("{T}(countbits({0}))"),
        Op::BitReverse if takes(|it| it.width() == 64) => Template("{T}(reversebits({0}))"),
        Op::DPdx => Call("ddx"),
        Op::DPdy => Call("ddy"),
        Op::DPdxFine => Call("ddx_fine"),
        Op::DPdyFine => Call("ddy_fine"),
        Op::DPdxCoarse => Call("ddx_coarse"),
        Op::DPdyCoarse => Call("ddy_coarse"),
        Op::Fwidth | Op::FwidthCoarse => Call("fwidth"),
        Op::IsHelperInvocationEXT => Call("IsHelperLane"),
        Op::SetMeshOutputsEXT => Call("SetMeshOutputCounts"),
        Op::ExtInst => {
            let (function, operands) = module.glsl_instruction(id)?;
            let is_double = module.shape(module[*operands.first()?].ty).is_some_and(|it| it.scalar == Scalar::F64);
            return extended_row(function, is_scalar(), is_double).filter(|_| !(is_double && super::loses_doubles(function)));
        }
        op if matches!(op.class(), Class::NonUniform | Class::Group) => return super::waves::row(module, id),
        _ => return None,
    }.row())
}

#[rustfmt::skip]
fn extended_row(function: G, is_scalar: bool, is_double: bool) -> Option<Row> {
    Some(match function {
        G::Round | G::RoundEven => Call("round"),
        G::Trunc => Call("trunc"), G::Floor => Call("floor"), G::Ceil => Call("ceil"), G::Fract => Call("frac"),
        G::FAbs | G::SAbs => Call("abs"),
        G::SSign | G::FSign => Template("{T}(sign({0}))"),
        G::Radians => Call("radians"), G::Degrees => Call("degrees"),
        G::Sin => Call("sin"), G::Cos => Call("cos"), G::Tan => Call("tan"),
        G::Asin => Call("asin"), G::Acos => Call("acos"), G::Atan => Call("atan"), G::Atan2 => Call("atan2"),
        G::Sinh => Call("sinh"), G::Cosh => Call("cosh"), G::Tanh => Call("tanh"),
        G::Pow => Call("pow"), G::Exp => Call("exp"), G::Log => Call("log"), G::Exp2 => Call("exp2"), G::Log2 => Call("log2"),
        G::Sqrt => Call("sqrt"), G::InverseSqrt => Call("rsqrt"),
        G::Determinant => Call("determinant"),
        // Direct3D's give the other operand for a NaN.
        G::FMin | G::SMin | G::UMin | G::NMin => Call("min"),
        G::FMax | G::SMax | G::UMax | G::NMax => Call("max"),
        G::FClamp | G::SClamp | G::UClamp | G::NClamp => Call("clamp"),
        G::FMix => Call("lerp"), G::Step => Call("step"), G::SmoothStep => Call("smoothstep"),
        G::Fma if is_double => Call("fma"),
        G::Fma => Call("mad"),
        G::Ldexp => Template("ldexp({0}, {T}({1}))"),
        G::Length => Call("length"), G::Distance => Call("distance"), G::Cross => Call("cross"),
        // HLSL has these only for vectors.
        G::Normalize if is_scalar => Template("{T}(sign({0}))"),
        G::Reflect if is_scalar => Template("reflect({T}2({0}, 0), {T}2({1}, 0)).x"),
        G::Refract if is_scalar => Template("refract({T}2({0}, 0), {T}2({1}, 0), {2}).x"),
        G::Normalize => Call("normalize"), G::Reflect => Call("reflect"), G::Refract => Call("refract"),
        G::FindSMsb => Template("{T}(firstbithigh({0}))"),
        G::FindUMsb => Call("firstbithigh"),
        G::FindILsb => return Some(Template("firstbitlow({0u})").giving(Scalar::U32)),
        G::InterpolateAtCentroid => Call("EvaluateAttributeCentroid"),
        G::InterpolateAtSample => Call("EvaluateAttributeAtSample"),
        G::InterpolateAtOffset => Template("EvaluateAttributeSnapped({0}, int2(floor({1.} * 16.0f)))"),
        _ => return None,
    }.row())
}

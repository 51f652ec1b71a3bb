//! The operations that are an operator or an intrinsic function.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{self, Call, Infix, Template};
use shadewright_lift::Precedence::Product;
use shadewright_lift::Row;
use shadewright_spirv::{Class, GlslStd450 as G, Op};

use crate::language::Target;

#[rustfmt::skip]
pub fn row(module: &Module, id: Id, target: Target) -> Option<Row> {
    let is_scalar = || module.vector_size(module[id].ty).is_none();
    let takes = |scalar: fn(Scalar) -> bool| module.shape(module[module.argument(id, 0)].ty).is_some_and(|it| scalar(it.scalar));
    Some(match module[id].op {
        Op::MatrixTimesScalar => Infix("*", Product),
        Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix => Template("mul({1}, {0})"),
        op @ (Op::LogicalAnd | Op::LogicalOr) if is_scalar() => Form::usual(op)?,
        Op::LogicalAnd if target.is_fxc() => Template("{T}({0.} & {1.})"),
        Op::LogicalOr if target.is_fxc() => Template("{T}({0.} | {1.})"),
        Op::LogicalAnd => Call("and"),
        Op::LogicalOr => Call("or"),
        Op::QuantizeToF16 => Template("f16tof32(f32tof16({0}))"),
        Op::IsNan if takes(|it| it != Scalar::F64) => Call("isnan"),
        Op::IsInf if takes(|it| it != Scalar::F64) => Call("isinf"),
        Op::Dot if !takes(|it| it != Scalar::F64) => return None,
        Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE => Template("{T}(dot(float2({0}), float2({1})) + {2.})"),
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
        op => Form::usual(op)?,
    }.row())
}

#[rustfmt::skip]
fn extended_row(function: G, is_scalar: bool, is_double: bool) -> Option<Row> {
    Some(match function {
        G::Fract => Call("frac"),
        G::SSign | G::FSign => Template("{T}(sign({0}))"),
        G::Radians => Call("radians"), G::Degrees => Call("degrees"),
        G::InverseSqrt => Call("rsqrt"),
        G::FMix => Call("lerp"),
        G::Fma if is_double => Call("fma"),
        G::Fma => Call("mad"),
        G::Ldexp => Template("ldexp({0}, {T}({1}))"),
        // HLSL has these only for vectors.
        G::Normalize if is_scalar => Template("{T}(sign({0}))"),
        G::Reflect if is_scalar => Template("reflect({T}2({0}, 0), {T}2({1}, 0)).x"),
        G::Refract if is_scalar => Template("refract({T}2({0}, 0), {T}2({1}, 0), {2}).x"),
        G::FindSMsb => Template("{T}(firstbithigh({0}))"),
        G::FindUMsb => Call("firstbithigh"),
        G::FindILsb => return Some(Template("firstbitlow({0u})").giving(Scalar::U32)),
        G::InterpolateAtCentroid => Call("EvaluateAttributeCentroid"),
        G::InterpolateAtSample => Call("EvaluateAttributeAtSample"),
        G::InterpolateAtOffset => Template("EvaluateAttributeSnapped({0}, int2(floor({1.} * 16.0f)))"),
        _ => Form::usual_function(function)?,
    }.row())
}

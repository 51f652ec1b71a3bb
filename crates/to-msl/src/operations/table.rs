//! The operations that are an operator or one call of the library.

use shadewright_eval::Scalar;
use shadewright_ir::{Id, Module};
use shadewright_lift::Form::{self, Call, Template};
use shadewright_lift::Row;
use shadewright_spirv::{GlslStd450 as G, Op};

use super::{helpers, integers};

/// The row of `id`, unless its text is more than that.
pub fn row(module: &Module, id: Id) -> Option<Row> {
    if integers::is_irregular(module, id) || helpers::is_precise(module, id) { None } else { plain_row(module, id) }
}

#[rustfmt::skip]
pub fn plain_row(module: &Module, id: Id) -> Option<Row> {
    let scalar_of = |value: Id| module.shape(module[value].ty).map(|shape| shape.scalar);
    Some(match module[id].op {
        Op::FRem => Call("fmod"),
        Op::Select => Template("select({2}, {1}, {0})"),
        Op::Bitcast => match (scalar_of(id)?, scalar_of(module.argument(id, 0))?) {
            (to, from) if to.is_integer() && to.with_sign(from.is_signed()) == from => Template("{T}({0})"),
            _ => Template("as_type<{T}>({0})"),
        },
        Op::IsNan => Call("isnan"), Op::IsInf => Call("isinf"),
        Op::BitReverse => Call("reverse_bits"),
        Op::BitCount => return Some(Call("popcount").giving(scalar_of(module.argument(id, 0))?)),
        Op::BitFieldInsert => Template("insert_bits({0}, {1}, {2u}, {3u})"),
        Op::BitFieldSExtract | Op::BitFieldUExtract => Template("extract_bits({0}, {1u}, {2u})"),
        Op::DPdx | Op::DPdxFine | Op::DPdxCoarse => Call("dfdx"),
        Op::DPdy | Op::DPdyFine | Op::DPdyCoarse => Call("dfdy"),
        Op::Fwidth | Op::FwidthFine | Op::FwidthCoarse => Call("fwidth"),
        Op::FDot2MixAcc32VALVE => Template("(dot(float2({0}), float2({1})) + {2.})"),
        Op::FDot2MixAcc16VALVE => Template("{T}(dot(float2({0}), float2({1})) + float({2}))"),
        Op::ExtInst => return extended_row(module, id),
        op => Form::usual(op)?,
    }.row())
}

#[rustfmt::skip]
fn extended_row(module: &Module, id: Id) -> Option<Row> {
    let (function, arguments) = module.glsl_instruction(id)?;
    let own = module.shape(module[*arguments.first()?].ty)?;
    let (is_scalar, is_float) = (own.rows == 1, own.scalar == Scalar::F32);
    Some(match function {
        G::RoundEven => Call("rint"), G::Fract => Call("fract"), G::FSign => Call("sign"),
        // `abs` of the least integer would overflow.
        G::SAbs => Template("{T}(absdiff({0}, {T}(0)))"),
        G::SSign => Template("clamp({0}, {T}(-1), {T}(1))"),
        G::Asinh => Call("asinh"), G::Acosh => Call("acosh"), G::Atanh => Call("atanh"),
        // With fast maths, which is Metal's default, these are not defined for every number, or for a NaN.
        G::Atan2 if is_float => Call("precise::atan2"), G::Tanh if is_float => Call("precise::tanh"),
        G::NMin if is_float => Call("precise::min"), G::NMax if is_float => Call("precise::max"),
        G::NClamp if is_float => Call("precise::clamp"),
        G::Tanh => return None,
        G::InverseSqrt => Call("rsqrt"),
        G::FMix => Call("mix"),
        G::Fma => Call("fma"), G::Ldexp => Template("ldexp({0}, {1i})"),
        // MSL has these only for vectors.
        G::Length if is_scalar => Call("abs"), G::Normalize if is_scalar => Call("sign"),
        G::Distance if is_scalar => Template("abs({0.} - {1.})"),
        G::Reflect if is_scalar => Template("reflect({T}2({0}, 0), {T}2({1}, 0)).x"),
        G::Refract if is_scalar => Template("refract({T}2({0}, 0), {T}2({1}, 0), {2}).x"),
        G::FaceForward if is_scalar => Template("faceforward({T}2({0}, 0), {T}2({1}, 0), {T}2({2}, 0)).x"),
        G::FaceForward => Call("faceforward"),
        G::PackSnorm4x8 => return Some(Call("pack_float_to_snorm4x8").giving(Scalar::U32)),
        G::PackUnorm4x8 => return Some(Call("pack_float_to_unorm4x8").giving(Scalar::U32)),
        G::PackSnorm2x16 => return Some(Call("pack_float_to_snorm2x16").giving(Scalar::U32)),
        G::PackUnorm2x16 => return Some(Call("pack_float_to_unorm2x16").giving(Scalar::U32)),
        G::PackHalf2x16 => Template("as_type<{T}>(half2({0}))"),
        G::UnpackSnorm4x8 => Template("unpack_snorm4x8_to_float({0u})"),
        G::UnpackUnorm4x8 => Template("unpack_unorm4x8_to_float({0u})"),
        G::UnpackSnorm2x16 => Template("unpack_snorm2x16_to_float({0u})"),
        G::UnpackUnorm2x16 => Template("unpack_unorm2x16_to_float({0u})"),
        G::UnpackHalf2x16 => Template("float2(as_type<half2>({0}))"),
        _ => Form::usual_function(function)?,
    }.row())
}

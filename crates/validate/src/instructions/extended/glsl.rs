//! `GLSL.std.450`.

use shadewright_spirv::{Capability, Extension, GlslStd450 as G, Op, StorageClass};

use crate::cursor::Cursor;
use crate::families;
use crate::fault::Result;
use crate::instructions::signature::Rule::*;
use crate::instructions::signature::{check_from, same_count, sig};
use crate::stages::Stages;
use crate::type_set::*;

const FIRST: usize = 5;

pub fn check(at: &Cursor, instruction: G) -> Result {
    let signature = match instruction {
        G::SAbs | G::SSign | G::UMin | G::SMin | G::UMax | G::SMax | G::UClamp | G::SClamp | G::FindILsb => {
            sig![INTS; ShapedLikeResult(INTS), ShapedLikeResult(INTS), ShapedLikeResult(INTS)]
        }
        G::FindUMsb | G::FindSMsb => sig![I32.or_vector(); ShapedLikeResult(INTS)],
        _ if families::lacks_doubles(instruction) => sig![FLOATS.bits(16 | 32); SameAsResult, SameAsResult],
        G::Determinant => {
            ensure!(at, at.element(at.operand(FIRST)).count == at.operand(FIRST).count, "the matrix must be square");
            sig![FLOAT; MadeOfResult(FLOAT.matrix())]
        }
        G::MatrixInverse => {
            ensure!(at, at.element(at.result()).count == at.result().count, "the matrix must be square");
            sig![FLOAT.matrix(); SameAsResult]
        }
        G::Ldexp => sig![FLOATS; SameAsResult, CountLikeResult(INTS)],
        G::PackSnorm4x8 | G::PackUnorm4x8 => sig![I32; OneOf(F32.vector(4))],
        G::PackSnorm2x16 | G::PackUnorm2x16 | G::PackHalf2x16 => sig![I32; OneOf(F32.vector(2))],
        G::PackDouble2x32 => sig![FLOAT.bits(64); OneOf(I32.vector(2))],
        G::UnpackSnorm4x8 | G::UnpackUnorm4x8 => sig![F32.vector(4); OneOf(I32)],
        G::UnpackSnorm2x16 | G::UnpackUnorm2x16 | G::UnpackHalf2x16 => sig![F32.vector(2); OneOf(I32)],
        G::UnpackDouble2x32 => sig![I32.vector(2); OneOf(FLOAT.bits(64))],
        G::Length | G::Distance => sig![FLOAT; MadeOfResult(FLOATS), ShapedLikeFirst(FLOATS)],
        G::Cross => sig![FLOAT.vector(3); SameAsResult, SameAsResult],
        G::Refract => sig![FLOATS; SameAsResult, SameAsResult, OneOf(FLOAT)],
        G::Modf | G::ModfStruct | G::Frexp | G::FrexpStruct => return split(at, instruction),
        G::InterpolateAtCentroid | G::InterpolateAtSample | G::InterpolateAtOffset => {
            return interpolate(at, instruction);
        }
        G::IMix => fail!(at, "IMix is reserved"),
        _ => sig![FLOATS; SameAsResult, SameAsResult, SameAsResult],
    };
    check_from(at, signature, FIRST)
}

/// Instructions with two results, the second through a pointer or in a structure.
fn split(at: &Cursor, instruction: G) -> Result {
    let x = at.expect(FIRST, FLOATS)?;
    let (first, second) = match (instruction, at.members(at.result())) {
        (G::Modf | G::Frexp, _) if at.expect_pointer(FIRST + 1)?.op == Op::TypeUntypedPointerKHR => {
            return at.expect_type(FIRST, at.word(1));
        }
        (G::Modf | G::Frexp, _) => (at.word(1), at.element(at.operand(FIRST + 1))),
        (_, &[first, second]) => (first, at.ty(second)),
        _ => fail!(at, "the result type must be a structure of two members"),
    };
    at.expect_type(FIRST, first)?;
    if matches!(instruction, G::Modf | G::ModfStruct) {
        return at.expect_type(FIRST, second.id);
    }
    let exponent =
        if at.has_extension(Extension::SPV_AMD_gpu_shader_int16) { INTS.bits(16 | 32) } else { INTS.bits(32) };
    ensure!(at, second.is(exponent), "the exponent must be {exponent}");
    same_count(at, FIRST, x, second)
}

fn interpolate(at: &Cursor, instruction: G) -> Result {
    at.needs(Capability::InterpolationFunction, instruction.name())?;
    let floats = if at.has_extension(Extension::SPV_AMD_gpu_shader_half_float) { FLOAT.bits(16 | 32) } else { F32 };
    let result = at.result_is(floats.or_vector())?;
    let interpolant = at.def(at.word(FIRST));
    let is_loaded = at.options.before_hlsl_legalization && interpolant.op() == Op::Load;
    let pointer = if is_loaded { at.type_of(interpolant.word(3)) } else { at.operand(FIRST) };
    ensure!(
        at,
        pointer.points_into(&[StorageClass::Input]) && pointer.element == result.id,
        "the interpolant must point to an input of the result type"
    );
    at.expect_if_present(FIRST + 1, if instruction == G::InterpolateAtSample { I32 } else { floats.vector(2) })?;
    at.only_in(Stages::FRAGMENT, "", instruction);
    Ok(())
}

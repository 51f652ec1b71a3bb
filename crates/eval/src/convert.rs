//! Conversions between scalar types.

use shadewright_spirv::Op;

use crate::typed::{Signed, Type, Word, with_float};
use crate::{Closure, Flagged, Flags, Scalar, Visitor, unflagged};

/// Converts by value, as a constructor such as `float(x)` does, between any two types.
///
/// Floats round to nearest. A float becomes an integer by truncation and saturates; an integer becomes a narrower one
/// by wrapping; both report `OVERFLOW` if the value did not fit.
#[inline(always)]
pub fn convert(bits: u64, from: Scalar, to: Scalar) -> Flagged {
    if from == to {
        (bits, Flags::empty())
    } else if from.is_float() || (to.is_float() && from.width() <= 32) {
        to.of_f64(from.to_f64(bits))
    } else {
        to.of_i128(from.to_i128(bits))
    }
}

pub(crate) fn is_conversion(op: Op) -> bool {
    matches!(
        op,
        Op::ConvertFToU
            | Op::ConvertFToS
            | Op::ConvertSToF
            | Op::ConvertUToF
            | Op::UConvert
            | Op::SConvert
            | Op::FConvert
    )
}

#[inline]
fn kernel(from: impl Type, to: impl Type) -> impl Fn([u64; 1]) -> Flagged + Closure {
    #[inline(always)]
    move |[bits]| convert(bits, from.get(), to.get())
}

/// The operand's and the result's types come twice: as those to use if floats, and as those if integers.
#[inline]
pub(crate) fn visit<V: Visitor>(op: Op, floats: [impl Type; 2], integers: [impl Type; 2], v: V) -> Option<V::Output> {
    let ([from_float, to_float], [from, to]) = (floats, integers);
    Some(match op {
        Op::ConvertFToS => v.visit(kernel(from_float, Signed::<true, _>(to))),
        Op::ConvertFToU => v.visit(kernel(from_float, Signed::<false, _>(to))),
        Op::ConvertSToF => v.visit(kernel(Signed::<true, _>(from), to_float)),
        Op::ConvertUToF => v.visit(kernel(Signed::<false, _>(from), to_float)),
        Op::FConvert => v.visit(kernel(from_float, to_float)),
        Op::SConvert => v.visit(kernel(Signed::<true, _>(from), Signed::<true, _>(to))),
        Op::UConvert => v.visit(kernel(Signed::<false, _>(from), Signed::<false, _>(to))),
        _ => return None,
    })
}

/// The conversions that have a form without a branch on their types. A narrower integer counts as one of 32 bits.
pub(crate) fn specialise<V: Visitor>(op: Op, from: Scalar, to: Scalar, v: V) -> Option<V::Output> {
    let (int, most) = (Signed::<true, _>(Word), to.mask() as u32);
    let half = (most >> 1) as i32;
    match op {
        Op::SConvert => Some(v.visit(move |[a]| (from.sign_extend(a) as u64, Flags::empty()))),
        Op::UConvert => Some(v.visit(|[a]| (a, Flags::empty()))),
        Op::FConvert => with_float!(from, |from| with_float!(to, |to| Some(v.visit(kernel(from, to))))),
        Op::ConvertFToS if to.width() <= 32 => with_float!(from, |from| Some(v.visit(
            #[inline(always)]
            move |a| ((unflagged(kernel(from, int)(a)) as i32).min(half).max(!half) as u64, Flags::empty())
        ))),
        Op::ConvertFToU if to.width() <= 32 => with_float!(from, |from| Some(v.visit(
            #[inline(always)]
            move |a| ((unflagged(kernel(from, Word)(a)) as u32).min(most).into(), Flags::empty())
        ))),
        Op::ConvertUToF if from.width() <= 32 => with_float!(to, |to| Some(v.visit(kernel(Word, to)))),
        Op::ConvertSToF if from.width() <= 32 => with_float!(to, |to| Some(v.visit(
            #[inline(always)]
            move |[a]| kernel(int, to)([from.sign_extend(a) as u64])
        ))),
        _ => None,
    }
}

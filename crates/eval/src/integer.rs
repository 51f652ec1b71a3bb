//! What the integer and logical operations compute. Where SPIR-V leaves a result undefined, it is still a fixed one.

use shadewright_spirv::{GlslStd450 as Glsl, Op};

use crate::typed::Type;
use crate::{Flagged, Flags, Operation, Scalar, Visitor};

#[inline]
fn plain(bits: impl Into<u64>) -> Flagged {
    (bits.into(), Flags::empty())
}

/// The wrapped bits, and whether they differ from the exact result.
#[inline(always)]
fn wrapped(scalar: Scalar, bits: u64, exact: Option<i128>) -> Flagged {
    let bits = bits & scalar.mask();
    (bits, Flags::OVERFLOW.when(exact != Some(scalar.to_i128(bits))))
}

#[inline]
fn unsigned_division(scalar: Scalar, result: Option<u64>) -> Flagged {
    result.map_or((scalar.mask(), Flags::DIVISION_BY_ZERO | Flags::UNDEFINED), plain)
}

#[inline]
fn signed_division(scalar: Scalar, a: u64, b: u64, divide: impl Fn(i64, i64) -> i64) -> Flagged {
    if b == 0 {
        return (0, Flags::DIVISION_BY_ZERO | Flags::UNDEFINED);
    }
    let bits = divide(scalar.sign_extend(a), scalar.sign_extend(b)) as u64 & scalar.mask();
    (bits, (Flags::OVERFLOW | Flags::UNDEFINED).when(a == scalar.sign_bit() && b == scalar.mask()))
}

/// The remainder with the divisor's sign.
#[inline]
fn modulo(a: i64, b: i64) -> i64 {
    let remainder = a.wrapping_rem(b);
    if remainder != 0 && (remainder < 0) != (b < 0) { remainder + b } else { remainder }
}

/// A shift count as hardware takes it, and whether it was too large.
#[inline]
fn shift_count(scalar: Scalar, count: u64) -> (u32, Flags) {
    (count as u32 & (scalar.width() - 1), Flags::UNDEFINED.when(count >= scalar.width().into()))
}

/// A bit field's offset and its mask before shifting, cut to fit the type.
#[inline]
fn field(scalar: Scalar, offset: u64, count: u64) -> (u32, u64, Flags) {
    let width = u64::from(scalar.width());
    let kept = count.min(width - offset.min(width));
    let mask = if kept == 0 { 0 } else { u64::MAX >> (64 - kept) };
    (offset.min(width - 1) as u32, mask, Flags::UNDEFINED.when(kept != count || offset > width))
}

#[inline]
fn highest_bit(bits: u64) -> Flagged {
    plain(bits.checked_ilog2().map_or(u64::MAX, u64::from))
}

#[inline]
pub(crate) fn visit<V: Visitor>(operation: Operation, from: impl Type, to: impl Type, v: V) -> Option<V::Output> {
    let signed = move |bits| from.get().sign_extend(bits);
    let exact = move |bits| to.get().to_i128(bits);
    Some(match operation {
        Operation::Core(Op::IAdd | Op::IAddCarry) => {
            v.visit(move |[a, b]| wrapped(to.get(), a.wrapping_add(b), Some(exact(a) + exact(b))))
        }
        Operation::Core(Op::ISub | Op::ISubBorrow) => {
            v.visit(move |[a, b]| wrapped(to.get(), a.wrapping_sub(b), Some(exact(a) - exact(b))))
        }
        // Inlined, the product of 128 bits vanishes for a caller that ignores the flags.
        Operation::Core(Op::IMul | Op::UMulExtended | Op::SMulExtended) => v.visit(
            #[inline(always)]
            move |[a, b]| wrapped(to.get(), a.wrapping_mul(b), exact(a).checked_mul(exact(b))),
        ),
        Operation::Core(Op::SNegate) => v.visit(move |[a]| wrapped(to.get(), a.wrapping_neg(), Some(-exact(a)))),
        Operation::Core(Op::UDiv) => v.visit(move |[a, b]| unsigned_division(to.get(), a.checked_div(b))),
        Operation::Core(Op::UMod) => v.visit(move |[a, b]| unsigned_division(to.get(), a.checked_rem(b))),
        Operation::Core(Op::SDiv) => v.visit(move |[a, b]| signed_division(to.get(), a, b, i64::wrapping_div)),
        Operation::Core(Op::SRem) => v.visit(move |[a, b]| signed_division(to.get(), a, b, i64::wrapping_rem)),
        Operation::Core(Op::SMod) => v.visit(move |[a, b]| signed_division(to.get(), a, b, modulo)),
        Operation::CoreSecond(Op::IAddCarry) => v.visit(move |[a, b]| plain(a.wrapping_add(b) & from.get().mask() < a)),
        Operation::CoreSecond(Op::ISubBorrow) => v.visit(|[a, b]| plain(a < b)),
        Operation::CoreSecond(Op::UMulExtended) => {
            v.visit(move |[a, b]| plain(((u128::from(a) * u128::from(b)) >> from.get().width()) as u64))
        }
        Operation::CoreSecond(Op::SMulExtended) => {
            v.visit(move |[a, b]| plain(((i128::from(signed(a)) * i128::from(signed(b))) >> from.get().width()) as u64))
        }
        Operation::Core(Op::IEqual | Op::LogicalEqual) => v.visit(|[a, b]| plain(a == b)),
        Operation::Core(Op::INotEqual | Op::LogicalNotEqual) => v.visit(|[a, b]| plain(a != b)),
        Operation::Core(Op::ULessThan) => v.visit(|[a, b]| plain(a < b)),
        Operation::Core(Op::ULessThanEqual) => v.visit(|[a, b]| plain(a <= b)),
        Operation::Core(Op::UGreaterThan) => v.visit(|[a, b]| plain(a > b)),
        Operation::Core(Op::UGreaterThanEqual) => v.visit(|[a, b]| plain(a >= b)),
        Operation::Core(Op::SLessThan) => v.visit(move |[a, b]| plain(signed(a) < signed(b))),
        Operation::Core(Op::SLessThanEqual) => v.visit(move |[a, b]| plain(signed(a) <= signed(b))),
        Operation::Core(Op::SGreaterThan) => v.visit(move |[a, b]| plain(signed(a) > signed(b))),
        Operation::Core(Op::SGreaterThanEqual) => v.visit(move |[a, b]| plain(signed(a) >= signed(b))),
        Operation::Core(op) => return visit_bitwise(op, to, v),
        Operation::Glsl(instruction) => return visit_extended(instruction, from, v),
        _ => return None,
    })
}

#[inline]
fn visit_bitwise<V: Visitor>(op: Op, to: impl Type, v: V) -> Option<V::Output> {
    Some(match op {
        Op::BitwiseAnd | Op::LogicalAnd => v.visit(|[a, b]| plain(a & b)),
        Op::BitwiseOr | Op::LogicalOr => v.visit(|[a, b]| plain(a | b)),
        Op::BitwiseXor => v.visit(|[a, b]| plain(a ^ b)),
        Op::LogicalNot => v.visit(|[a]| plain(a ^ 1)),
        Op::Not => v.visit(|[a]| plain(!a)),
        Op::BitCount => v.visit(|[a]| plain(a.count_ones())),
        Op::BitReverse => v.visit(move |[a]| plain(a.reverse_bits() >> (64 - to.get().width()))),
        Op::ShiftLeftLogical => v.visit(move |[a, b]| {
            let (count, too_far) = shift_count(to.get(), b);
            let (bits, lost) = wrapped(to.get(), a << count, Some(to.get().to_i128(a) << count));
            (bits, too_far | lost)
        }),
        Op::ShiftRightLogical => v.visit(move |[a, b]| {
            let (count, flags) = shift_count(to.get(), b);
            (a >> count, flags)
        }),
        Op::ShiftRightArithmetic => v.visit(move |[a, b]| {
            let (count, flags) = shift_count(to.get(), b);
            ((to.get().sign_extend(a) >> count) as u64, flags)
        }),
        Op::BitFieldInsert => v.visit(move |[base, insert, offset, count]| {
            let (offset, mask, flags) = field(to.get(), offset, count);
            (base & !(mask << offset) | (insert & mask) << offset, flags)
        }),
        Op::BitFieldUExtract => v.visit(move |[base, offset, count]| {
            let (offset, mask, flags) = field(to.get(), offset, count);
            (base >> offset & mask, flags)
        }),
        Op::BitFieldSExtract => v.visit(move |[base, offset, count]| {
            let (offset, mask, flags) = field(to.get(), offset, count);
            let sign = mask ^ mask >> 1;
            ((base >> offset & mask ^ sign).wrapping_sub(sign), flags)
        }),
        _ => return None,
    })
}

#[inline]
fn visit_extended<V: Visitor>(instruction: Glsl, from: impl Type, v: V) -> Option<V::Output> {
    let signed = move |bits| from.get().sign_extend(bits);
    Some(match instruction {
        Glsl::SAbs => v.visit(move |[a]| (signed(a).unsigned_abs(), Flags::OVERFLOW.when(a == from.get().sign_bit()))),
        Glsl::SSign => v.visit(move |[a]| plain(signed(a).signum() as u64)),
        Glsl::UMin => v.visit(|[a, b]| plain(a.min(b))),
        Glsl::UMax => v.visit(|[a, b]| plain(a.max(b))),
        Glsl::SMin => v.visit(move |[a, b]| plain(signed(a).min(signed(b)) as u64)),
        Glsl::SMax => v.visit(move |[a, b]| plain(signed(a).max(signed(b)) as u64)),
        Glsl::UClamp => v.visit(|[x, low, high]| (x.max(low).min(high), Flags::UNDEFINED.when(low > high))),
        Glsl::SClamp => v.visit(move |operands: [u64; 3]| {
            let [x, low, high] = operands.map(signed);
            (x.max(low).min(high) as u64, Flags::UNDEFINED.when(low > high))
        }),
        Glsl::FindILsb => v.visit(|[a]| highest_bit(a & a.wrapping_neg())),
        Glsl::FindUMsb => v.visit(|[a]| highest_bit(a)),
        Glsl::FindSMsb => v.visit(move |[a]| highest_bit((signed(a) ^ signed(a) >> 63) as u64)),
        _ => return None,
    })
}

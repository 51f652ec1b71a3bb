//! What the floating-point operations compute.
//!
//! Everything is done in `f64` and rounded to the type. For `+ - * /` and square roots that is the correctly rounded
//! result in every narrower type, and the compiler turns it back into `f32` arithmetic where the type is fixed.

use shadewright_spirv::{GlslStd450 as Glsl, Op};

use crate::typed::Type;
use crate::{Closure, Flagged, Flags, Operation, Scalar, Visitor, estimate};

#[inline(always)]
fn rounded(scalar: Scalar, value: f64) -> Flagged {
    let (bits, flags) = scalar.of_f64(value);
    (bits, flags & (Flags::NOT_FINITE | Flags::OVERFLOW))
}

/// The kernel for a function of numbers with a condition that it reports.
#[inline]
fn kernel<const N: usize>(
    t: impl Type,
    function: impl Fn([f64; N]) -> (f64, Flags) + Closure,
) -> impl Fn([u64; N]) -> Flagged + Closure {
    #[inline(always)]
    move |operands| {
        let (value, reported) = function(numbers(t, operands));
        let (bits, flags) = rounded(t.get(), value);
        (bits, flags | reported)
    }
}

/// Unlike `array::map`, it is sure to be inlined.
#[inline(always)]
fn numbers<const N: usize>(t: impl Type, operands: [u64; N]) -> [f64; N] {
    let mut numbers = [0.0; N];
    for index in 0..N {
        numbers[index] = t.get().to_f64(operands[index]);
    }
    numbers
}

#[inline]
fn checked<const N: usize, V: Visitor>(
    v: V,
    t: impl Type,
    function: impl Fn([f64; N]) -> (f64, Flags) + Closure,
) -> V::Output {
    v.visit(kernel(t, function))
}

/// [`checked`], for a slow function that has an [estimate].
#[inline]
fn estimated<const N: usize, V: Visitor>(
    v: V,
    t: impl Type,
    function: impl Fn([f64; N]) -> (f64, Flags) + Closure,
    guess: impl Fn([f64; N]) -> f64 + Closure,
) -> V::Output {
    if t.get() != Scalar::F32 {
        return checked(v, t, function);
    }
    v.visit_with_shortcut(
        kernel(t, function),
        #[inline(always)]
        move |operands| estimate::settled(guess(operands.map(f64::from))),
    )
}

/// A function that is undefined where it has no value.
#[inline]
fn partial(function: fn(f64) -> f64) -> impl Fn([f64; 1]) -> (f64, Flags) + Closure {
    move |[x]| {
        let y = function(x);
        (y, Flags::UNDEFINED.when(y.is_nan() && !x.is_nan()))
    }
}

#[inline]
fn number<const N: usize, V: Visitor>(v: V, t: impl Type, function: impl Fn([f64; N]) -> f64 + Closure) -> V::Output {
    checked(v, t, move |operands| (function(operands), Flags::empty()))
}

#[inline]
fn test<const N: usize, V: Visitor>(v: V, t: impl Type, predicate: impl Fn([f64; N]) -> bool + Closure) -> V::Output {
    v.visit(move |operands: [u64; N]| (predicate(numbers(t, operands)).into(), Flags::empty()))
}

/// The operand that is not NaN, if there is one: required of `NMin`, allowed of `FMin`.
#[inline]
fn min(a: f64, b: f64) -> f64 {
    if b < a || a.is_nan() { b } else { a }
}

#[inline]
fn max(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { b } else { a }
}

#[inline]
fn unordered(a: f64, b: f64) -> bool {
    a.is_nan() || b.is_nan()
}

/// The nearest half, where one too small to be normal is zero.
fn quantize(value: f64) -> (f64, Flags) {
    let (half, _) = Scalar::F16.of_f64(value);
    (if Scalar::F16.is_subnormal(half) { 0f64.copysign(value) } else { Scalar::F16.to_f64(half) }, Flags::empty())
}

#[inline]
fn smooth_step([low, high, x]: [f64; 3]) -> (f64, Flags) {
    let t = min(max((x - low) / (high - low), 0.0), 1.0);
    (t * t * (3.0 - 2.0 * t), Flags::UNDEFINED.when(low >= high) | Flags::DIVISION_BY_ZERO.when(low == high))
}

/// The short way loses a few bits of a double, which no narrower type has.
fn power(scalar: Scalar, x: f64, y: f64) -> f64 {
    let is_ordinary = scalar != Scalar::F64 && x > 0.0 && x.is_finite() && y.is_finite();
    if is_ordinary { libm::exp2(y * libm::log2(x)) } else { libm::pow(x, y) }
}

#[inline]
fn fused_multiply_add(scalar: Scalar, [a, b, c]: [f64; 3]) -> f64 {
    if scalar == Scalar::F32 { (a as f32).mul_add(b as f32, c as f32).into() } else { a.mul_add(b, c) }
}

#[inline]
pub(crate) fn visit<V: Visitor>(operation: Operation, t: impl Type, v: V) -> Option<V::Output> {
    Some(match operation {
        Operation::Core(op) => return visit_core(op, t, v),
        Operation::Glsl(instruction) => return visit_extended(instruction, t, v),
        Operation::GlslSecond(Glsl::Modf | Glsl::ModfStruct) => number(v, t, |[x]| x.trunc()),
        Operation::GlslSecond(Glsl::Frexp | Glsl::FrexpStruct) => v.visit(move |[x]| {
            let x = t.get().to_f64(x);
            (i64::from(libm::frexp(x).1) as u64, Flags::UNDEFINED.when(!x.is_finite()))
        }),
        _ => return None,
    })
}

#[inline]
fn visit_core<V: Visitor>(op: Op, t: impl Type, v: V) -> Option<V::Output> {
    Some(match op {
        Op::FNegate => number(v, t, |[a]| -a),
        Op::FAdd => number(v, t, |[a, b]| a + b),
        Op::FSub => number(v, t, |[a, b]| a - b),
        Op::FMul => number(v, t, |[a, b]| a * b),
        Op::FDiv => checked(v, t, |[a, b]| (a / b, Flags::DIVISION_BY_ZERO.when(b == 0.0))),
        Op::FmaKHR => number(v, t, move |operands| fused_multiply_add(t.get(), operands)),
        Op::QuantizeToF16 => checked(v, t, |[a]| quantize(a)),
        Op::IsNan => test(v, t, |[a]| a.is_nan()),
        Op::IsInf => test(v, t, |[a]| a.is_infinite()),
        Op::IsFinite => test(v, t, |[a]| a.is_finite()),
        Op::SignBitSet => v.visit(move |[a]| (a >> (t.get().width() - 1), Flags::empty())),
        Op::IsNormal => {
            v.visit(move |[a]| ((t.get().to_f64(a).is_normal() && !t.get().is_subnormal(a)).into(), Flags::empty()))
        }
        Op::Ordered => test(v, t, |[a, b]| !unordered(a, b)),
        Op::Unordered => test(v, t, |[a, b]| unordered(a, b)),
        Op::FOrdEqual => test(v, t, |[a, b]| a == b),
        Op::FOrdNotEqual | Op::LessOrGreater => test(v, t, |[a, b]| a != b && !unordered(a, b)),
        Op::FOrdLessThan => test(v, t, |[a, b]| a < b),
        Op::FOrdLessThanEqual => test(v, t, |[a, b]| a <= b),
        Op::FOrdGreaterThan => test(v, t, |[a, b]| a > b),
        Op::FOrdGreaterThanEqual => test(v, t, |[a, b]| a >= b),
        Op::FUnordEqual => test(v, t, |[a, b]| a == b || unordered(a, b)),
        Op::FUnordNotEqual => test(v, t, |[a, b]| a != b),
        Op::FUnordLessThan => test(v, t, |[a, b]| a < b || unordered(a, b)),
        Op::FUnordLessThanEqual => test(v, t, |[a, b]| a <= b || unordered(a, b)),
        Op::FUnordGreaterThan => test(v, t, |[a, b]| a > b || unordered(a, b)),
        Op::FUnordGreaterThanEqual => test(v, t, |[a, b]| a >= b || unordered(a, b)),
        _ => return None,
    })
}

#[inline]
fn visit_extended<V: Visitor>(instruction: Glsl, t: impl Type, v: V) -> Option<V::Output> {
    let undefined = |condition| Flags::UNDEFINED.when(condition);
    Some(match instruction {
        Glsl::Round | Glsl::RoundEven => number(v, t, |[x]| x.round_ties_even()),
        Glsl::Trunc => number(v, t, |[x]| x.trunc()),
        Glsl::Floor => number(v, t, |[x]| x.floor()),
        Glsl::Ceil => number(v, t, |[x]| x.ceil()),
        Glsl::FAbs => number(v, t, |[x]| x.abs()),
        Glsl::FSign => number(v, t, |[x]| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))),
        Glsl::Sqrt => checked(v, t, move |[x]| (x.sqrt(), undefined(x < 0.0))),
        Glsl::InverseSqrt => checked(v, t, move |[x]| (1.0 / x.sqrt(), undefined(x <= 0.0))),
        Glsl::FMin | Glsl::NMin => number(v, t, |[a, b]| min(a, b)),
        Glsl::FMax | Glsl::NMax => number(v, t, |[a, b]| max(a, b)),
        Glsl::FClamp | Glsl::NClamp => {
            checked(v, t, move |[x, low, high]| (min(max(x, low), high), undefined(low > high)))
        }
        Glsl::Step => number(v, t, |[edge, x]| if x < edge { 0.0 } else { 1.0 }),
        Glsl::SmoothStep => checked(v, t, smooth_step),
        Glsl::Modf | Glsl::ModfStruct => number(v, t, |[x]| libm::modf(x).0),
        Glsl::Frexp | Glsl::FrexpStruct => number(v, t, |[x]| libm::frexp(x).0),
        Glsl::Ldexp => v.visit(move |[x, exponent]| rounded(t.get(), libm::scalbn(t.get().to_f64(x), exponent as i32))),

        Glsl::Radians => number(v, t, |[x]| x.to_radians()),
        Glsl::Degrees => number(v, t, |[x]| x.to_degrees()),
        _ => return visit_transcendental(instruction, t, v),
    })
}

#[inline]
fn visit_transcendental<V: Visitor>(instruction: Glsl, t: impl Type, v: V) -> Option<V::Output> {
    // A closure would be left out of the caller's loop, where it cannot be vectorised.
    macro_rules! guess {
        ($operands:pat => $value:expr) => {
            #[inline(always)]
            |$operands| $value
        };
    }
    let power = move |[x, y]: [f64; 2]| (power(t.get(), x, y), Flags::UNDEFINED.when(x < 0.0 || x == 0.0 && y <= 0.0));
    let atan2 = |[y, x]: [f64; 2]| (libm::atan2(y, x), Flags::UNDEFINED.when(x == 0.0 && y == 0.0));
    Some(match instruction {
        Glsl::Sin => estimated(v, t, partial(libm::sin), guess!([x] => estimate::sin(x))),
        Glsl::Cos => estimated(v, t, partial(libm::cos), guess!([x] => estimate::cos(x))),
        Glsl::Tan => estimated(v, t, partial(libm::tan), guess!([x] => estimate::sin(x) / estimate::cos(x))),
        Glsl::Asin => estimated(v, t, partial(libm::asin), guess!([x] => estimate::atan2(x, estimate::complement(x)))),
        Glsl::Acos => estimated(v, t, partial(libm::acos), guess!([x] => estimate::atan2(estimate::complement(x), x))),
        Glsl::Atan => estimated(v, t, partial(libm::atan), guess!([x] => estimate::atan2(x, 1.0))),
        Glsl::Atan2 => estimated(v, t, atan2, guess!([y, x] => estimate::atan2(y, x))),
        Glsl::Tanh => estimated(v, t, partial(libm::tanh), guess!([x] => estimate::tanh(x))),
        Glsl::Exp => estimated(v, t, partial(libm::exp), guess!([x] => estimate::exp(x))),
        Glsl::Exp2 => estimated(v, t, partial(libm::exp2), guess!([x] => estimate::exp2(x))),
        Glsl::Log => estimated(v, t, partial(libm::log), guess!([x] => estimate::log(x))),
        Glsl::Log2 => estimated(v, t, partial(libm::log2), guess!([x] => estimate::log2(x))),
        Glsl::Pow => estimated(v, t, power, guess!([x, y] => estimate::exp2(y * estimate::log2(x)))),
        // These cost far more than a call through a pointer, so one loop serves them all.
        _ => checked(v, t, partial(rarer_function(instruction)?)),
    })
}

fn rarer_function(instruction: Glsl) -> Option<fn(f64) -> f64> {
    Some(match instruction {
        Glsl::Sinh => libm::sinh,
        Glsl::Cosh => libm::cosh,

        Glsl::Asinh => libm::asinh,
        Glsl::Acosh => |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) },
        Glsl::Atanh => libm::atanh,

        _ => return None,
    })
}

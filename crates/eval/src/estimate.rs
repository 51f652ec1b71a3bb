//! Elementary functions without branches, which a loop can compute for many numbers at once.
//!
//! They never decide a result: [`settled`] takes an estimate only if everything within its error rounds alike. Each
//! gives NaN for what it does not cover, and takes only numbers in the range of a single.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

use crate::scalar::SHIFTER;

/// More than the relative error of any estimate, and of the function that it stands in for.
const ERROR: f64 = 1e-11;

/// The single that the true value rounds to, or NaN if the estimate leaves that open.
#[inline(always)]
pub fn settled(estimate: f64) -> f32 {
    let (low, high) = ((estimate * (1.0 - ERROR)) as f32, (estimate * (1.0 + ERROR)) as f32);
    if low == high { low } else { f32::NAN }
}

/// 1/0!, 1/1!, 1/2! and so on.
const INVERSE_FACTORIALS: [f64; 20] = {
    let (mut table, mut n) = ([1.0; 20], 1);
    while n < table.len() {
        table[n] = table[n - 1] / n as f64;
        n += 1;
    }
    table
};

/// An even number of terms of a power series. Even and odd ones are summed apart, so that neither sum waits.
#[inline(always)]
fn series(x: f64, terms: usize, coefficient: impl Fn(usize) -> f64) -> f64 {
    let mut sums = [coefficient(terms - 2), coefficient(terms - 1)];
    for n in (0..terms - 2).rev() {
        sums[n % 2] = sums[n % 2] * (x * x) + coefficient(n);
    }
    sums[0] + x * sums[1]
}

/// The sine of `x` plus `phase` times pi.
#[inline(always)]
fn wave(x: f64, phase: f64) -> f64 {
    // Pi in three parts. The first two are short enough for their products with `turns` to be exact.
    const HIGH: f64 = f64::from_bits(PI.to_bits() >> 20 << 20);
    const REST: f64 = 1.224_646_799_147_353_2e-16;
    let shifted = x * FRAC_1_PI + phase + SHIFTER;
    let turns = shifted - SHIFTER - phase;
    let angle = x - turns * HIGH - turns * (PI - HIGH) - turns * REST;
    let sine = angle * series(-angle * angle, 10, |n| INVERSE_FACTORIALS[2 * n + 1]);
    if x.abs() < 1e6 { f64::from_bits(sine.to_bits() ^ shifted.to_bits() << 63) } else { f64::NAN }
}

#[inline(always)]
pub fn sin(x: f64) -> f64 {
    wave(x, 0.0)
}

#[inline(always)]
pub fn cos(x: f64) -> f64 {
    wave(x, 0.5)
}

#[inline(always)]
pub fn exp2(x: f64) -> f64 {
    // Beyond this, a single is zero or infinite anyway.
    let x = x.clamp(-200.0, 200.0);
    let shifted = x + SHIFTER;
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    scale * series((x - (shifted - SHIFTER)) * LN_2, 12, |n| INVERSE_FACTORIALS[n])
}

#[inline(always)]
pub fn exp(x: f64) -> f64 {
    exp2(x * LOG2_E)
}

#[inline(always)]
pub fn log2(x: f64) -> f64 {
    // `x` is a power of two times a fraction near one, whose logarithm is twice the `atanh` of `ratio`.
    let biased = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits()) >> 52;
    let fraction = f64::from_bits(x.to_bits().wrapping_sub(biased.wrapping_sub(1023) << 52));
    let exponent = f64::from_bits(SHIFTER.to_bits() + biased) - (SHIFTER + 1023.0);
    let ratio = (fraction - 1.0) / (fraction + 1.0);
    let logarithm = exponent + ratio * series(ratio * ratio, 10, |n| 2.0 * LOG2_E / (2 * n + 1) as f64);
    let otherwise = if x.to_bits() == 0 { f64::NEG_INFINITY } else { f64::NAN };
    if x > 0.0 && x < f64::INFINITY { logarithm } else { otherwise }
}

#[inline(always)]
pub fn log(x: f64) -> f64 {
    log2(x) * LN_2
}

#[inline(always)]
pub fn tanh(x: f64) -> f64 {
    // One less than e^2x, which near zero has to be found without the subtraction.
    let near_zero = 2.0 * x * series(2.0 * x, 12, |n| INVERSE_FACTORIALS[n + 1]);
    let excess = if x.abs() < 0.125 { near_zero } else { exp(2.0 * x) - 1.0 };
    excess / (excess + 2.0)
}

#[inline(always)]
pub fn atan2(y: f64, x: f64) -> f64 {
    // The tangent of an eighth of the angle to the nearer end of the x axis. Each step halves the angle.
    let halve = |tangent: f64| tangent / (1.0 + (1.0 + tangent * tangent).sqrt());
    let tangent = halve(halve(y / ((x * x + y * y).sqrt() + x.abs())));
    let angle = 8.0 * tangent * series(-tangent * tangent, 10, |n| 1.0 / (2 * n + 1) as f64);
    if x < 0.0 { PI.copysign(y) - angle } else { angle }
}

/// The cosine of an angle whose sine is `x`, or the other way round.
#[inline(always)]
pub fn complement(x: f64) -> f64 {
    ((1.0 - x) * (1.0 + x)).sqrt()
}

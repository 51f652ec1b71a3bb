//! Elementary functions without branches, which a loop can compute for many numbers at once.
//!
//! They never decide a result: [`settled`] takes an estimate only if everything within its error rounds alike. Each
//! gives NaN for what it does not cover, and takes only doubles that a single can hold.

use std::f64::consts::{FRAC_1_PI, FRAC_1_SQRT_2, LN_2, LOG2_E, PI};

/// More than the relative error of any estimate, and of the function that it stands in for.
const ERROR: f64 = 1e-11;

/// Adding this rounds a number to a whole one, which the sum has in its lowest bits.
const SHIFTER: f64 = (3u64 << 51) as f64;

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

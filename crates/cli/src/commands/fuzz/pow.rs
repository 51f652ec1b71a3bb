//! The progress bar's estimate of time is the only user of the C library's mathematics. With this `pow` in its place,
//! the binary does not load `libm.so`, which would add a twentieth to the time of a small job.

// SAFETY: it is C's function, with C's signature.
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

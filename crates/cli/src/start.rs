//! Starting quickly on GNU/Linux, together with the link flags in `build.rs`.

#![allow(unsafe_code)]

/// Rust's own start-up reads `/proc/self/maps` to find the stack, which is a tenth of the time of a small job.
#[cfg(not(test))]
#[unsafe(export_name = "main")]
extern "C" fn start() -> std::ffi::c_int {
    // SAFETY: no handler is installed. A closed pipe is then an error of `write`, as Rust's start-up arranges.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let status = crate::main();
    (0..=u8::MAX).find(|&code| std::process::ExitCode::from(code) == status).map_or(1, Into::into)
}

/// The progress bar's estimate is the only use of the C maths library, and loading that takes another tenth.
#[unsafe(export_name = "__wrap_pow")]
extern "C" fn pow(base: f64, exponent: f64) -> f64 {
    libm::pow(base, exponent)
}

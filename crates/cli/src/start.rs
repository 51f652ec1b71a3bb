//! The tricks for starting quickly on GNU/Linux. Start-up is most of the time that a small shader takes.
//!
//! The gains are medians of CPU time over 500 runs of a program that prints one power, on an AMD EPYC core. It took
//! 0.74 ms without any of them. The C library stays shared, since `run` loads the Vulkan driver.

#![allow(unsafe_code)]

/// Takes the place of Rust's own start-up, which reads `/proc/self/maps` to find the stack. It gains 0.07 ms.
#[cfg(not(test))]
#[unsafe(export_name = "main")]
extern "C" fn start() -> std::ffi::c_int {
    // SAFETY: no handler is installed. A closed pipe is then an error of `write`, as Rust's start-up arranges.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    let status = crate::main();
    (0..=u8::MAX).find(|&code| std::process::ExitCode::from(code) == status).map_or(1, Into::into)
}

/// Defines functions of the C maths library, for this program alone: a Vulkan driver must still get the real ones.
macro_rules! own_maths {
    ($($name:ident($($argument:ident),*): $ty:ty;)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $ty),*) -> $ty {
            libm::$name($($argument),*)
        }

        #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));
    )*};
}

// These are all that our dependencies call, for the progress bar, `debugPrintfEXT` and EXR files. So that library is
// not loaded, which gains 0.07 ms.
own_maths! {
    pow(x, y): f64;
    log2(x): f64;
    log10(x): f64;
    powf(x, y): f32;
    logf(x): f32;
    cosf(x): f32;
}

// Links the unwinder in, which spares loading `libgcc_s`. It gains 0.08 ms.
// SAFETY: the block declares nothing.
#[cfg(not(target_feature = "crt-static"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

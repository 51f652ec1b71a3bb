//! The one trick for the heap: fresh memory is asked for at once, since faulting it in page by page is slow.
//!
//! On a shader of 2,000 statements, it takes compiling from 2.7 ms of CPU time to 1.9, optimising from 2.8 to 2.4, and
//! validating from 1.65 to 1.5. On a shader of one page it gains nothing. These are medians of 200 runs on an AMD EPYC
//! core, against the same binary with `madvise` and `mallopt` doing nothing.

/// What is going to be done with a file, which decides how much memory that takes.
#[derive(Clone, Copy)]
pub enum Work {
    /// Too little to prepare for.
    Little,
    Compile,
    /// Compiling a file whose size says nothing, because most of the text may be in includes.
    CompileWithIncludes,
    Assemble,
    /// Listing, validating or reflecting a module.
    Inspect,
    Optimize,
    Translate,
    Container,
    /// Drawing a picture of that size, which the executor has a copy of.
    Draw,
}

/// Prepares the heap for reading a native command's flags, whose parser is built afresh in each process. It gains
/// about 0.07 ms.
pub fn prepare_for_flags() {
    populate(92 << 10);
}

/// Prepares this thread's heap for `work` on a file of `size` bytes.
pub fn prepare(work: Work, size: usize) {
    const MUCH: usize = 2 << 20;
    thread_local!(static JOBS: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
    let bytes = match work {
        Work::Little => return,
        Work::Compile => size.saturating_mul(16),
        Work::CompileWithIncludes => MUCH,
        Work::Assemble | Work::Container | Work::Draw => size.saturating_mul(2),
        Work::Inspect => size.saturating_mul(4),
        Work::Optimize => size.saturating_mul(20),
        Work::Translate => size.saturating_mul(40),
    };
    match JOBS.replace(JOBS.get().saturating_add(if bytes < MUCH { 1 } else { 2 })) {
        0 => populate(bytes),
        // A second job is taken for the start of many.
        1 => populate(MUCH),
        _ => {}
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn populate(bytes: usize) {
    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;
    const KEPT_BY_DEFAULT: usize = 96 << 10;
    const MOST_KEPT: usize = 32 << 20;
    // For a few pages, asking costs as much as it saves.
    if bytes < 6 * PAGE {
        return;
    }
    // A huge page costs as much as a hundred small ones, but nothing until it is touched.
    let (unit, length, advice) = match bytes / PAGE {
        ..100 => (PAGE, bytes, libc::MADV_POPULATE_WRITE),
        _ => (HUGE_PAGE, MOST_KEPT - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE),
    };
    // SAFETY: the block is freed once and never read, and advice does not change what memory holds.
    unsafe {
        if length > KEPT_BY_DEFAULT {
            // Freed memory is kept, for this job and the next.
            libc::mallopt(libc::M_MMAP_THRESHOLD, MOST_KEPT as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, MOST_KEPT as i32);
        }
        let block = libc::malloc(unit + length);
        if !block.is_null() {
            let lead = block.align_offset(unit);
            libc::madvise(block.add(lead), length, advice);
            libc::free(block);
            if unit == HUGE_PAGE {
                // What lies before the first huge page is set aside, untouched, so that it is not handed out.
                std::hint::black_box(libc::malloc(lead));
            }
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
fn populate(_bytes: usize) {}

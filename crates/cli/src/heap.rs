//! Faulting fresh memory in page by page takes a third of a job's time, so it is asked for at once.

/// Prepares this thread's heap for a job that will fill about so many bytes. Only a thread's first call counts.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn expect(bytes: usize) {
    const PAGE: usize = 4 << 10;
    const HUGE_PAGE: usize = 2 << 20;
    const KEPT_BY_DEFAULT: usize = 96 << 10;
    const MOST_KEPT: usize = 32 << 20;
    thread_local!(static IS_PREPARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    // For a few pages, asking costs as much as it saves.
    if bytes < 6 * PAGE || IS_PREPARED.replace(true) {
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
pub fn expect(_bytes: usize) {}

/// What many jobs, or one whose size is not known yet, are expected to fill.
pub const MUCH: usize = 2 << 20;

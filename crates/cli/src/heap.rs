//! A shader's tokens and trees fill a megabyte or two, and faulting that in page by page takes a third of the time.

/// Asks for huge pages behind what this thread allocates next, and keeps freed memory for the next file.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn prepare() {
    const HUGE_PAGE: usize = 2 << 20;
    const MOST_KEPT: i32 = 32 << 20;
    thread_local!(static IS_PREPARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    if IS_PREPARED.replace(true) {
        return;
    }
    // SAFETY: the block is freed once and never read, and advice does not change what memory holds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, MOST_KEPT);
        libc::mallopt(libc::M_TRIM_THRESHOLD, MOST_KEPT);
        let block = libc::malloc(4 * HUGE_PAGE);
        if !block.is_null() {
            let lead = block.align_offset(HUGE_PAGE);
            libc::madvise(block.add(lead), 3 * HUGE_PAGE, libc::MADV_HUGEPAGE);
            libc::free(block);
            // What lies before the first huge page is set aside, untouched, so that it is not handed out.
            std::hint::black_box(libc::malloc(lead));
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn prepare() {}

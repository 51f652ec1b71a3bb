//! Makes a lack of memory an error like any other, with a message and exit status 1, where Rust would abort.
//!
//! Flags such as `--size` and `zeros:BYTES` ask for memory, and so does every copy that is made of it later. One
//! allocator covers them all.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;

struct Reporting;

#[global_allocator]
static ALLOCATOR: Reporting = Reporting;

#[inline]
fn checked(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() { give_up(size) } else { block }
}

#[cold]
fn give_up(size: usize) -> ! {
    // Standard error has no buffer, so this allocates nothing.
    _ = writeln!(std::io::stderr(), "shadewright: error: out of memory: the system refused {size} bytes");
    std::process::exit(1)
}

// SAFETY: each method hands its arguments to the system's allocator, and returns that one's block or does not return.
unsafe impl GlobalAlloc for Reporting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps this method's contract, which is the same.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`; every block of ours is one of the system's.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

//! The system's allocator, with huge pages for large blocks and a plain message when memory runs out.
//!
//! A large solve touches gigabytes once, and in 4 kB pages the faults take about a quarter of its
//! time. This is the project's only `unsafe` code.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

/// Twice a huge page, so that a whole one surely lies inside.
const LARGE: usize = 4 << 20;

#[inline]
fn prepared(block: *mut u8, size: usize) -> *mut u8 {
    if block.is_null() {
        const MESSAGE: &str =
            "error: this is past the limit of the memory that the system allows\n";
        // SAFETY: the message is valid for its length. Neither call allocates or unwinds.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(1);
        }
    }
    if size >= LARGE {
        let before = block.addr() % 4096;
        // SAFETY: the pages are those of a live block, and this advice changes no contents. If
        // the kernel declines it, nothing happens.
        unsafe {
            libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE)
        };
    }
    block
}

// SAFETY: every call goes to `System` unchanged, under the same contract.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        prepared(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        prepared(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        prepared(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

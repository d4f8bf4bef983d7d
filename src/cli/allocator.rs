//! The system's allocator, except that the front end decides what running out of memory comes to,
//! where Rust would abort. This is the project's only `unsafe` code.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};

pub struct Allocator {
    /// Called when the system refuses a block. It must not allocate, and as a C function it cannot
    /// unwind. If it returns, the allocation fails as usual.
    pub on_refusal: extern "C" fn(),
}

const HUGE_PAGE: usize = 2 << 20;

/// Has glibc reuse freed blocks of up to 32 MB, its most, instead of mapping fresh ones. Their page
/// faults are an eighth of the time on a chain of 100,000 states.
pub fn keep_freed_memory() {
    // SAFETY: these calls only set a threshold, and no other thread is running yet.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_TOP_PAD, 4 * HUGE_PAGE as i32);
    }
}

/// Running out of memory is an error like any other: one line, and status 1.
pub extern "C" fn exit_with_error() {
    const MESSAGE: &str = "error: this is past the limit of the memory that the system allows\n";
    // SAFETY: the message is valid for its length. Neither call allocates or unwinds.
    unsafe {
        libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        libc::_exit(1);
    }
}

impl Allocator {
    #[inline]
    fn granted(&self, block: *mut u8, size: usize) -> *mut u8 {
        if block.is_null() {
            (self.on_refusal)();
        } else if size >= HUGE_PAGE / 8 {
            // Huge pages for a large block and its surroundings. Small ones cost a third of a large
            // solve, in faults and in look-ups.
            let first = block.map_addr(|address| address / HUGE_PAGE * HUGE_PAGE);
            let length = size.next_multiple_of(HUGE_PAGE) + HUGE_PAGE;
            // SAFETY: this is only advice, which changes no contents and skips what is not mapped.
            unsafe { libc::madvise(first.cast(), length, libc::MADV_HUGEPAGE) };
        }
        block
    }
}

// SAFETY: every call goes to `System` unchanged, under the same contract.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.granted(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        self.granted(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.granted(unsafe { System.realloc(block, layout, size) }, size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

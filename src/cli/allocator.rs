//! The command's allocator. When memory runs out it ends with an error line, where Rust would abort.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout, System},
    io::{self, Write},
};

pub struct Explaining;

fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // Stderr has no buffer, so this needs no memory.
        let _ = io::stderr().write_all(b"error: there is too little memory to go on\n");
        std::process::exit(1);
    }
    block
}

// SAFETY: each method passes its arguments to the system's allocator, and returns what that does.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are those that `System` asks for.
        checked(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as for `alloc`.
        checked(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as for `alloc`, and every block comes from `System`.
        checked(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as for `realloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

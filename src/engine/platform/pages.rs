//! Large zeroed arrays that are looked up at random, on huge pages where the system has them.

#![allow(unsafe_code)]

use std::{
    io,
    ops::{Deref, DerefMut},
    ptr::NonNull,
};

use bytemuck::Zeroable;

use super::system::Memory;

/// An array that starts as zeros. Items are not dropped.
pub struct Pages<T> {
    items: NonNull<[T]>,
    _memory: Memory,
}

// SAFETY: `Pages` owns its items alone, as a `Box<[T]>` does.
unsafe impl<T: Send> Send for Pages<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Pages<T> {}

impl<T: Zeroable> Pages<T> {
    pub fn zeroed(len: usize) -> io::Result<Self> {
        let bytes = len
            .checked_mul(size_of::<T>())
            .filter(|&bytes| bytes < usize::MAX / 2)
            .ok_or(io::ErrorKind::OutOfMemory)?;
        let mut memory = Memory::zeroed(bytes)?;
        let first = NonNull::from(memory.aligned()).cast();
        Ok(Self {
            items: NonNull::slice_from_raw_parts(first, len),
            _memory: memory,
        })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items lie inside the memory, aligned to a page, and began as zeros,
        // which `Zeroable` makes valid. The memory lives as long as `self` and never moves.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and `&mut self` makes this the only reference.
        unsafe { self.items.as_mut() }
    }
}

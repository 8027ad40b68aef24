//! Large zeroed arrays that are looked up at random, on huge pages where the system has them.

#![allow(unsafe_code)]

use std::{
    io,
    ops::{Deref, DerefMut},
    path::Path,
    ptr::NonNull,
};

use bytemuck::Zeroable;
use memmap2::MmapMut;

use super::available::available;

const HUGE_PAGE: usize = 2 << 20;

/// An array that starts as zeros, and takes no memory until it is touched. Items are not dropped.
pub struct Pages<T> {
    items: NonNull<[T]>,
    _map: MmapMut,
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
        // The system promises more than it has, and ends the process once that is touched.
        // Systems without Linux's figures refuse the memory, or swap.
        if bytes > 32 << 20 && available(Path::new("/")).is_some_and(|room| bytes as u64 > room) {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        let mut map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
        // Only a hint: small pages serve if it is refused.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let first = NonNull::from(&mut map[start..]).cast();
        Ok(Self {
            items: NonNull::slice_from_raw_parts(first, len),
            _map: map,
        })
    }
}

impl<T> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the items lie inside the map, aligned to a huge page, and began as zeros,
        // which `Zeroable` makes valid. The map lives as long as `self` and never moves.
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

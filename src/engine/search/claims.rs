//! How threads keep out of each other's way.
//!
//! Every thread walks the same tree. One that finds another at work on a placement puts it off
//! and takes the next, then picks up the result from the table. A mean needs all its placements,
//! so little of the work is wasted.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::game::AnyBoard;

/// Marks the boards that some thread is searching. A collision only changes an order.
pub struct Claims([AtomicBool; 1 << 14]);

pub struct Claim<'a>(&'a AtomicBool);

impl Default for Claims {
    fn default() -> Self {
        Self([const { AtomicBool::new(false) }; _])
    }
}

impl Claims {
    /// Marks `board` until the claim is dropped, or returns `None` if it is marked already.
    #[inline(always)]
    pub fn claim(&self, board: impl AnyBoard) -> Option<Claim<'_>> {
        let mark = &self.0[(board.hashed() >> 50) as usize];
        (!mark.swap(true, Relaxed)).then(|| Claim(mark))
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(false, Relaxed);
    }
}

//! The transposition table, which threads share without locks.
//!
//! An entry is three words: a check, the value, and a header. The check is part of the board
//! XORed with the other two, and the header holds the rest of the board, so neither a collision
//! nor a torn write can pass for another 4x4 board. Other sizes are known by a hash of 85 bits.

use std::{
    io,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::engine::platform::Pages;
use crate::game::AnyBoard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Exact,
    Lower,
    Upper,
}

/// What a search found out about a board on which the placer is to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finding {
    pub value: f64,
    pub bound: Bound,
    /// Below 4096.
    pub budget: i32,
}

type Slot = [AtomicU64; 3];

/// Which entries count, and which are fresh.
#[derive(Clone, Copy, Debug)]
pub struct Age {
    /// Entries of another epoch do not exist, so emptying the table costs nothing. From 1 up.
    epoch: u16,
    /// Entries of another generation, left by earlier searches, give way to any new one.
    generation: u8,
}

impl Age {
    pub const FIRST: Self = Self {
        epoch: 1,
        generation: 0,
    };
    const LAST_EPOCH: u16 = (1 << 14) - 1;

    pub fn next_search(&mut self) {
        self.generation = (self.generation + 1) % 16;
    }

    fn bits(self) -> u32 {
        u32::from(self.epoch) << 4 | u32::from(self.generation)
    }
}

pub struct HashTable(Pages<Slot>);

impl HashTable {
    pub fn new(mebibytes: usize) -> io::Result<Self> {
        Pages::zeroed(mebibytes.saturating_mul(1 << 20) / size_of::<Slot>()).map(Self)
    }

    /// Makes the system supply the memory of the first `entries`, rather than during a search.
    pub fn prepare(&self, entries: usize) {
        for entry in self.0.iter().take(entries).step_by(128) {
            entry[0].store(entry[0].load(Relaxed), Relaxed);
        }
    }

    /// Makes every entry void.
    pub fn empty(&self, age: &mut Age) {
        if age.epoch == Age::LAST_EPOCH {
            self.0
                .iter()
                .flatten()
                .for_each(|word| word.store(0, Relaxed));
        }
        *age = Age {
            epoch: age.epoch % Age::LAST_EPOCH + 1,
            generation: 0,
        };
    }

    /// The first `entries` or fewer: a short search keeps to as much as stays in the CPU's cache.
    pub fn part(&self, entries: usize, age: Age) -> Part<'_> {
        Part {
            entries: &self.0[..entries.min(self.0.len())],
            age: age.bits(),
        }
    }

    /// The thousandths of the table that a search of `part` has written, judged from `sample` entries.
    pub fn fullness(&self, part: Part, sample: usize) -> u32 {
        let fresh = part
            .entries
            .iter()
            .take(sample)
            .filter(|entry| entry[2].load(Relaxed) as u32 >> 14 == part.age);
        (fresh.count() as u64 * 1000 * part.entries.len() as u64 / (sample * self.0.len()) as u64)
            as u32
    }
}

/// The table as one search sees it.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    entries: &'a [Slot],
    age: u32,
}

/// A board and the limit on the length of its lines, below 64, in bits that a packed board leaves free.
#[inline(always)]
fn key(board: impl AnyBoard, most_slides: u32) -> (u64, u32) {
    let (most, rest) = board.packed();
    (most, rest | most_slides & 7 | most_slides >> 3 << 8)
}

impl Part<'_> {
    #[inline(always)]
    fn entry(&self, board: impl AnyBoard) -> &Slot {
        &self.entries[((u128::from(board.hashed()) * self.entries.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub fn probe(&self, board: impl AnyBoard, most_slides: u32) -> Option<Finding> {
        let [check, value, header] = self.entry(board).each_ref().map(|word| word.load(Relaxed));
        let same_epoch = header as u32 >> 18 == self.age >> 4;
        (same_epoch && (check ^ value ^ header, (header >> 32) as u32) == key(board, most_slides))
            .then(|| Finding {
                value: f64::from_bits(value),
                bound: [Bound::Exact, Bound::Lower, Bound::Upper, Bound::Upper]
                    [header as usize >> 12 & 3],
                budget: header as i32 & 0xfff,
            })
    }

    #[inline(always)]
    pub fn store(&self, board: impl AnyBoard, most_slides: u32, finding: Finding) {
        let entry = self.entry(board);
        let held = entry[2].load(Relaxed);
        if held as u32 >> 14 == self.age && held as i32 & 0xfff > finding.budget {
            return;
        }
        let (most, rest) = key(board, most_slides);
        let value = finding.value.to_bits();
        let header = u64::from(rest) << 32
            | u64::from(self.age << 14 | (finding.bound as u32) << 12 | finding.budget as u32);
        for (word, bits) in entry.iter().zip([most ^ value ^ header, value, header]) {
            word.store(bits, Relaxed);
        }
    }
}

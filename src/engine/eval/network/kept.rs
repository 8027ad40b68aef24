//! Which keys of the large patterns have a row of their own.
//!
//! Games use few of the ways to fill six cells. One bit for each key says whether it is kept, and
//! the rows lie in the order of their keys, so a key's row is found by counting bits.

use std::{hint::select_unpredictable, io, ops::Range};

use super::Shape;
use crate::engine::platform::Pages;

/// The bits of 32 keys, and the row of the first of them that is kept.
type Word = [u32; 2];

pub struct Kept {
    words: Pages<Word>,
    /// Where each pattern's rows start, and where the last one's end. A pattern's first row
    /// stands for all its keys that are not kept.
    starts: Vec<u32>,
}

/// The keys of each large pattern. They are numbered through, and each pattern starts a word.
pub fn key_ranges(shape: &Shape) -> impl Iterator<Item = Range<usize>> {
    shape.large.iter().scan(0, |end, pattern| {
        let start = *end;
        *end += pattern.keys().next_multiple_of(32);
        Some(start..*end)
    })
}

pub fn key_count(shape: &Shape) -> usize {
    key_ranges(shape).last().map_or(0, |keys| keys.end)
}

impl Kept {
    /// Keeps the keys whose `bits` are set, the lowest bit first. Missing bits are zero.
    pub fn new(shape: &Shape, bits: impl IntoIterator<Item = u32>) -> io::Result<Self> {
        let mut words: Pages<Word> = Pages::zeroed(key_count(shape) / 32)?;
        let mut bits = bits.into_iter();
        let mut row = shape.fixed_rows() as u32;
        let mut starts = vec![row];
        for keys in key_ranges(shape) {
            row += 1;
            for word in &mut words[keys.start / 32..keys.end / 32] {
                *word = [bits.next().unwrap_or(0), row];
                row += word[0].count_ones();
            }
            starts.push(row);
        }
        Ok(Self { words, starts })
    }

    pub fn bits(&self) -> impl Iterator<Item = u32> {
        self.words.iter().map(|word| word[0])
    }

    pub fn contains(&self, key: usize) -> bool {
        self.words[key / 32][0] >> (key % 32) & 1 == 1
    }

    /// The size of each large pattern's table.
    pub fn tables(&self) -> impl Iterator<Item = usize> {
        self.starts
            .windows(2)
            .map(|pair| (pair[1] - pair[0]) as usize)
    }

    /// The rows in use, the fixed ones included.
    pub fn rows(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    /// The row for all the keys of a pattern that are not kept.
    #[inline(always)]
    pub fn common_row(&self, pattern: usize) -> u32 {
        self.starts[pattern]
    }

    #[inline(always)]
    pub fn row(&self, pattern: usize, key: u32) -> u32 {
        let [bits, first] = self.words[key as usize / 32];
        let own = first + (bits & ((1 << (key % 32)) - 1)).count_ones();
        select_unpredictable(bits >> (key % 32) & 1 == 1, own, self.common_row(pattern))
    }

    #[inline(always)]
    pub fn address(&self, key: u32) -> *const Word {
        self.words.as_ptr().wrapping_add(key as usize / 32)
    }
}

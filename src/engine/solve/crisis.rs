//! A crisis of the 4x4 game, and the key by which its table knows a board.
//!
//! Tiles from 512 up are *large*. Beside five, six or seven different ones, of which one is a 512,
//! there is little room to build the next 512.

use std::ops::RangeInclusive;

use crate::game::{Board, Nibbles};

/// The exponent of the least large tile, which is also the one to be made.
pub const LARGE: u8 = 9;
/// The counts of large tiles that make a crisis.
pub const CRISES: RangeInclusive<u8> = 5..=7;
/// So many of the largest tiles count as alike in a key. They merge last, in a corner of their own.
const WALLS: u32 = 4;

/// A board of a crisis.
#[derive(Clone, Copy)]
pub struct Crisis {
    board: Board,
    /// A bit for each large tile, from 512 up.
    stage: u32,
}

impl Crisis {
    #[inline]
    pub fn of(board: Board) -> Option<Self> {
        let large = board.0.into_iter().filter(|&exponent| exponent >= LARGE);
        let (stage, count) = large.fold((0_u32, 0), |(stage, count), exponent| {
            (stage | 1 << (exponent - LARGE), count + 1)
        });
        let is_one =
            CRISES.contains(&count) && stage.count_ones() == u32::from(count) && stage & 1 == 1;
        is_one.then_some(Self { board, stage })
    }

    pub fn large_tiles(self) -> u8 {
        self.stage.count_ones() as u8
    }

    /// The tile that all the large ones merge into with the next 512, if they do.
    pub fn last_tile(self) -> Option<u64> {
        Some(u64::from(self.stage + 1) << LARGE).filter(|tile| tile.is_power_of_two())
    }

    /// The same for boards that differ only by symmetry, by the values of their large tiles, or
    /// by the order of the largest.
    pub fn key(self) -> u64 {
        let ranked = self.stage.count_ones() - WALLS;
        self.packed(|exponent| match self.rank(exponent) {
            Some(rank) if rank < ranked => LARGE + rank as u8,
            Some(_) => 15,
            None => exponent,
        })
    }

    /// Where each large tile lies, up to symmetry.
    pub fn formation(self) -> u64 {
        self.packed(|exponent| self.rank(exponent).map_or(0, |rank| 1 + rank as u8))
    }

    /// How many large tiles are smaller than this large one.
    fn rank(self, exponent: u8) -> Option<u32> {
        Some((self.stage & ((1 << exponent.checked_sub(LARGE)?) - 1)).count_ones())
    }

    /// Inverted, so that the least image has its large tiles in the high bits, and keys lie close together.
    fn packed(self, nibble: impl Fn(u8) -> u8) -> u64 {
        let cells = self.board.0.into_iter().map(nibble);
        let packed = cells.fold(0, |packed, cell| packed << 4 | u64::from(cell));
        Nibbles::usual().canonical(!packed)
    }
}

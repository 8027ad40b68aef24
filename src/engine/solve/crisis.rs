//! A crisis of the 4x4 game, and the key by which its table knows a board.
//!
//! The last sixteenth of a 16384, a 32768 or a 65536 is built beside four *walls*: its half, its
//! quarter, its eighth and its other sixteenth. They leave little room, and most games end there.

use std::ops::RangeInclusive;

use crate::game::{Board, Nibbles, SYMMETRIES};

/// The exponents of the tiles that crises lead to.
pub const GOALS: RangeInclusive<u8> = 14..=16;
/// The cells of the walls as they are solved, from the largest down.
const CORNER: [usize; 4] = [0, 1, 4, 5];
const WALLS: u8 = CORNER.len() as u8;

/// A board of a crisis.
#[derive(Clone, Copy)]
pub struct Crisis {
    board: Board,
    /// The exponent of the tile that the walls are to merge into.
    pub goal: u8,
}

impl Crisis {
    #[inline]
    pub fn of(board: Board) -> Option<Self> {
        let goal = Some(board.0.into_iter().max()? + 1).filter(|goal| GOALS.contains(goal))?;
        let walls = board.0.into_iter().filter(|&cell| cell >= goal - WALLS);
        let (count, kinds) = walls.fold((0, 0_u32), |(count, kinds), exponent| {
            (count + 1, kinds | 1 << exponent)
        });
        (count == WALLS && kinds.count_ones() == u32::from(WALLS)).then_some(Self { board, goal })
    }

    /// The same for boards that differ only by symmetry, or by the order of their walls.
    pub fn key(self) -> u64 {
        let nibble = |exponent| {
            if exponent >= self.goal - WALLS {
                15
            } else {
                exponent
            }
        };
        let cells = self.board.0.into_iter().map(nibble);
        let packed = cells.fold(0, |packed, cell| packed << 4 | u64::from(cell));
        // Inverted, so that the least image has its walls in the high bits, and keys lie close together.
        Nibbles::usual().canonical(!packed)
    }

    /// Whether the walls lie as they are solved: in order, in a corner.
    pub fn is_in_order(self) -> bool {
        SYMMETRIES.iter().any(|symmetry| {
            let walls = CORNER.map(|cell| self.board.0[usize::from(symmetry[cell])]);
            walls == [1, 2, 3, 4].map(|rank| self.goal - rank)
        })
    }
}

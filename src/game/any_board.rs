//! What the two forms of a board have in common, so that games and the search are written once.

use std::{fmt, hash::Hash};

use super::{Cell, Direction, Grid, Placement};

/// A [`Board`](super::Board) or a [`Grid`]. It is not meant for other types.
pub trait AnyBoard: Copy + Eq + Hash + fmt::Debug + fmt::Display + Into<Grid> {
    /// What a slide scores.
    type Points: Default + Into<u64>;

    /// The board after a slide and the points that it scores, or `None` if nothing moves.
    fn slide(self, direction: Direction) -> Option<(Self, Self::Points)>;

    /// The board with a new tile, or `None` if its cell is taken or beyond the board.
    fn place(self, placement: Placement) -> Option<Self>;

    /// The grid must be of a size that this form holds.
    #[doc(hidden)]
    fn from_grid(grid: Grid) -> Self;

    /// One bit for each empty cell, in reading order.
    #[doc(hidden)]
    fn empty_bits(self) -> u64;

    #[doc(hidden)]
    fn cell_of(bit: usize) -> Cell;

    /// The board with `exponent` on the empty cell of this bit.
    #[doc(hidden)]
    fn with_tile(self, bit: usize, exponent: u8) -> Self;

    #[doc(hidden)]
    fn largest_exponent(self) -> u8;

    /// A hash whose high bits are the best mixed, and which is the same on every CPU.
    #[doc(hidden)]
    fn hashed(self) -> u64;

    /// What tells it from every other board, with bits 0 to 2 and 8 to 10 of the second number clear.
    #[doc(hidden)]
    fn packed(self) -> (u64, u32);

    /// Every legal placement: a 2 and then a 4 on each empty cell.
    fn legal_placements(self) -> impl Iterator<Item = Placement> {
        let (mut empty, mut is_four) = (self.empty_bits(), true);
        std::iter::from_fn(move || {
            let cell = (empty != 0).then(|| Self::cell_of(empty.trailing_zeros() as usize))?;
            is_four = !is_four;
            empty &= empty - u64::from(is_four);
            Some(Placement { cell, is_four })
        })
    }
}

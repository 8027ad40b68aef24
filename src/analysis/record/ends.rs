//! What stops a game that is not lost.

use anyhow::{Result, ensure};

use super::{Ending, MOST_MOVES};
use crate::game::{Grid, Size};

/// On more cells than this, the longest game is longer than [`MOST_MOVES`].
const MOST_CELLS_WITHOUT_END: usize = 25;

#[derive(Clone, Copy, Debug, Default)]
pub struct Ends {
    /// The tile that wins.
    pub target: Option<u64>,
    pub moves: Option<u64>,
}

impl Ends {
    /// Why a game stops on this board, which `played` moves have led to.
    pub fn reached(self, board: Grid, played: usize) -> Option<Ending> {
        if self
            .target
            .is_some_and(|target| board.largest_tile() >= target)
        {
            Some(Ending::Target)
        } else if board.is_over() {
            Some(Ending::GameOver)
        } else {
            (played as u64 >= self.moves.unwrap_or(MOST_MOVES)).then_some(Ending::MoveLimit)
        }
    }

    /// Fails unless a game of this size can make the target.
    pub fn ensure_possible(self, size: Size) -> Result<()> {
        let top = 1_u128 << size.top_exponent();
        ensure!(
            self.target.is_none_or(|target| u128::from(target) <= top),
            "no game on {size} makes a --target above {top}"
        );
        Ok(())
    }

    /// Fails if a game of this size might never end.
    pub fn ensure_finite(self, size: Size) -> Result<()> {
        let is_near = self.target.is_some_and(|target| target / 2 < MOST_MOVES);
        ensure!(
            size.area() <= MOST_CELLS_WITHOUT_END || is_near || self.moves.is_some(),
            "a game on {size} may never end; give --target TILE, up to {}, or --moves N",
            MOST_MOVES.next_power_of_two()
        );
        Ok(())
    }
}

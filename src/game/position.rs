//! A board with a side to move.

use super::{Board, Cell, Direction, Move, Placement};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Slider,
    Placer,
}

/// A board and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub board: Board,
    pub side: Side,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    #[error("{0} is illegal: it moves no tile")]
    MovesNothing(Direction),
    #[error("cell {0} is not empty")]
    Occupied(Cell),
    #[error("{0} is a slide, but the placer is to move")]
    PlacerToMove(Direction),
    #[error("{0} is a placement, but the slider is to move")]
    SliderToMove(Placement),
}

impl Position {
    /// The position after a move, and the points that it scores.
    pub fn play(self, played: Move) -> Result<(Self, u32), IllegalMove> {
        match (self.side, played) {
            (Side::Slider, Move::Slide(direction)) => {
                let (board, points) = self
                    .board
                    .slide(direction)
                    .ok_or(IllegalMove::MovesNothing(direction))?;
                Ok((
                    Self {
                        board,
                        side: Side::Placer,
                    },
                    points,
                ))
            }
            (Side::Placer, Move::Place(placement)) => {
                let board = self
                    .board
                    .place(placement)
                    .ok_or(IllegalMove::Occupied(placement.cell))?;
                Ok((board.into(), 0))
            }
            (Side::Placer, Move::Slide(direction)) => Err(IllegalMove::PlacerToMove(direction)),
            (Side::Slider, Move::Place(placement)) => Err(IllegalMove::SliderToMove(placement)),
        }
    }
}

/// The board with the slider to move.
impl From<Board> for Position {
    fn from(board: Board) -> Self {
        Self {
            board,
            side: Side::Slider,
        }
    }
}

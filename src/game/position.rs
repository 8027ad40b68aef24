//! A board with a side to move.

use std::fmt;

use super::{Board, Cell, Direction, Move, Placement};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Slides the tiles.
    Slider,
    /// Puts a 2 or a 4 on an empty cell.
    Placer,
}

/// A board and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    /// The tiles.
    pub board: Board,
    /// Who moves next.
    pub side: Side,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The slide changes nothing.
    MovesNothing(Direction),
    /// The placement's cell holds a tile.
    Occupied(Cell),
    /// A slide came out of turn.
    PlacerToMove(Direction),
    /// A placement came out of turn.
    SliderToMove(Placement),
}

impl std::error::Error for IllegalMove {}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MovesNothing(slide) => write!(f, "{slide} is illegal: it moves no tile"),
            Self::Occupied(cell) => write!(f, "cell {cell} is not empty"),
            Self::PlacerToMove(slide) => write!(f, "{slide} is a slide, but the placer is to move"),
            Self::SliderToMove(tile) => {
                write!(f, "{tile} is a placement, but the slider is to move")
            }
        }
    }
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

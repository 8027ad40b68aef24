//! The rules of 2048: the board, slides, placements and seeded games.

mod board;
mod moves;
mod position;
mod seeded;

pub use board::Board;
pub use moves::{Cell, Direction, Move, ParseMoveError, Placement};
pub use position::{IllegalMove, Position, Side};
pub use seeded::Game;

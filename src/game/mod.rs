//! The rules of 2048: the board, slides, placements and seeded games.

mod board;
mod kernel;
mod moves;
mod position;
mod rules;
mod seeded;
#[cfg(test)]
pub mod tests;

pub use board::Board;
pub use board::SYMMETRIES;
#[cfg(target_arch = "x86_64")]
pub use kernel::Avx512;
pub(crate) use kernel::{CpuPath, Kernel, Portable, Simd, with_kernel};
pub use moves::{Cell, Direction, Move, ParseMoveError, Placement};
pub use position::{IllegalMove, Position, Side};
pub use rules::Rules;
pub use seeded::Game;

//! How good a board is: the learned network, and the two classic evaluators.

mod blend;
mod cached;
pub mod classic;
mod clutter;
pub mod network;
mod replies;
mod snake;
#[cfg(test)]
pub mod tests;

pub use blend::Blend;
pub use cached::Cache;
pub use replies::{MOST_ASKED, Replies};
pub use snake::Snake;

use std::sync::Arc;

use crate::game::Board;
use network::Network;

/// The evaluator of one search.
#[derive(Clone)]
pub enum AnyEvaluator {
    Network(Arc<Network>),
    Snake(Arc<Snake>),
    Blend(Blend),
}

/// What the search needs to know of an evaluator. Values are from the slider's side.
///
/// A line of play is worth `gain + discount x what follows`, and its last slide its static value.
pub trait Evaluate<K> {
    /// Whether values are minus a risk: at most zero, and alike in meaning at every depth.
    const IS_RISK: bool = false;

    /// The static value of each of `boards`, which come straight after a slide.
    fn values(&mut self, kernel: K, boards: &[Board], values: &mut [f64]);

    /// What a slide with this static value adds to a line that goes on.
    fn gain(&self, _value: f64) -> f64 {
        0.0
    }

    fn discount(&self) -> f64 {
        1.0
    }

    /// The worth of a lost board from which `slides` more were to be searched.
    fn lost(&self, slides: u32) -> f64 {
        // No line of live boards adds up to this with any weights that a file may hold.
        -1e9 * f64::from(slides)
    }

    /// The cell on which the `path` spawner places.
    #[inline(always)]
    fn path_cell(&self, board: Board) -> Option<usize> {
        static CLASSIC: Snake = Snake::new(&Snake::CLASSIC, false);
        CLASSIC.first_empty_cell(board)
    }

    /// What the `clutter` spawner makes of a board that has this value.
    #[inline(always)]
    fn with_clutter(&self, value: f64, board: Board) -> f64 {
        clutter::with_clutter(value, board)
    }

    /// The worth of a slide that makes the goal, when `slides` were still to be searched.
    fn won(&self, slides: u32) -> f64 {
        if Self::IS_RISK {
            0.0
        } else {
            -self.lost(slides)
        }
    }
}

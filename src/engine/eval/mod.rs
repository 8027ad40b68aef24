//! How good a board is: the learned network, the two classic evaluators, and those of other sizes.

mod blend;
mod cached;
pub mod classic;
mod clutter;
pub mod network;
pub mod other_sizes;
mod replies;
mod snake;
#[cfg(test)]
pub mod tests;

pub use blend::Blend;
pub use cached::Cache;
pub use replies::{MOST_ASKED, Replies};
pub use snake::Snake;

use std::sync::Arc;

use crate::game::Mover;
use network::Network;
use other_sizes::GridEvaluator;

/// The evaluator of one search.
#[derive(Clone)]
pub enum AnyEvaluator {
    Network(Arc<Network>),
    Snake(Arc<Snake>),
    Blend(Blend),
    /// For every size but 4x4.
    Grid(GridEvaluator),
}

/// What the search needs to know of an evaluator. Values are from the slider's side.
///
/// A line of play is worth `gain + discount x what follows`, and its last slide its static value.
pub trait Evaluate<K: Mover> {
    /// Whether values are minus a risk: at most zero, and alike in meaning at every depth.
    const IS_RISK: bool = false;

    /// Whether values are alike in meaning at every depth, so that lines may end at different ones.
    #[inline(always)]
    fn is_level(&self) -> bool {
        Self::IS_RISK
    }

    /// How far a slide's `value` lies behind the `best`, as a factor from 1 up.
    #[inline(always)]
    fn lag(&self, value: f64, best: f64) -> f64 {
        value / best.min(-1e-12)
    }

    /// The static value of each of `boards`, which come straight after a slide.
    fn values(&mut self, kernel: K, boards: &[K::Board], values: &mut [f64]);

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

    /// The bit of the cell on which the `path` spawner places.
    fn path_cell(&self, board: K::Board) -> Option<usize>;

    /// What the `clutter` spawner makes of a board that has this value. Only a risk takes clutter.
    #[inline(always)]
    fn with_clutter(&self, value: f64, _board: K::Board) -> f64 {
        value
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

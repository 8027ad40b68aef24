//! The evaluators of boards that are not 4x4. `docs/sizes.md` explains each.

mod classic;
mod order;
pub mod patterns;
mod recent;

use super::{Blend, Evaluate};
use crate::game::{AnySize, Grid, Kernel};
use patterns::Patterns;
use recent::Recent;

/// They share one type, so that the search is compiled once for all of them.
#[derive(Clone)]
pub enum GridEvaluator {
    Order,
    Patterns(Patterns),
    Snake,
    Blend(Blend),
}

/// What they keep on one thread.
#[derive(Default)]
pub struct GridCache {
    lines: Recent<[f32; 2]>,
    sums: Recent<i32>,
}

impl<K: Kernel> Evaluate<AnySize<K>> for (&GridEvaluator, &mut GridCache) {
    #[inline(always)]
    fn is_level(&self) -> bool {
        matches!(self.0, GridEvaluator::Order | GridEvaluator::Patterns(_))
    }

    #[inline(always)]
    fn lag(&self, value: f64, best: f64) -> f64 {
        let unit = if matches!(self.0, GridEvaluator::Order) {
            order::LAG
        } else {
            patterns::LAG
        };
        1.0 + (best - value) / unit
    }

    #[inline(always)]
    fn values(&mut self, _: AnySize<K>, boards: &[Grid], values: &mut [f64]) {
        let pairs = boards.iter().zip(&mut *values);
        match self.0 {
            GridEvaluator::Order => order::values(boards, values, &mut self.1.lines),
            GridEvaluator::Patterns(patterns) => patterns.values(boards, values, &mut self.1.sums),
            GridEvaluator::Snake => {
                pairs.for_each(|(&board, value)| *value = classic::best_path(board).0)
            }
            GridEvaluator::Blend(blend) => {
                pairs.for_each(|(&board, value)| *value = classic::blend(blend, board))
            }
        }
    }

    #[inline(always)]
    fn gain(&self, value: f64) -> f64 {
        match self.0 {
            GridEvaluator::Patterns(_) => 1.0,
            GridEvaluator::Snake => value,
            _ => 0.0,
        }
    }

    #[inline(always)]
    fn lost(&self, slides: u32) -> f64 {
        match self.0 {
            GridEvaluator::Patterns(_) => 0.0,
            _ => -BEYOND_ALL * f64::from(slides),
        }
    }

    fn won(&self, slides: u32) -> f64 {
        match self.0 {
            GridEvaluator::Patterns(_) => patterns::WON + f64::from(slides),
            _ => BEYOND_ALL * f64::from(slides),
        }
    }

    fn path_cell(&self, board: Grid) -> Option<usize> {
        classic::first_empty_cell(board)
    }
}

/// More than any line of live boards is worth, whose tiles go up to 2^65.
const BEYOND_ALL: f64 = 1e30;

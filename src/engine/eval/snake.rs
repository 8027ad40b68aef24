//! The `snake` evaluator: tiles should descend along a path that winds from a corner.

use super::Evaluate;
use crate::game::{Board, Kernel};

/// The eight paths: corners in reading order, and from each the path along a row first.
const PATHS: [[usize; 16]; 8] = {
    let mut paths = [[0; 16]; 8];
    let mut index = 0;
    while index < 8 * 16 {
        let (path, place) = (index / 16, index % 16);
        let (line, along) = (place / 4, (place % 4) ^ (place / 4 % 2 * 3));
        let cell = if path % 2 == 0 {
            line * 4 + along
        } else {
            along * 4 + line
        };
        paths[path][place] = cell ^ [0, 3, 12, 15][path / 2];
        index += 1;
    }
    paths
};

pub static CLASSIC_SNAKE: Snake = Snake::new(&Snake::CLASSIC, false);

#[derive(Clone, Debug)]
pub struct Snake {
    /// For each cell, its weight on each path.
    weights: [[f64; 8]; 16],
    /// Try only the two paths from the corner that holds the largest corner tile.
    largest_corner_only: bool,
}

impl Snake {
    /// Each place on the path counts a quarter of the one before.
    pub const CLASSIC: [f64; 16] = {
        let mut weights = [1.0; 16];
        let mut place = 1;
        while place < 16 {
            weights[place] = weights[place - 1] * 0.25;
            place += 1;
        }
        weights
    };

    pub const fn new(by_place: &[f64; 16], largest_corner_only: bool) -> Self {
        let mut weights = [[0.0; 8]; 16];
        let mut index = 0;
        while index < 8 * 16 {
            weights[PATHS[index / 16][index % 16]][index / 16] = by_place[index % 16];
            index += 1;
        }
        Self {
            weights,
            largest_corner_only,
        }
    }

    #[inline(always)]
    fn scores<const N: usize>(&self, board: Board, first_path: usize) -> [f64; N] {
        let mut scores = [0.0; N];
        for (tile, weights) in board.tiles().into_iter().zip(&self.weights) {
            for (score, weight) in scores.iter_mut().zip(&weights[first_path..]) {
                *score += f64::from(tile as i32) * weight;
            }
        }
        scores
    }

    /// The best path, the first of equals, and its score.
    #[inline(always)]
    fn best_path(&self, board: Board) -> (usize, f64) {
        if self.largest_corner_only {
            let (corner, _) = first_largest([board.0[0], board.0[3], board.0[12], board.0[15]]);
            let (turn, score) = first_largest(self.scores::<2>(board, 2 * corner));
            (2 * corner + turn, score)
        } else {
            first_largest(self.scores::<8>(board, 0))
        }
    }

    /// The first empty cell of the best path.
    #[inline(always)]
    pub fn first_empty_cell(&self, board: Board) -> Option<usize> {
        PATHS[self.best_path(board).0]
            .into_iter()
            .find(|&cell| board.0[cell] == 0)
    }
}

#[inline(always)]
fn first_largest<T: PartialOrd + Copy, const N: usize>(items: [T; N]) -> (usize, T) {
    let mut best = (0, items[0]);
    for (index, item) in items.into_iter().enumerate() {
        if item > best.1 {
            best = (index, item);
        }
    }
    best
}

impl<K: Kernel> Evaluate<K> for &Snake {
    #[inline(always)]
    fn values(&mut self, _: K, boards: &[Board], values: &mut [f64]) {
        for (&board, value) in boards.iter().zip(values) {
            *value = self.best_path(board).1;
        }
    }

    #[inline(always)]
    fn path_cell(&self, board: Board) -> Option<usize> {
        self.first_empty_cell(board)
    }

    fn gain(&self, value: f64) -> f64 {
        value
    }
}

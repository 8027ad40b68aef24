//! The `blend` evaluator: a weighted sum of four features of the board.

use super::{Evaluate, snake::CLASSIC_SNAKE};
use crate::game::{Board, Kernel};

/// The weights of empty cells, monotonicity, smoothness and the largest tile's value.
#[derive(Clone, Debug)]
pub struct Blend(pub [f64; 4]);

impl Blend {
    pub const CLASSIC: [f64; 4] = [0.5, 0.3, 0.15, 0.05];

    #[inline(always)]
    fn value(&self, board: Board) -> f64 {
        // Whole shifted boards with a mask for the pairs that exist, so that the loop vectorises.
        let cells = u128::from_le_bytes(board.0);
        const HAS_RIGHT: [u8; 16] = [1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1, 0];
        const HAS_BELOW: [u8; 16] = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0];
        let (mut ordered, mut roughness) = ([0_u8; 16], [0_u8; 16]);
        for (next, exists) in [
            ((cells >> 8).to_le_bytes(), HAS_RIGHT),
            ((cells >> 32).to_le_bytes(), HAS_BELOW),
        ] {
            for cell in 0..16 {
                let (first, second) = (board.0[cell], next[cell]);
                ordered[cell] += exists[cell] & u8::from(first >= second);
                roughness[cell] += if first.min(second).min(exists[cell]) == 0 {
                    0
                } else {
                    first.abs_diff(second)
                };
            }
        }
        let total = |counts: [u8; 16]| f64::from(counts.into_iter().map(u16::from).sum::<u16>());
        let largest = (1_u32 << board.0.into_iter().fold(0, u8::max)) & !1;
        let [empty, monotonicity, smoothness, tile] = self.0;
        empty * total(board.0.map(|exponent| u8::from(exponent == 0)))
            + monotonicity * (total(ordered) / 24.0)
            - smoothness * total(roughness)
            + tile * f64::from(largest)
    }
}

impl<K: Kernel> Evaluate<K> for &Blend {
    #[inline(always)]
    fn values(&mut self, _: K, boards: &[Board], values: &mut [f64]) {
        for (&board, value) in boards.iter().zip(values) {
            *value = self.value(board);
        }
    }

    #[inline(always)]
    fn path_cell(&self, board: Board) -> Option<usize> {
        CLASSIC_SNAKE.first_empty_cell(board)
    }
}

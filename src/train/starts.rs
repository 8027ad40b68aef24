//! Where training games start. Whole games spend most of their moves where nothing can go wrong.

use rand::{Rng, seq::SliceRandom};

use super::Recipe;
use crate::{eval::network::SYMMETRIES, game::Board};

const SNAKE: [usize; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];
const BLOCKS: [[usize; 8]; 3] = [
    [0, 1, 2, 4, 5, 6, 7, 3],
    [0, 1, 2, 6, 5, 4, 8, 9],
    [0, 1, 4, 5, 2, 6, 7, 3],
];

/// A board with the placer to move, and the most moves to play from it.
pub fn draw(random: &mut impl Rng, recipe: &Recipe) -> (Board, u32) {
    let kind: f32 = random.random();
    let mut board = Board::EMPTY;
    if kind < recipe.late_starts {
        let mut exponent = random.random_range(8..=11);
        let count = (random.random_range(14..=15) - usize::from(exponent)).min(6);
        let order = if random.random::<f32>() < recipe.blocks {
            &BLOCKS[random.random_range(0..3)][..]
        } else {
            &SNAKE
        };
        for (left, &cell) in order[..count].iter().enumerate().rev() {
            board.0[cell] = exponent;
            exponent += 1;
            if exponent + (left as u8) < 17 && random.random_ratio(1, 6) {
                exponent += 1;
            }
        }
        (board, recipe.late_moves as u32)
    } else if kind < recipe.late_starts + recipe.wild_starts {
        let largest = random.random_range(6..=Board::MAX_EXPONENT);
        for cell in &mut board.0[..random.random_range(4..16)] {
            let top = random.random_range(2..=largest);
            *cell = random.random_range(1..=top);
        }
        board.0[0] = largest;
        board.0.shuffle(random);
        (board, 300)
    } else {
        board.0[random.random_range(0..16)] = 1;
        (board, u32::MAX)
    }
}

/// Whether the tiles from 1024 up descend along a snake from some corner.
pub fn in_order(board: Board) -> bool {
    let large = board.0.iter().filter(|&&exponent| exponent >= 10).count();
    SYMMETRIES.iter().any(|symmetry| {
        let mut before = u8::MAX;
        SNAKE[..large].iter().all(|&cell| {
            let exponent = board.0[usize::from(symmetry[cell])];
            (10..=std::mem::replace(&mut before, exponent)).contains(&exponent)
        })
    })
}

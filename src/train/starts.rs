//! Where training games start. Whole games spend most of their moves where nothing can go wrong.

use rand::{Rng, seq::SliceRandom};

use super::Recipe;
use crate::{eval::network::SYMMETRIES, game::Board};

const SNAKE: [usize; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];
/// The largest exponent of a late start is one of these.
const LARGEST: [u8; 20] = [
    11, 12, 12, 13, 13, 13, 13, 14, 14, 14, 14, 14, 14, 14, 15, 15, 15, 15, 15, 16,
];

/// A board with the placer to move, and the most moves to play from it.
pub fn draw(random: &mut impl Rng, recipe: &Recipe) -> (Board, u32) {
    let kind: f32 = random.random();
    let mut board = Board::EMPTY;
    if kind < recipe.late_starts {
        let largest = LARGEST[random.random_range(0..LARGEST.len())];
        let exponents = (9..=largest)
            .rev()
            .filter(|&exponent| exponent == largest || random.random::<f32>() < recipe.crowding);
        for (cell, exponent) in SNAKE.into_iter().zip(exponents).take(6) {
            board.0[cell] = exponent;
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

//! Where training games start. Whole games spend most of their moves where nothing can go wrong.

use rand::{Rng, seq::SliceRandom};

use super::Recipe;
use crate::game::Board;

/// Cells for the large tiles, from the largest down.
type Path = [usize; 7];
const SNAKE: Path = [0, 1, 2, 3, 7, 6, 5];
const BLOCKS: [Path; 4] = [
    [0, 1, 4, 5, 2, 6, 8],
    [0, 1, 2, 4, 5, 6, 8],
    [0, 1, 4, 2, 5, 6, 8],
    [0, 1, 5, 4, 2, 6, 8],
];
/// Cells for the tiles from 512 down, beside a block of six.
const CHAINS: [Path; 4] = [
    [3, 7, 11, 15, 14, 10, 9],
    [3, 7, 8, 9, 10, 11, 15],
    [8, 9, 10, 11, 15, 14, 13],
    [8, 12, 13, 9, 10, 14, 15],
];
/// The largest exponent of a late start is one of these.
const LARGEST: [u8; 24] = [
    9, 10, 11, 12, 13, 13, 13, 14, 14, 14, 14, 14, 14, 14, 14, 14, 15, 15, 15, 15, 15, 15, 15, 16,
];
/// The most moves of a game that does not start late.
const SHORT_GAME: u32 = 300;

/// How a game is played and learned from.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Usual,
    /// This share of the slides is random.
    Careless(f32),
    /// The tiles were strewn at random. The network errs widely here, and the best of its guesses
    /// is too hopeful, so the targets follow what really happened.
    Wild,
}

/// How a game starts.
pub struct Start {
    /// With the placer to move.
    pub board: Board,
    pub most_moves: u32,
    pub kind: Kind,
}

pub fn draw(random: &mut impl Rng, recipe: &Recipe) -> Start {
    let [careless, share]: [f32; 2] = random.random();
    let (board, most_moves, kind) = if careless < recipe.careless_starts {
        let tiles = (5..=random.random_range(6..=12))
            .rev()
            .take(random.random_range(0..7));
        let kind = Kind::Careless(random.random_range(0.1..1.0));
        (laid(SNAKE, tiles), SHORT_GAME, kind)
    } else if share < recipe.late_starts {
        let most_moves = recipe.late_moves as u32;
        (late(random, recipe), most_moves, Kind::Usual)
    } else if share < recipe.late_starts + recipe.wild_starts {
        let most_moves = random.random_range(10..SHORT_GAME / 2);
        (strewn(random), most_moves, Kind::Wild)
    } else {
        (Board::EMPTY, 3 * SHORT_GAME, Kind::Usual)
    };
    Start {
        board,
        most_moves,
        kind,
    }
}

fn late(random: &mut impl Rng, recipe: &Recipe) -> Board {
    if recipe.summits > 0.0 && random.random::<f32>() < recipe.summits {
        return summit(random);
    }
    let path = if random.random::<f32>() < recipe.snakes {
        SNAKE
    } else {
        BLOCKS[random.random_range(0..BLOCKS.len())]
    };
    let largest = LARGEST[random.random_range(0..LARGEST.len())];
    let tiles = (9..=largest)
        .rev()
        .filter(|&exponent| exponent == largest || random.random::<f32>() < recipe.crowding);
    laid(path, tiles)
}

/// The tiles from 32768 down to 1024. Few games get through from there, so on half of the boards
/// some of the smaller tiles are in place too.
fn summit(random: &mut impl Rng) -> Board {
    let mut board = laid(
        BLOCKS[random.random_range(0..BLOCKS.len())],
        (10..=15).rev(),
    );
    if random.random() {
        let chain = &CHAINS[random.random_range(0..CHAINS.len())][..random.random_range(1..7)];
        for (&cell, exponent) in chain.iter().zip((1..=9).rev()) {
            board.0[cell] = exponent;
        }
    }
    board
}

/// The chance at each move that a game is given up, because it has few large tiles and so little danger.
#[inline(always)]
pub fn boredom(board: Board) -> f32 {
    match board.0.iter().filter(|&&exponent| exponent >= 9).count() {
        0..=2 => 0.015,
        3 => 0.002,
        _ => 0.0,
    }
}

fn laid(path: Path, exponents: impl Iterator<Item = u8>) -> Board {
    let mut board = Board::EMPTY;
    path.into_iter()
        .zip(exponents)
        .for_each(|(cell, exponent)| board.0[cell] = exponent);
    board
}

/// Tiles at random: mostly small ones, or on half of the boards, all sizes alike.
fn strewn(random: &mut impl Rng) -> Board {
    let (mut board, is_even) = (Board::EMPTY, random.random());
    let largest = random.random_range(6..=if is_even { 12 } else { Board::MAX_EXPONENT });
    for cell in &mut board.0[..random.random_range(if is_even { 11 } else { 4 }..16)] {
        let top = if is_even {
            largest
        } else {
            random.random_range(2..=largest)
        };
        *cell = random.random_range(1..=top);
    }
    board.0[0] = largest;
    board.0.shuffle(random);
    board
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn a_summit_holds_each_tile_from_32768_down_once() {
        let recipe = Recipe {
            summits: 1.0,
            ..Recipe::default()
        };
        let (mut random, mut counts) = (Xoshiro256PlusPlus::seed_from_u64(1), BTreeSet::new());
        for _ in 0..500 {
            let board = late(&mut random, &recipe);
            let tiles = board.0.iter().filter(|&&exponent| exponent > 0).count();
            assert_eq!(board.tile_sum(), 65_536 - (65_536 >> tiles), "{board}");
            counts.insert(tiles);
        }
        assert!(counts.into_iter().eq(6..=12));
    }
}

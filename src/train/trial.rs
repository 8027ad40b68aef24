//! Measures a network at depth 1, for the learning curve.

use serde::{Deserialize, Serialize};

use super::pool::spread;
use crate::{
    eval::network::{Infer, Network, Scratch},
    game::{Board, Direction, Game, Path, with_kernel},
};

/// Training plays seeds from here up, far from any that a person would give the arena.
pub const FIRST_SEED: u64 = 1 << 62;

/// The last stretch before 32768, where most strong games are decided.
const LAST_STRETCH: Board = Board([14, 13, 12, 11, 1, 2, 3, 10, 0, 1, 0, 0, 0, 0, 0, 0]);
/// The last stretch is short, so it is played this many times as often as a whole game.
const STRETCHES_PER_GAME: u64 = 5;

/// A point of the learning curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    pub moves: u64,
    pub mean_score: f64,
    /// The share of games that reach 8192, 16384 and 32768.
    pub reached: [f64; 3],
    /// The share of games from the last stretch that reach 32768.
    pub last_stretch: f64,
}

pub fn run(path: Path, network: &Network, moves: u64, games: u64, threads: usize) -> Trial {
    let mut workers = Vec::from_iter((0..threads).map(|_| Scratch::default()));
    let mut finish = |count: u64, start: fn(u64) -> Game, goal| {
        spread(
            &mut workers,
            FIRST_SEED..FIRST_SEED + count,
            |scratch, seed| {
                with_kernel!(path, |kernel| play(
                    kernel,
                    network,
                    scratch,
                    start(seed),
                    goal
                ))
            },
        )
    };
    let whole = finish(games, Game::new, u8::MAX);
    let stretches = finish(
        games * STRETCHES_PER_GAME,
        |seed| Game::from_board(seed, LAST_STRETCH),
        15,
    );
    let share = |games: &[Game], tile| {
        games
            .iter()
            .filter(|game| game.board().largest_tile() >= tile)
            .count() as f64
            / games.len() as f64
    };
    Trial {
        moves,
        mean_score: whole.iter().map(Game::score).sum::<u64>() as f64 / games as f64,
        reached: [8192, 16384, 32768].map(|tile| share(&whole, tile)),
        last_stretch: share(&stretches, 32768),
    }
}

/// Plays until the game ends or a tile with the exponent `goal` appears.
fn play<K: Infer>(
    kernel: K,
    network: &Network,
    scratch: &mut Scratch,
    mut game: Game,
    goal: u8,
) -> Game {
    while !game.board().0.contains(&goal) {
        let afters = kernel.run(
            #[inline(always)]
            || kernel.slides(game.board()),
        );
        let mut risks = [0.0; 4];
        network.risks(kernel, scratch, &afters, &mut risks);
        let legal = (0..4).filter(|&slide| afters[slide] != game.board());
        let best = legal.min_by(|&a, &b| risks[a].total_cmp(&risks[b]));
        if best.is_none_or(|slide| game.slide(Direction::ALL[slide]).is_err()) {
            break;
        }
    }
    game
}

//! Measures a network at depth 1, for the learning curve.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{learner::Learner, rows::VISIT};
use crate::analysis::{judge, stats::Measure, stats::Outcome, stats::Results};
use crate::game::{Board, CpuPath, Game};

/// Training plays seeds from here up, far from any that a person would give the arena.
pub const FIRST_SEED: u64 = 1 << 62;

/// The last stretch before 32768, where most strong games are decided.
const LAST_STRETCH: Board = Board([14, 13, 10, 3, 12, 11, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0]);
/// The last stretch is short, so it is played this many times as often as a whole game.
const STRETCHES_PER_GAME: u64 = 5;

/// A point of the learning curve. Its results are adjusted for luck, with the network as the judge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trial {
    pub moves: u64,
    pub mean_score: f64,
    /// The share of games that reach 8192, 16384 and 32768.
    pub reached: [f64; 3],
    /// The share of games from the last stretch that reach 32768.
    pub last_stretch: f64,
    /// The share of the hidden units that are active on one board in a hundred or more.
    pub live_units: f64,
    /// The share of the rows that the last few million moves selected.
    pub live_rows: f64,
}

pub fn run(path: CpuPath, learner: &Learner, moves: u64, games: u64) -> Trial {
    let network = &learner.network;
    let play = |count: u64, start: Option<Board>, goal| -> Vec<Outcome> {
        let seeds = (FIRST_SEED..FIRST_SEED + count).into_par_iter();
        seeds
            .map(|seed| {
                Outcome::from(&judge::played(
                    path,
                    network,
                    Game::under(seed, start, network.rules),
                    goal,
                ))
            })
            .collect()
    };
    let whole = play(games, None, u32::MAX);
    let stretches = play(games * STRETCHES_PER_GAME, Some(LAST_STRETCH), 32768);
    let mean = |games: &[Outcome], measure| Results::sharpest(games, measure).sample().mean().value;
    let share = |games: &[Outcome], tile| mean(games, Measure::Tile(tile)).clamp(0.0, 1.0);
    let above = |values: &[f32], least| {
        values.iter().filter(|&&value| value >= least).count() as f64 / values.len() as f64
    };
    Trial {
        moves,
        mean_score: mean(&whole, Measure::Score),
        reached: [8192, 16384, 32768].map(|tile| share(&whole, tile)),
        last_stretch: share(&stretches, 32768),
        live_units: above(&learner.adam.activity, 0.01),
        live_rows: above(&learner.rows.visits[..network.kept.rows()], VISIT / 2.0),
    }
}

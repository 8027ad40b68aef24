//! The error rates of results adjusted for luck, on games drawn from a long run.
//!
//! `SIMULATION_GAMES` may name a results file of one engine to draw from. `docs/luck.md` has the figures.

use std::{path::Path, sync::LazyLock};

use rayon::prelude::*;

use super::*;
use crate::{
    eval::network::Network,
    game::{self, Board, Game},
    judge,
    record::{Entry, Reader},
};

const TILE: u32 = 32768;

static GAMES: LazyLock<Vec<Outcome>> =
    LazyLock::new(|| match std::env::var_os("SIMULATION_GAMES") {
        Some(file) => Vec::from_iter(Reader::open(Path::new(&file)).unwrap().filter_map(|entry| {
            match entry.unwrap() {
                Entry::Game(game) => Some(Outcome::from(&*game)),
                _ => None,
            }
        })),
        None => (0..1200).into_par_iter().map(late_game).collect(),
    });

/// The last 120 moves before 32768, played and judged by the shipped network.
fn late_game(seed: u64) -> Outcome {
    let start = Board([14, 13, 12, 11, 1, 8, 9, 10, 0, 1, 0, 0, 0, 0, 0, 0]);
    let record = judge::played(
        game::CpuPath::fastest(),
        &Network::embedded().unwrap(),
        Game::from_board(seed, start),
        TILE,
    );
    Outcome::from(&record)
}

fn drawn(count: usize, generator: &mut Generator) -> Vec<Outcome> {
    Vec::from_iter((0..count).map(|_| GAMES.choose(generator).unwrap().clone()))
}

const MEASURES: [Measure; 2] = [Measure::Score, Measure::Tile(TILE)];

#[test]
fn adjusting_narrows_a_mean_and_does_not_move_it() {
    for measure in MEASURES {
        let (raw, adjusted) = (
            Results::raw(&GAMES, measure),
            Results::adjusted(&GAMES, measure),
        );
        let factor = raw.sample().variance().unwrap() / adjusted.sample().variance().unwrap();
        expect(
            format!("variance falls by, {measure:?}"),
            &[factor],
            4.0..=f64::INFINITY,
        );
        // Short runs fit their own weights, and their mean must still be that of the raw results.
        let short = GAMES
            .chunks(30)
            .flat_map(|run| Results::sharpest(run, measure).values);
        let moved: Sample = short
            .zip(&raw.values)
            .map(|(short, raw)| short - raw)
            .collect();
        println!("raw {:?}, moved by {:?}", raw.sample().mean(), moved.mean());
        assert!(moved.mean().value.abs() < moved.margin(0.001).unwrap());
    }
}

#[test]
fn a_run_in_which_every_game_was_lucky_is_adjusted_too() {
    let reached = GAMES.iter().filter(|game| game.largest_tile >= TILE);
    let lucky = Vec::from_iter(reached.take(30).cloned());
    let results = Results::sharpest(&lucky, Measure::Tile(TILE));
    assert!(results.is_adjusted() && results.sample().mean().value < 0.97);
}

#[test]
fn adjusted_intervals_cover_at_least_93_percent() {
    for measure in MEASURES {
        let truth = Results::sharpest(&GAMES, measure).sample().mean().value;
        let estimate = |games: &[Outcome]| match measure {
            Measure::Score => Results::sharpest(games, measure).sample().mean(),
            Measure::Tile(tile) => tile_rate(games, tile)[1],
        };
        let covered = [30, 100].map(|count| {
            percent(400, |generator| {
                covers(estimate(&drawn(count, generator)), truth)
            })
        });
        expect(
            format!("adjusted mean, {measure:?}"),
            &covered,
            93.0..=100.0,
        );
        let target = (measure != Measure::Score).then_some(TILE);
        let undecided = [30, 100].map(|count| {
            percent(400, |generator| {
                let [first, second] =
                    [0, 1].map(|_| Compared::new(&drawn(count, generator), target));
                second.against(&first, 1)[1].verdict == Standing::Undecided
            })
        });
        expect(
            format!("adjusted gain, {measure:?}"),
            &undecided,
            93.0..=100.0,
        );
    }
}

#[test]
fn the_sequential_test_keeps_its_error_rates_on_adjusted_results() {
    const RUNS: usize = 60;
    for measure in MEASURES {
        let mut seeds = 0;
        // The two engines are the same, so the true gain is first LO and then HI.
        let errors =
            [("0,5", Verdict::GainShown), ("-5,0", Verdict::RuledOut)].map(|(bounds, wrong)| {
                percent(RUNS, |generator| {
                    let (verdict, length) = decide(bounds, measure, || {
                        [0, 1].map(|_| GAMES.choose(generator).unwrap().clone())
                    });
                    seeds += length as usize;
                    verdict == wrong
                })
            });
        let what = format!(
            "adjusted sprt, {measure:?}, {} seeds",
            seeds / (2 * RUNS * effort())
        );
        expect(what, &errors, 0.0..=allowed_error(RUNS));
    }
}

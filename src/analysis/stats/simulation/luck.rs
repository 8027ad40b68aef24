//! The error rates of results adjusted for luck, on games drawn from a long run.
//!
//! `SIMULATION_GAMES` may name a results file of one engine to draw from. `docs/luck.md` has the figures.

use std::{path::Path, sync::LazyLock};

use rayon::prelude::*;

use super::*;
use crate::analysis::{bots::Bot, judge, record::Entry, record::GameRecord, record::Reader};
use crate::engine::eval::network::Network;
use crate::game;
use crate::game::{Board, Direction, Game};

const TILE: u64 = 32768;
/// About 120 moves short of that.
const LATE: Board = Board([14, 13, 12, 11, 1, 8, 9, 10, 0, 1, 0, 0, 0, 0, 0, 0]);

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
    let record = judge::played(
        game::CpuPath::fastest(),
        &Network::usual().unwrap(),
        Game::under(seed, Some(LATE.into()), game::Rules::USUAL),
        TILE,
    );
    Outcome::from(&record)
}

fn one_of(games: &[Outcome], generator: &mut Generator) -> Outcome {
    let (game, identity) = (games.choose(generator).unwrap().clone(), generator.random());
    Outcome { identity, ..game }
}

fn drawn(games: &[Outcome], count: usize, generator: &mut Generator) -> Vec<Outcome> {
    Vec::from_iter((0..count).map(|_| one_of(games, generator)))
}

const MEASURES: [Measure; 2] = [Measure::Score, Measure::Tile(TILE)];

#[test]
fn adjusting_narrows_a_mean_and_does_not_move_it() {
    for measure in MEASURES {
        let raw = Results::raw(&GAMES, measure);
        let adjusted = Results::adjusted(&GAMES, measure);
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

/// Checks each adjusted interval, in the runs in which it differs from the raw one and so is shown.
/// Returns the share of all runs whose mean score was adjusted.
fn expect_coverage(name: &str, games: &[Outcome]) -> f64 {
    const RUNS: usize = 300;
    // The long run had luck of its own, by which its raw mean errs as much as a short run's adjusted one.
    let truth = |measure| Results::sharpest(games, measure).sample().mean().value;
    let tiles = (7..=16).map(|exponent| 1 << exponent);
    let tiles =
        Vec::from_iter(tiles.filter(|&tile| (0.001..0.999).contains(&truth(Measure::Tile(tile)))));
    let mut measures = Vec::from_iter(tiles.iter().map(|&tile| Measure::Tile(tile)));
    measures.push(Measure::Score);
    let mut adjusted = 0;
    for (measure, count) in measures
        .into_iter()
        .flat_map(|measure| [10, 20, 100].map(|count| (measure, count)))
    {
        let truth = truth(measure);
        let runs = (0..(RUNS * effort()) as u64).into_par_iter().map(|seed| {
            let generator = &mut Generator::seed_from_u64(seed);
            let [first, second] = [0, 1].map(|_| drawn(games, count, generator));
            let (target, [raw, sharp]) = match measure {
                Measure::Tile(tile) => (Some(tile), tile_rate(&first, tile)),
                Measure::Score => (
                    None,
                    Compared::new(&first, None, true)
                        .scores
                        .map(|own| own.sample().mean()),
                ),
            };
            let gains = Compared::new(&second, target, true)
                .against(&Compared::new(&first, target, true), 1);
            [
                (sharp != raw).then(|| covers(sharp, truth)),
                (gains[1].gain != gains[0].gain).then_some(gains[1].verdict == Standing::Undecided),
            ]
        });
        let runs: Vec<_> = runs.collect();
        for (kind, what) in ["mean", "gain"].into_iter().enumerate() {
            let shown = Vec::from_iter(runs.iter().filter_map(|run| run[kind]));
            adjusted += shown.len() * usize::from(kind == 0 && measure == Measure::Score);
            if let Some(runs) = Some(shown.len() as f64).filter(|&runs| runs > 0.0) {
                let covered = 100.0 * shown.iter().filter(|&&holds| holds).count() as f64 / runs;
                // Two standard errors of the simulation itself.
                let least = 93.0 - 2.0 * (93.0 * 7.0 / runs).sqrt();
                expect(
                    format!("{name}, {count} games, {measure:?}, {what}, shown {runs}"),
                    &[covered],
                    least..=100.0,
                );
            }
        }
    }
    adjusted as f64 / (3 * RUNS * effort()) as f64
}

fn outcomes(games: Vec<GameRecord>) -> Vec<Outcome> {
    games.iter().map(Outcome::from).collect()
}

#[test]
fn a_strong_players_intervals_are_adjusted_and_cover_at_least_93_percent() {
    assert_eq!(expect_coverage("strong", &GAMES), 1.0);
}

#[test]
fn players_that_the_judge_does_not_suit_are_never_adjusted() {
    for (bot, count) in [
        (Bot::Greedy, 200),
        (Bot::Expectimax(2), 100),
        (Bot::Engine("snake", 2), 30),
    ] {
        let games = outcomes(bot.games(count * effort() as u64));
        assert_eq!(expect_coverage(&format!("{bot:?}"), &games), 0.0);
    }
}

#[test]
fn middling_players_intervals_cover_at_least_93_percent_where_they_are_shown() {
    let count = 200 * effort() as u64;
    expect_coverage("careless", &outcomes(Bot::Careless(0.2).games(count)));
    for bot in [
        Bot::Careless(0.003),
        Bot::Careless(0.03),
        Bot::Careless(0.15),
        Bot::Engine("blend", 2),
        Bot::Engine("snake", 1),
        Bot::Engine("snake", 2),
    ] {
        let games = outcomes(bot.games_from(2 * count, LATE, TILE));
        expect_coverage(&format!("{bot:?} from a late start"), &games);
    }
}

/// The most empty cells after some slides, on the tiles that will really come.
fn foreseen(game: &Game, slides: u32) -> (usize, Option<Direction>) {
    let ahead = |slide| {
        let mut game = game.clone();
        game.slide(slide).ok()?;
        let room = game.board().empty_cells().count();
        Some((
            1 + if slides > 1 {
                foreseen(&game, slides - 1).0
            } else {
                room
            },
            Some(slide),
        ))
    };
    let lines = Direction::ALL.into_iter().filter_map(ahead);
    lines.max_by_key(|line| line.0).unwrap_or_default()
}

#[test]
fn a_bot_that_foresees_the_tiles_is_too_lucky_and_honest_ones_are_not() {
    let cheat = Bot::Random.games_with(3, |_, game| foreseen(game, 2).1.unwrap());
    assert!(is_too_lucky(&outcomes(cheat)));
    for games in [
        &*GAMES,
        &outcomes(Bot::Greedy.games(300)),
        &outcomes(Bot::Expectimax(2).games(40)),
    ] {
        assert!(
            [1, 5, games.len()]
                .iter()
                .all(|&run| !games.chunks(run).any(is_too_lucky))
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
                        [0, 1].map(|_| one_of(&GAMES, generator))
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

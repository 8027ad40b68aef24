//! Holds the statistics to their stated error rates, by drawing from the results of real games.
//!
//! Each test prints what it measured: see `docs/report.md`.

mod luck;

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::*;

/// One player's games, taken as the whole truth about that player.
struct Model {
    name: &'static str,
    games: Vec<Outcome>,
}

fn players() -> Vec<Model> {
    let player = |line: &'static str| {
        let (name, games) = line.split_once(": ").unwrap();
        let games = games.split(' ').map(|game| {
            let (score, tile) = game.split_once('/').unwrap();
            Outcome {
                score: score.parse().unwrap(),
                largest_tile: tile.parse().unwrap(),
                ..Outcome::default()
            }
        });
        Model {
            name,
            games: games.collect(),
        }
    };
    let lines = include_str!("../../../../tests/cases/scores.txt").lines();
    lines
        .filter(|line| !line.starts_with('#'))
        .map(player)
        .collect()
}

impl Model {
    /// One game, with its score raised by `gain` percent.
    fn game(&self, gain: f64, generator: &mut Generator) -> Outcome {
        let game = self.games.choose(generator).unwrap().clone();
        let score = (game.score as f64 * (1.0 + gain / 100.0)).round() as u64;
        Outcome {
            score,
            identity: generator.random(),
            ..game
        }
    }

    fn scores(&self, count: usize, gain: f64, generator: &mut Generator) -> Vec<f64> {
        (0..count)
            .map(|_| self.game(gain, generator).score as f64)
            .collect()
    }

    fn truth(&self) -> Vec<f64> {
        self.games.iter().map(|game| game.score as f64).collect()
    }

    fn rate(&self, tile: u64) -> f64 {
        let hits = self.games.iter().filter(|game| game.largest_tile >= tile);
        hits.count() as f64 / self.games.len() as f64
    }
}

/// How many times the usual number of trials to run.
fn effort() -> usize {
    std::env::var("SIMULATION_EFFORT").map_or(1, |effort| effort.parse().unwrap())
}

/// 5%, and three standard errors of a rate measured in `runs` trials.
fn allowed_error(runs: usize) -> f64 {
    5.0 + 3.0 * (5.0 * 95.0 / (runs * effort()) as f64).sqrt()
}

/// The percentage of `runs` seeded trials that are true.
fn percent(runs: usize, mut trial: impl FnMut(&mut Generator) -> bool) -> f64 {
    let runs = runs * effort();
    let mut generator = Generator::seed_from_u64(2048);
    100.0 * (0..runs).filter(|_| trial(&mut generator)).count() as f64 / runs as f64
}

/// An estimate with no interval rules nothing out.
fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.interval()).is_none_or(|(low, high)| (low..=high).contains(&truth))
}

fn compare(baseline: &[f64], scores: &[f64], comparisons: usize) -> Comparison {
    let [baseline, scores] = [baseline, scores].map(|values| Results {
        values: values.into(),
        unseen: 0.0,
        identities: (0..values.len() as u64).collect(),
    });
    Comparison::new(&baseline, &scores, comparisons)
}

fn sorted(mut scores: Vec<f64>) -> Vec<f64> {
    scores.sort_by(f64::total_cmp);
    scores
}

/// Prints a line of figures, and fails unless all are in the range.
#[track_caller]
fn expect(what: String, figures: &[f64], allowed: std::ops::RangeInclusive<f64>) {
    println!("{what}: {figures:.1?}");
    let holds = figures.iter().all(|figure| allowed.contains(figure));
    assert!(holds, "{what}: {figures:?} is outside {allowed:?}");
}

const GAME_COUNTS: [usize; 5] = [3, 5, 10, 30, 100];

#[test]
fn mean_intervals_cover_93_to_97_percent() {
    for player in players() {
        let truth = Sample::from_iter(player.truth()).mean().value;
        let covered = GAME_COUNTS.map(|count| {
            percent(20_000, |generator| {
                covers(
                    Sample::from_iter(player.scores(count, 0.0, generator)).mean(),
                    truth,
                )
            })
        });
        let (few, enough) = covered.split_at(2);
        expect(format!("mean of few, {}", player.name), few, 93.0..=98.5);
        expect(format!("mean, {}", player.name), enough, 93.0..=97.0);
    }
}

#[test]
fn median_intervals_cover_at_least_93_percent() {
    for player in players() {
        let truth = median(&sorted(player.truth()), 0).value;
        let covered = [6, 10, 30, 100].map(|count| {
            percent(4000, |generator| {
                let estimate = median(&sorted(player.scores(count, 0.0, generator)), 0);
                estimate.interval().is_some() && covers(estimate, truth)
            })
        });
        expect(format!("median, {}", player.name), &covered, 93.0..=99.0);
    }
}

#[test]
fn rate_intervals_cover_at_least_93_percent_for_every_tile() {
    let intervals = GAME_COUNTS.map(|games| {
        let games = games as u64;
        Vec::from_iter((0..=games).map(|hits| rate(hits, games, 0)))
    });
    for player in players() {
        let least = intervals.each_ref().map(|by_hits| {
            let tiles = (1..=17).map(|exponent| 1 << exponent);
            let truths = tiles.map(|tile| (tile, player.rate(tile)));
            let covered =
                truths
                    .filter(|&(_, rate)| 0.0 < rate && rate < 1.0)
                    .map(|(tile, truth)| {
                        percent(2000, |generator| {
                            let games = (1..by_hits.len()).map(|_| player.game(0.0, generator));
                            let hits = games.filter(|game| game.largest_tile >= tile).count();
                            covers(by_hits[hits], truth)
                        })
                    });
            covered.fold(100.0, f64::min)
        });
        expect(format!("rates, {}", player.name), &least, 93.0..=100.0);
    }
}

#[test]
fn gain_intervals_cover_at_least_93_percent() {
    for player in players() {
        let covered = [5, 10, 30, 100].map(|count| {
            percent(4000, |generator| {
                let [first, second] = [0.0, 30.0].map(|gain| player.scores(count, gain, generator));
                covers(compare(&first, &second, 1).gain_percent.unwrap(), 30.0)
            })
        });
        expect(format!("gain, {}", player.name), &covered, 93.0..=98.0);
    }
}

#[test]
fn forty_equal_engines_rarely_get_any_verdict() {
    for player in players() {
        let wrong = [10, 50].map(|count| {
            percent(300, |generator| {
                let baseline = player.scores(count, 0.0, generator);
                (0..39).any(|_| {
                    let scores = player.scores(count, 0.0, generator);
                    compare(&baseline, &scores, 39).verdict != Standing::Undecided
                })
            })
        });
        expect(
            format!("any verdict, {}", player.name),
            &wrong,
            0.0..=allowed_error(300),
        );
    }
}

#[test]
fn the_detectable_gain_is_shown_about_four_times_in_five() {
    for player in players() {
        let gain = Sample::from_iter(player.truth())
            .detectable_percent(200)
            .unwrap();
        let shown = percent(2000, |generator| {
            let [first, second] = [0.0, gain].map(|gain| player.scores(200, gain, generator));
            compare(&first, &second, 1).verdict == Standing::Better
        });
        expect(format!("power, {}", player.name), &[shown], 76.0..=84.0);
    }
}

/// Runs a test to its verdict, and counts the seeds.
fn decide(
    bounds: &str,
    measure: Measure,
    mut pair: impl FnMut() -> [Outcome; 2],
) -> (Verdict, u32) {
    let mut test = Sprt::new(bounds.parse().unwrap(), measure).unwrap();
    for seeds in 1.. {
        let [first, second] = pair();
        test.push(first, second);
        if test.verdict() != Verdict::Undecided {
            return (test.verdict(), seeds);
        }
    }
    unreachable!()
}

/// Checks both error rates. `pair` plays a seed, with the second engine ahead by a true gain.
fn expect_error_rates(
    what: &str,
    [low, high]: [f64; 2],
    measure: Measure,
    pair: impl Fn(f64, &mut Generator) -> [Outcome; 2],
) {
    const RUNS: usize = 400;
    let bounds = format!("{low},{high}");
    let mut seeds = 0;
    let errors = [(low, Verdict::GainShown), (high, Verdict::RuledOut)].map(|(gain, wrong)| {
        percent(RUNS, |generator| {
            let (verdict, length) = decide(&bounds, measure, || pair(gain, generator));
            seeds += length;
            verdict == wrong
        })
    });
    let seeds = seeds as usize / (2 * RUNS * effort());
    expect(
        format!("sprt {bounds}, {what}, {seeds} seeds"),
        &errors,
        0.0..=allowed_error(RUNS),
    );
}

#[test]
fn the_sequential_test_of_scores_keeps_its_error_rates() {
    for player in players() {
        for bounds in [[0.0, 20.0], [-25.0, 25.0]] {
            expect_error_rates(player.name, bounds, Measure::Score, |gain, generator| {
                [0.0, gain].map(|gain| player.game(gain, generator))
            });
        }
    }
}

#[test]
fn the_sequential_test_keeps_its_error_rates_when_most_games_are_tied() {
    // As under a depth limit, with a change that alters one game in ten.
    for player in &players()[2..4] {
        expect_error_rates(
            &format!("ties, {}", player.name),
            [0.0, 5.0],
            Measure::Score,
            |gain, generator| {
                let first = player.game(0.0, generator);
                let altered = generator.random_bool(0.1);
                [
                    first.clone(),
                    if altered {
                        player.game(10.0 * gain, generator)
                    } else {
                        first
                    },
                ]
            },
        );
    }
}

#[test]
fn the_sequential_test_of_a_rate_keeps_its_error_rates_near_0_and_1_too() {
    for (rate, high) in [
        (0.0, 5.0),
        (1.0, 5.0),
        (40.0, 15.0),
        (94.0, 5.0),
        (95.0, 5.0),
    ] {
        expect_error_rates(
            &format!("rate {rate}%"),
            [0.0, high],
            Measure::Tile(2048),
            |gain, generator| {
                [rate, rate + gain].map(|rate| Outcome {
                    score: 0,
                    largest_tile: 1024 << u32::from(generator.random_bool(rate / 100.0)),
                    identity: generator.random(),
                    ..Outcome::default()
                })
            },
        );
    }
}

#[test]
fn the_sequential_test_ends_soon_when_one_engine_is_far_ahead() {
    let mut generator = Generator::seed_from_u64(1);
    for player in players() {
        for (gains, right) in [
            ([0.0, 200.0], Verdict::GainShown),
            ([200.0, 0.0], Verdict::RuledOut),
        ] {
            let pair = || gains.map(|gain| player.game(gain, &mut generator));
            let (verdict, seeds) = decide("0,1", Measure::Score, pair);
            assert!(verdict == right && seeds < 100, "{verdict:?} after {seeds}");
        }
    }
}

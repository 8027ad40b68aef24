//! What the games so far add up to: running scores, faults and the sequential test.

use std::{
    collections::{HashMap, HashSet},
    iter::Peekable,
    time::Duration,
};

use crate::analysis::record::GameRecord;
use crate::analysis::stats::{Outcome, Sample, Sprt, Verdict, text};
use crate::host::arena::Schedule;

/// To know the spread of an engine's results.
const ENOUGH_GAMES: usize = 300;

/// The games of one pairing.
#[derive(Default)]
pub struct Standing {
    pub label: String,
    pub scores: Sample,
    identities: HashSet<u64>,
    pub faults: u64,
    /// The time that its engines have taken.
    time: Duration,
}

pub struct Tally {
    pub rows: Vec<Standing>,
    /// The number of games that each row is to have.
    pub seeds: u64,
    /// The first row's first games, which tell how noisy results are.
    first_games: Vec<Outcome>,
    target: Option<u64>,
    test: Option<OrderedTest>,
}

/// Short games finish first, so the test gets each seed only after all earlier ones.
struct OrderedTest {
    sprt: Sprt,
    seeds: Peekable<Box<dyn Iterator<Item = u64>>>,
    waiting: HashMap<u64, [Option<Outcome>; 2]>,
}

impl Tally {
    /// A test needs a schedule of exactly two pairings.
    pub fn new(schedule: &Schedule, target: Option<u64>, sprt: Option<Sprt>) -> Self {
        let rows = schedule.pairings.iter().map(|pairing| {
            let slider = &schedule.names[pairing.slider];
            let against = |placer: usize| format!("{slider} against {}", schedule.names[placer]);
            Standing {
                label: pairing.placer.map_or_else(|| slider.clone(), against),
                ..Standing::default()
            }
        });
        let seeds: Box<dyn Iterator<Item = u64>> = Box::new(schedule.seeds());
        Self {
            rows: rows.collect(),
            seeds: schedule.seed_count(),
            first_games: Vec::new(),
            target,
            test: sprt.map(|sprt| OrderedTest {
                sprt,
                seeds: seeds.peekable(),
                waiting: HashMap::new(),
            }),
        }
    }

    pub fn add(&mut self, pairing: usize, game: &GameRecord) {
        let row = &mut self.rows[pairing];
        row.scores.push(game.counted_score() as f64);
        row.identities.insert(game.identity());
        let copies = row.scores.count() - row.identities.len() as u64;
        row.scores = row.scores.with_copies(copies);
        row.time += game.usage.times.total();
        let mut has_fault = game.end.is_forfeit();
        if let Some(placer) = &game.placer {
            row.time += placer.usage.times.total();
            has_fault |= placer.fault.is_some();
        }
        row.faults += u64::from(has_fault);
        if pairing == 0 && self.first_games.len() < ENOUGH_GAMES {
            self.first_games.push(game.into());
        }
        if let Some(test) = &mut self.test {
            test.waiting.entry(game.seed).or_default()[pairing] = Some(game.into());
            while let Some(&seed) = test.seeds.peek()
                && test
                    .waiting
                    .get(&seed)
                    .is_some_and(|pair| pair.iter().all(Option::is_some))
                && let Some([Some(first), Some(second)]) = test.waiting.remove(&seed)
            {
                test.sprt.push(first, second);
                test.seeds.next();
            }
        }
    }

    pub fn sprt(&self) -> Option<&Sprt> {
        self.test.as_ref().map(|test| &test.sprt)
    }

    pub fn is_decided(&self) -> bool {
        self.sprt()
            .is_some_and(|sprt| sprt.verdict() != Verdict::Undecided)
    }

    pub fn played(&self) -> u64 {
        self.rows.iter().map(|row| row.scores.count()).sum()
    }

    pub fn planned(&self) -> u64 {
        self.seeds * self.rows.len() as u64
    }

    /// The engines' seconds so far and still to come. A row without games counts as average.
    pub fn seconds(&self) -> (f64, f64) {
        let spent: f64 = self.rows.iter().map(|row| row.time.as_secs_f64()).sum();
        let left = self.rows.iter().map(|row| {
            let each = match row.scores.count() {
                0 => spent / self.played().max(1) as f64,
                games => row.time.as_secs_f64() / games as f64,
            };
            each * (self.seeds - row.scores.count()) as f64
        });
        (spent, left.sum())
    }

    /// Says what difference from the first row the whole run can detect.
    pub fn detectable(&self) -> Option<String> {
        text::detectable(
            &self.first_games,
            self.target,
            self.seeds,
            &self.rows[0].label,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::stats::Measure;
    use crate::game::Game;
    use crate::host::arena::{Seeds, Shard};

    #[test]
    fn the_test_waits_for_the_earliest_seed() {
        let schedule = Schedule::new(
            vec!["a".into(), "b".into()],
            false,
            Seeds::Range(1..=200),
            Shard::WHOLE,
        );
        let sprt = Sprt::new("0,5".parse().unwrap(), Measure::Score).unwrap();
        let mut tally = Tally::new(&schedule, None, Some(sprt));
        for seed in (1..=200).rev() {
            assert!(!tally.is_decided(), "decided before seed {seed} was in");
            for (pairing, score) in [1000 + seed, 3000 + seed].into_iter().enumerate() {
                let mut game = GameRecord::new("", seed, Game::new(seed).board());
                game.score = score;
                tally.add(pairing, &game);
            }
        }
        assert_eq!(tally.sprt().unwrap().verdict(), Verdict::GainShown);
    }
}

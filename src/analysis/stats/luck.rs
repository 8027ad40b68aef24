//! Takes the luck out of results. `docs/luck.md` explains the method.
//!
//! A game's weights are fitted on other games only, so they cannot move its expected result.

use std::{collections::HashSet, hash::Hash};

use super::{Estimate, Sample, rate};
use crate::analysis::record::{Fortune, GameRecord, Judgement, Luck};

/// The games are dealt into this many groups, and each is adjusted by weights from the rest.
const FOLDS: usize = 10;
/// In slides. A player that is soon lost makes so few that it may agree with the judge by chance.
const LEAST_AGREEMENT: f64 = 3.0;
/// The fitted scale starts at 1, with the weight of this many games.
const PRIOR_GAMES: f64 = 20.0;
/// Chance gives this much evidence of foresight, as a natural logarithm, in about one run in a million.
const FORESIGHT: f32 = 14.0;

/// The outlier that an interval allows for, as a share of what a loss forgoes.
const UNSEEN_LOSS: f64 = 0.7;
/// In a score, it is at least this share of the mean, since a rare early loss forgoes the most.
const UNSEEN_SCORE: f64 = 0.4;

/// What a result is measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Score,
    /// 1 for a game that reaches this tile, and else 0.
    Tile(u64),
}

/// How one game came out.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub score: u64,
    pub largest_tile: u64,
    pub luck: Option<Luck>,
    /// Above zero if the slides were much like the judge's.
    pub agreement: f64,
    /// The same for copies of one game.
    pub identity: u64,
}

impl From<&GameRecord> for Outcome {
    fn from(game: &GameRecord) -> Self {
        let judged = game.judged.as_ref();
        Self {
            score: game.counted_score(),
            largest_tile: game.largest_tile,
            luck: judged.and_then(|judged| judged.luck.clone()),
            agreement: judged.map_or(0.0, Judgement::agreement),
            identity: game.identity(),
        }
    }
}

/// How many of these identities have come before.
pub fn copies(identities: impl Iterator<Item = impl Hash + Eq>) -> u64 {
    let mut seen = HashSet::new();
    identities.map(|one| u64::from(!seen.insert(one))).sum()
}

/// Whether the placements were kinder than chance can explain, by Freedman's inequality.
pub fn is_too_lucky(games: &[Outcome]) -> bool {
    let (mut all, mut seen) = (Fortune::default(), HashSet::new());
    let distinct = games.iter().filter(|game| seen.insert(game.identity));
    let lucks = distinct.filter_map(|game| game.luck.as_ref());
    lucks.for_each(|luck| all += luck.fortune);
    all.sum > 0.0 && all.sum * all.sum > 2.0 * FORESIGHT * (all.variance + all.sum / 3.0)
}

/// One engine's results in one measure, game by game.
#[derive(Clone, Debug)]
pub struct Results {
    pub values: Vec<f64>,
    /// How far a kind of game that the run has not met might lie from the rest. The judge misses
    /// some losses, so adjusted results have rare outliers that their spread does not show.
    pub unseen: f64,
    pub identities: Vec<u64>,
}

impl Results {
    pub fn raw(games: &[Outcome], measure: Measure) -> Self {
        Self {
            values: games.iter().map(|game| measure.of(game)).collect(),
            unseen: 0.0,
            identities: games.iter().map(|game| game.identity).collect(),
        }
    }

    /// Adjusted for luck if the judge suits the player, and else raw. That goes by the slides, which
    /// are many. Going by the results would pick out just the runs in which the adjustment errs.
    pub fn sharpest(games: &[Outcome], measure: Measure) -> Self {
        let judged = games.iter().filter(|game| game.luck.is_some());
        let agreement = Sample::from_iter(judged.map(|game| game.agreement));
        // A game that goes well also agrees more, so a lead that chance could give does not count.
        let count = agreement.count() as f64;
        let chance = 2.0 * (agreement.variance().unwrap_or(0.0) * (count - 1.0)).sqrt();
        if agreement.mean_value() * count > LEAST_AGREEMENT + chance && !is_too_lucky(games) {
            Self::adjusted(games, measure)
        } else {
            Self::raw(games, measure)
        }
    }

    pub fn adjusted(games: &[Outcome], measure: Measure) -> Self {
        let raw = Self::raw(games, measure);
        let mut values = raw.values.clone();
        let tile = games
            .iter()
            .find_map(|game| Some(game.luck.as_ref()?.step_tile()))
            .unwrap_or(1);
        let folds = Vec::from_iter(
            (0..FOLDS).map(|fold| Losses::of(games.iter().skip(fold).step_by(FOLDS))),
        );
        // The sums of the squared luck, weighted and plain.
        let (mut weighted, mut plain) = (0.0, f64::MIN_POSITIVE);
        for fold in 0..FOLDS.min(games.len()) {
            let others = folds.iter().enumerate().filter(|&(other, _)| other != fold);
            let weights = Losses::sum(others.map(|(_, losses)| losses))
                .weights(|step| measure.at_sum(step as u64 * u64::from(tile)));
            let lucks = Vec::from_iter(games.iter().map(|game| {
                let steps = game.luck.iter().flat_map(Luck::steps);
                steps.map(|(step, luck)| weights[step] * luck).sum::<f64>()
                    + measure.exact_luck(game)
            }));
            let fitted = (0..games.len()).filter(|game| game % FOLDS != fold);
            let scale = scale(fitted.map(|game| (lucks[game], raw.values[game])));
            for game in (fold..games.len()).step_by(FOLDS) {
                values[game] -= scale * lucks[game];
                for (step, luck) in games[game].luck.iter().flat_map(Luck::steps) {
                    weighted += (weights[step] * luck).powi(2);
                    plain += luck.powi(2);
                }
            }
        }
        let usual_loss = (weighted / plain).sqrt();
        let unseen = match measure {
            Measure::Score => {
                (UNSEEN_LOSS * usual_loss).max(UNSEEN_SCORE * raw.sample().mean().value)
            }
            Measure::Tile(_) => UNSEEN_LOSS,
        };
        // Where outliers do occur, a run that has met too few of them is the one that errs.
        let mean = Sample::from_iter(values.iter().copied()).mean_value();
        let distances = values.iter().map(|value| (value - mean).abs());
        Self {
            unseen: distances.fold(unseen, f64::max),
            values,
            ..raw
        }
    }

    pub fn is_adjusted(&self) -> bool {
        self.unseen > 0.0
    }

    pub fn sample(&self) -> Sample {
        Sample::from_iter(self.values.iter().copied())
            .allowing_for(self.unseen)
            .with_copies(copies(self.identities.iter()))
    }
}

/// The share of games that reached a tile: raw, and at its sharpest.
pub fn tile_rate(games: &[Outcome], tile: u64) -> [Estimate; 2] {
    let hits = games
        .iter()
        .filter(|game| game.largest_tile >= tile)
        .count();
    let copies = copies(games.iter().map(|game| game.identity));
    let raw = rate(hits as u64, games.len() as u64, copies);
    let sharpest = (1..games.len())
        .contains(&hits)
        .then(|| Results::sharpest(games, Measure::Tile(tile)));
    let adjusted = sharpest
        .filter(Results::is_adjusted)
        .map(|results| results.sample().mean().within(0.0, 1.0));
    [raw, adjusted.unwrap_or(raw)]
}

impl Measure {
    pub fn of(self, game: &Outcome) -> f64 {
        match self {
            Self::Score => game.score as f64,
            Self::Tile(tile) => f64::from(game.largest_tile >= tile),
        }
    }

    /// A game's luck in this measure's own unit, if a table has judged it.
    fn exact_luck(self, game: &Outcome) -> f64 {
        let place = match self {
            Self::Score => 0,
            Self::Tile(tile) => tile.ilog2() as usize,
        };
        game.luck
            .as_ref()
            .and_then(|luck| luck.exact.get(place))
            .map_or(0.0, |&luck| luck.into())
    }

    /// About the result of a game that ends with large tiles of this sum, up to a constant.
    fn at_sum(self, sum: u64) -> f64 {
        match self {
            Self::Score => (1..40)
                .filter(|exponent| sum >> exponent & 1 == 1)
                .map(|exponent| ((exponent - 1_u64) << exponent) as f64)
                .sum(),
            Self::Tile(tile) => f64::from(sum >= tile),
        }
    }
}

/// The slope of results against their weighted luck. It is near 1 if the judge suits the player.
fn scale(games: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
    let lucks: Sample = games.clone().map(|game| game.0).collect();
    let (count, centre) = (lucks.count() as f64, lucks.mean_value());
    let covariance = games
        .map(|(luck, result)| (luck - centre) * result)
        .sum::<f64>()
        / (count - 1.0);
    let slope = lucks
        .variance()
        .filter(|&variance| variance > 0.0)
        .map_or(1.0, |variance| covariance / variance);
    (count * slope.clamp(0.0, 2.0) + PRIOR_GAMES) / (count + PRIOR_GAMES)
}

/// For each step, the games that reached it, and those that would have ended there without luck.
struct Losses(Vec<[f64; 2]>);

impl Losses {
    fn of<'a>(games: impl Iterator<Item = &'a Outcome>) -> Self {
        let mut steps = vec![[0.0; 2]; Luck::STEPS];
        for luck in games.filter_map(|game| game.luck.as_ref()) {
            let mut last = None;
            for (step, luck) in luck.steps() {
                steps[step] = [steps[step][0] + 1.0, steps[step][1] + luck];
                last = Some(step);
            }
            last.into_iter().for_each(|step| steps[step][1] += 1.0);
        }
        Self(steps)
    }

    fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut steps = vec![[0.0; 2]; Luck::STEPS];
        for part in parts {
            for (sum, term) in steps.iter_mut().zip(&part.0) {
                *sum = [sum[0] + term[0], sum[1] + term[1]];
            }
        }
        Self(steps)
    }

    /// For each step, what a game that passes it gains over one that ends in it.
    fn weights(&self, at_step: impl Fn(usize) -> f64) -> Vec<f64> {
        let reached = self
            .0
            .iter()
            .rposition(|step| step[0] > 0.0)
            .map_or(0, |last| last + 1);
        let mut weights = vec![0.0; Luck::STEPS];
        let mut beyond = at_step(reached);
        for (step, &[games, lost]) in self.0[..reached].iter().enumerate().rev() {
            let ending = at_step(step);
            weights[step] = beyond - ending;
            // Good and bad luck can leave a safe step's losses a little below zero, which evens out.
            beyond -= (lost / games.max(1.0)).clamp(-0.05, 1.0) * weights[step];
        }
        weights
    }
}

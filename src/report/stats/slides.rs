//! How well an engine chooses its slides, by the judge. A game is the unit that intervals count.

use serde::Serialize;

use super::{ERROR_RATE, Estimate, Sample, Standing, intervals::student};
use crate::record::Choices;

/// The field names are those of `--json`. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SlideFigures {
    pub choices: u64,
    /// In whole games lost: 1 is a risk of 100%.
    pub risk_per_1000: Estimate,
    pub best_share: Estimate,
    pub blunder_rate: Estimate,
    /// 0 for the judge's own slides, and 1 for random ones.
    pub lapse: Estimate,
    #[serde(skip)]
    lapse_ratio: Ratio,
}

/// One sum over games divided by another.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    value: f64,
    /// Each game's part in the error. Games with nothing to count have none.
    errors: Sample,
}

impl Ratio {
    pub fn new(games: impl Iterator<Item = (f64, f64)> + Clone) -> Self {
        let games = games.filter(|game| game.1 > 0.0);
        let (count, above, below) = games.clone().fold((0.0, 0.0, 0.0), |sums, game| {
            (sums.0 + 1.0, sums.1 + game.0, sums.2 + game.1)
        });
        let value = if below > 0.0 { above / below } else { 0.0 };
        Self {
            value,
            errors: games
                .map(|game| (game.0 - value * game.1) * count / below)
                .collect(),
        }
    }

    /// Of a figure that is never negative, and at most `most`.
    pub fn estimate(&self, most: f64) -> Estimate {
        let interval = self.errors.mean().interval();
        Estimate::new(
            self.value,
            interval.map(|(low, high)| (self.value + low, self.value + high)),
        )
        .within(0.0, most)
    }
}

impl SlideFigures {
    /// `None` if no game had a choice.
    pub fn new(games: &[Choices]) -> Option<Self> {
        let mut all = Choices::default();
        games.iter().for_each(|&game| all += game);
        let per_choice = |count: fn(&Choices) -> f64| {
            Ratio::new(
                games
                    .iter()
                    .map(move |game| (count(game), game.choices as f64)),
            )
        };
        // A kind of slide that never occurred still may: this is the rule of three.
        let share = |count: fn(&Choices) -> f64| {
            let (mut share, room) = (per_choice(count).estimate(1.0), 3.0 / all.choices as f64);
            share.high = share.high.map(|high| high.max(room));
            share.low = share.low.map(|low| low.min(1.0 - room));
            share.within(0.0, 1.0)
        };
        let lapse_ratio = Ratio::new(games.iter().map(|game| (game.lapse, game.random_lapse)));
        (all.choices > 0).then(|| Self {
            choices: all.choices,
            risk_per_1000: per_choice(|game| 1000.0 * game.given_away).estimate(1000.0),
            best_share: share(|game| game.best as f64),
            blunder_rate: share(|game| game.blunders as f64),
            lapse: lapse_ratio.estimate(f64::INFINITY),
            lapse_ratio,
        })
    }

    /// Whether the lapse is less than the baseline's, as one of `comparisons` that share the error rate.
    pub fn against(&self, baseline: &Self, comparisons: usize) -> Standing {
        let [own, other] = [self, baseline].map(|figures| figures.lapse_ratio);
        let margin = || {
            // Welch's interval.
            let [a, b] = [own, other].map(|ratio| {
                Some((
                    ratio.errors.variance()? / ratio.errors.count() as f64,
                    ratio.errors.count() as f64 - 1.0,
                ))
            });
            let (a, b) = (a?, b?);
            let freedom = (a.0 + b.0).powi(2) / (a.0 * a.0 / a.1 + b.0 * b.0 / b.1);
            Some(
                student(
                    freedom as u64 + 1,
                    1.0 - ERROR_RATE / comparisons as f64 / 2.0,
                )? * (a.0 + b.0).sqrt(),
            )
        };
        let gain = other.value - own.value;
        Standing::of(margin().map(|margin| (gain - margin, gain + margin)))
    }
}

//! 95% intervals for one engine's mean score, median score and rates.

use serde::Serialize;
use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::ERROR_RATE;

/// A figure and its interval. With too few games for an interval, it has no ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub(super) fn new(value: f64, interval: Option<(f64, f64)>) -> Self {
        let (low, high) = interval.unzip();
        Self { value, low, high }
    }

    pub fn exact(value: f64) -> Self {
        Self::new(value, Some((value, value)))
    }

    pub fn interval(self) -> Option<(f64, f64)> {
        self.low.zip(self.high)
    }

    pub fn width(self) -> f64 {
        self.interval()
            .map_or(f64::INFINITY, |(low, high)| high - low)
    }

    /// Cut off at the least and the most that the figure can be.
    pub fn within(self, least: f64, most: f64) -> Self {
        let cut = |figure: f64| figure.clamp(least, most);
        Self {
            value: cut(self.value),
            low: self.low.map(cut),
            high: self.high.map(cut),
        }
    }
}

/// The running mean and spread of some scores.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sample {
    count: u64,
    mean: f64,
    /// The sum of the squared distances from the mean.
    squares: f64,
    /// The distance of an outlier that the spread allows for, although none was seen.
    unseen: f64,
}

impl Sample {
    pub fn push(&mut self, score: f64) {
        self.count += 1;
        let distance = score - self.mean;
        self.mean += distance / self.count as f64;
        self.squares += distance * (score - self.mean);
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn allowing_for(self, unseen: f64) -> Self {
        Self { unseen, ..self }
    }

    pub(super) fn mean_value(&self) -> f64 {
        self.mean
    }

    /// The mean, which is 0 for no scores, and its interval.
    pub fn mean(&self) -> Estimate {
        // Scores are skewed and lumpy, so with few games Student's interval misses twice as often
        // as it should. Asking it for less error puts that right, and fades as games are added.
        const CAUTION: f64 = 6.0;
        let count = self.count as f64;
        let margin = self.margin(ERROR_RATE * count / (count + CAUTION));
        Estimate::new(self.mean, margin.map(|m| (self.mean - m, self.mean + m)))
    }

    /// The gain, in percent of the mean, that `games` games each of two engines with scores
    /// like these would show four times in five. `None` until the spread is known.
    pub fn detectable_percent(&self, games: u64) -> Option<f64> {
        let unit = self.detectable_gain(games)? / (self.mean * 2_f64.sqrt());
        // The better engine's scores spread more, in step with its gain.
        let spread = 1.0 + unit * 2_f64.sqrt();
        (self.mean > 0.0).then(|| 100.0 * unit * spread.hypot(1.0))
    }

    /// The same in the scores' own unit, for two engines with equal spreads.
    pub fn detectable_gain(&self, games: u64) -> Option<f64> {
        const POWER: f64 = 0.8;
        let errors = student(games, 1.0 - ERROR_RATE / 2.0)? + student(games, POWER)?;
        Some(errors * (2.0 * self.variance()? / games as f64).sqrt())
    }

    pub(super) fn variance(&self) -> Option<f64> {
        (self.count > 1)
            .then(|| (self.squares + self.unseen * self.unseen) / (self.count - 1) as f64)
    }

    /// Half the width of Student's interval.
    pub(super) fn margin(&self, error_rate: f64) -> Option<f64> {
        let error = (self.variance()? / self.count as f64).sqrt();
        Some(error * student(self.count, 1.0 - error_rate / 2.0)?)
    }
}

impl FromIterator<f64> for Sample {
    fn from_iter<I: IntoIterator<Item = f64>>(scores: I) -> Self {
        let mut sample = Self::default();
        scores.into_iter().for_each(|score| sample.push(score));
        sample
    }
}

/// A quantile of Student's distribution for a sample of `count`.
pub(super) fn student(count: u64, share: f64) -> Option<f64> {
    let distribution = StudentsT::new(0.0, 1.0, count.checked_sub(1)? as f64).ok()?;
    Some(distribution.inverse_cdf(share))
}

/// The median of sorted scores, of which there is at least one, between two order statistics.
pub fn median(sorted: &[f64]) -> Estimate {
    let count = sorted.len();
    let below = Binomial::new(0.5, count as u64).expect("a half is a probability");
    let rank = (0..count / 2)
        .rev()
        .find(|&rank| below.cdf(rank as u64) <= ERROR_RATE / 2.0);
    Estimate::new(
        (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0,
        rank.map(|rank| (sorted[rank], sorted[count - 1 - rank])),
    )
}

/// The share of `games`, from 0 to 1, with the Clopper-Pearson interval.
pub fn rate(hits: u64, games: u64) -> Estimate {
    // With no hits there is no such distribution, and the interval starts at 0.
    let lowest = |hits: u64| {
        Beta::new(hits as f64, (games - hits + 1) as f64)
            .map_or(0.0, |beta| beta.inverse_cdf(ERROR_RATE / 2.0))
    };
    Estimate::new(
        hits as f64 / games as f64,
        Some((lowest(hits), 1.0 - lowest(games - hits))),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_million_games_get_the_intervals_of_the_normal_curve() {
        let count = 1_000_000;
        let near = |found: f64, expected: f64| (found / expected - 1.0).abs() < 0.002;
        assert!(near(student(count, 0.975).unwrap(), 1.96));
        assert!(near(0.5 - rate(count / 2, count).low.unwrap(), 0.000_98));
        assert!(near(rate(0, count).high.unwrap(), 3.689e-6));
        let scores = Vec::from_iter((0..count).map(|score| score as f64));
        assert!(near(500_000.0 - median(&scores).low.unwrap(), 980.0));
    }

    #[test]
    fn rates_of_never_and_always_end_at_0_and_1() {
        assert_eq!((rate(0, 7).low, rate(7, 7).high), (Some(0.0), Some(1.0)));
    }
}

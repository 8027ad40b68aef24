//! One engine against a baseline, seed by seed.

use serde::Serialize;

use super::{ERROR_RATE, Estimate, Measure, Outcome, Results, Sample, copies, intervals::student};

/// What the games show about an engine, beside the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Better,
    Worse,
    Undecided,
}

impl Standing {
    pub fn of(gain: Option<(f64, f64)>) -> Self {
        match gain {
            Some((low, _)) if low > 0.0 => Self::Better,
            Some((_, high)) if high < 0.0 => Self::Worse,
            _ => Self::Undecided,
        }
    }
}

/// An engine's gain over the baseline. The intervals of a report's comparisons hold together.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Comparison {
    /// In points of score.
    pub gain: Estimate,
    /// In percent of the baseline's mean score, unless that is 0.
    pub gain_percent: Option<Estimate>,
    /// In the share of games that reach the target, if they have one. The verdict is then on this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rate_gain: Option<Estimate>,
    pub verdict: Standing,
}

impl Comparison {
    /// Compares scores on the same seeds, as one of `comparisons` that share the error rate.
    pub fn new(baseline: &Results, scores: &Results, comparisons: usize) -> Self {
        let error_rate = ERROR_RATE / comparisons as f64;
        let gains = gains(baseline, scores);
        let mean = gains.mean().value;
        let interval = gains.margin(error_rate).map(|m| (mean - m, mean + m));
        let copies = gains.count() - gains.distinct();
        let [baseline, scores] = [baseline, scores].map(|own| own.sample().with_copies(copies));
        let unit = baseline.mean().value;
        Self {
            gain: Estimate::new(mean, interval),
            gain_percent: (unit > 0.0).then(|| {
                let interval = fieller(&gains, &baseline, &scores, error_rate);
                Estimate::new(100.0 * mean / unit, interval)
            }),
            rate_gain: None,
            verdict: Standing::of(interval),
        }
    }

    /// Compares scores that share no seeds, by Welch's interval.
    pub fn unpaired(baseline: &Results, scores: &Results, comparisons: usize) -> Self {
        let [base, own] = [baseline, scores].map(Results::sample);
        let (unit, mean) = (base.mean().value, own.mean().value);
        let errors = [base, own].map(|sample| Some(sample.variance()? / sample.distinct() as f64));
        // Skewed scores make Welch's degrees of freedom too hopeful, so the smaller count decides.
        let reach = student(
            base.distinct().min(own.distinct()),
            1.0 - ERROR_RATE / comparisons as f64 / 2.0,
        );
        let spreads = reach
            .zip(errors[0].zip(errors[1]))
            .map(|(reach, (base, own))| [base, own].map(|error| reach * reach * error));
        let interval = spreads.map(|[base, own]| {
            (
                mean - unit - (base + own).sqrt(),
                mean - unit + (base + own).sqrt(),
            )
        });
        let percents = spreads
            .filter(|spreads| unit * unit > spreads[0])
            .map(|[base, own]| {
                let root = (unit * unit * own + mean * mean * base - base * own)
                    .max(0.0)
                    .sqrt();
                let percent = |root: f64| {
                    (100.0 * (unit * mean + root) / (unit * unit - base)).max(0.0) - 100.0
                };
                (percent(-root), percent(root))
            });
        Self {
            gain: Estimate::new(mean - unit, interval),
            gain_percent: (unit > 0.0)
                .then(|| Estimate::new(100.0 * (mean / unit - 1.0), percents)),
            rate_gain: None,
            verdict: Standing::of(interval),
        }
    }

    /// The same, judged by whether each game reached the target.
    fn by_rate(self, baseline: &Results, reached: &Results, comparisons: usize) -> Self {
        // A few games that all go the same way show no spread, and prove little.
        let gains = gains(baseline, reached).allowing_for(1.0);
        let mean = gains.mean().value;
        let margin = gains.margin(ERROR_RATE / comparisons as f64);
        let gain = Estimate::new(mean, margin.map(|m| (mean - m, mean + m))).within(-1.0, 1.0);
        Self {
            rate_gain: Some(gain),
            verdict: Standing::of(gain.interval()),
            ..self
        }
    }
}

/// An engine's results as a comparison needs them: raw, and then at their sharpest.
pub struct Compared {
    pub scores: [Results; 2],
    reached: Option<[Results; 2]>,
    /// Whether its games are on the same seeds as the others', in the same order.
    is_paired: bool,
}

impl Compared {
    pub fn new(games: &[Outcome], target: Option<u64>, is_paired: bool) -> Self {
        let both = |measure| {
            [
                Results::raw(games, measure),
                Results::sharpest(games, measure),
            ]
        };
        Self {
            scores: both(Measure::Score),
            reached: target.map(|tile| both(Measure::Tile(tile))),
            is_paired,
        }
    }

    /// The raw comparison, and then the one whose verdict counts.
    pub fn against(&self, baseline: &Self, comparisons: usize) -> [Comparison; 2] {
        if !self.is_paired {
            return [Comparison::unpaired(&baseline.scores[0], &self.scores[0], comparisons); 2];
        }
        let [raw, adjusted] = [0, 1].map(|kind| {
            let comparison =
                Comparison::new(&baseline.scores[kind], &self.scores[kind], comparisons);
            let reached = baseline.reached.as_ref().zip(self.reached.as_ref());
            reached.map_or(comparison, |(base, own)| {
                comparison.by_rate(&base[kind], &own[kind], comparisons)
            })
        });
        // Engines that play mostly the same games share their luck, and then the raw one is narrower.
        let seeds = self.scores[0].identities.iter();
        let alike = seeds.zip(&baseline.scores[0].identities);
        let is_alike = 2 * alike.filter(|(a, b)| a == b).count() > self.scores[0].values.len();
        [raw, if is_alike { raw } else { adjusted }]
    }
}

fn gains(baseline: &Results, other: &Results) -> Sample {
    let gains: Sample = other
        .values
        .iter()
        .zip(&baseline.values)
        .map(|(other, base)| other - base)
        .collect();
    gains
        .allowing_for(baseline.unseen.hypot(other.unseen))
        .with_copies(copies(baseline.identities.iter().zip(&other.identities)))
}

/// Every percentage `p` for which the mean of `gain - p% x baseline` might be 0. Unlike the
/// gain's interval divided by the baseline's mean, this allows for the error in that mean.
fn fieller(
    gains: &Sample,
    baseline: &Sample,
    scores: &Sample,
    error_rate: f64,
) -> Option<(f64, f64)> {
    let count = gains.distinct();
    let scale = student(count, 1.0 - error_rate / 2.0)?.powi(2) / count as f64;
    let covariance = (scores.variance()? - baseline.variance()? - gains.variance()?) / 2.0;
    let (gain, unit) = (gains.mean().value, baseline.mean().value);
    let square = unit * unit - scale * baseline.variance()?;
    let linear = gain * unit - scale * covariance;
    let constant = gain * gain - scale * gains.variance()?;
    let root = (linear * linear - square * constant).max(0.0).sqrt();
    let percent = |root: f64| (100.0 * (linear + root) / square).max(-100.0);
    (square > 0.0).then(|| (percent(-root), percent(root)))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn unpaired_intervals_cover_and_can_tell_players_apart() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut draw = |games: u64, scale: f64| {
            // Scores double with each further tile.
            let values = Vec::from_iter(
                (0..games).map(|_| scale * 2_f64.powf(random.random_range(0.0..4.0))),
            );
            Results {
                values,
                unseen: 0.0,
                identities: (0..games).collect(),
            }
        };
        for (games, others) in [(10, 10), (8, 60), (60, 25)] {
            let runs = Vec::from_iter(
                (0..1000)
                    .map(|_| Comparison::unpaired(&draw(games, 100.0), &draw(others, 200.0), 1)),
            );
            let covers = |estimate: Estimate, truth| {
                estimate
                    .interval()
                    .is_none_or(|(low, high)| (low..high).contains(&truth))
            };
            let mean = 100.0 * 15.0 / (4.0 * 2_f64.ln());
            let count =
                |holds: &dyn Fn(&Comparison) -> bool| runs.iter().filter(|run| holds(run)).count();
            assert!(
                count(&|run| covers(run.gain, mean)) > 930,
                "{games} and {others}"
            );
            assert!(
                count(&|run| covers(run.gain_percent.unwrap(), 100.0)) > 930,
                "{games} and {others}"
            );
            assert!(
                count(&|run| run.verdict == Standing::Better) > 250,
                "{games} and {others}"
            );
        }
    }
}

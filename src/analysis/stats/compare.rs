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

    /// The same, judged by whether each game reached the target.
    fn by_rate(self, baseline: &Results, reached: &Results, comparisons: usize) -> Self {
        // A few games that all go the same way show no spread, and prove little.
        let gains = gains(baseline, reached).allowing_for(1.0);
        let (mean, margin) = (
            gains.mean().value,
            gains.margin(ERROR_RATE / comparisons as f64),
        );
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
}

impl Compared {
    pub fn new(games: &[Outcome], target: Option<u64>) -> Self {
        let both = |measure| {
            [
                Results::raw(games, measure),
                Results::sharpest(games, measure),
            ]
        };
        Self {
            scores: both(Measure::Score),
            reached: target.map(|tile| both(Measure::Tile(tile))),
        }
    }

    /// The raw comparison, and then the one whose verdict counts.
    pub fn against(&self, baseline: &Self, comparisons: usize) -> [Comparison; 2] {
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

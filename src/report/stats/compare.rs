//! One engine against a baseline, seed by seed.

use serde::Serialize;

use super::{ERROR_RATE, Estimate, Sample, intervals::student};

/// What the games show about an engine's mean score, beside the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Better,
    Worse,
    Undecided,
}

/// An engine's gain over the baseline. The intervals of a report's comparisons hold together.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Comparison {
    /// In points of score.
    pub gain: Estimate,
    /// In percent of the baseline's mean score, unless that is 0.
    pub gain_percent: Option<Estimate>,
    pub verdict: Standing,
}

impl Comparison {
    /// Compares scores on the same seeds, as one of `comparisons` that share the error rate.
    pub fn new(baseline: &[f64], scores: &[f64], comparisons: usize) -> Self {
        let error_rate = ERROR_RATE / comparisons as f64;
        let gains: Sample = scores.iter().zip(baseline).map(|(s, b)| s - b).collect();
        let mean = gains.mean().value;
        let interval = gains.margin(error_rate).map(|m| (mean - m, mean + m));
        let baseline: Sample = baseline.iter().copied().collect();
        let scores: Sample = scores.iter().copied().collect();
        let unit = baseline.mean().value;
        Self {
            gain: Estimate::new(mean, interval),
            gain_percent: (unit > 0.0).then(|| {
                let interval = fieller(&gains, &baseline, &scores, error_rate);
                Estimate::new(100.0 * mean / unit, interval)
            }),
            verdict: match interval {
                Some((low, _)) if low > 0.0 => Standing::Better,
                Some((_, high)) if high < 0.0 => Standing::Worse,
                _ => Standing::Undecided,
            },
        }
    }
}

/// Every percentage `p` for which the mean of `gain - p% x baseline` might be 0. Unlike the
/// gain's interval divided by the baseline's mean, this allows for the error in that mean.
fn fieller(
    gains: &Sample,
    baseline: &Sample,
    scores: &Sample,
    error_rate: f64,
) -> Option<(f64, f64)> {
    let count = gains.count();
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

//! Estimates in words.

use super::{Estimate, Measure, Outcome, Results};

/// Stands for a figure that the games are too few to give.
pub const UNKNOWN: &str = "-";

pub fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    estimate.interval().map_or(UNKNOWN.into(), |(low, high)| {
        format!("{} to {}", show(low), show(high))
    })
}

/// `79.2 (78.7 to 79.7)`.
pub fn with_interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    format!("{} ({})", show(estimate.value), interval(estimate, &show))
}

/// Says what difference from an engine with these games a run of `planned` games each can detect.
pub fn detectable(
    games: &[Outcome],
    target: Option<u64>,
    planned: u64,
    name: &str,
) -> Option<String> {
    let results = Results::sharpest(games, target.map_or(Measure::Score, Measure::Tile));
    let difference = match target {
        None => format!("{:.1}%", results.sample().detectable_percent(planned)?),
        Some(tile) => {
            let gain = results
                .sample()
                .allowing_for(1.0)
                .detectable_gain(planned)?;
            format!(
                "{:.1} percentage points in the rate of {tile}",
                (100.0 * gain).min(100.0)
            )
        }
    };
    let adjusted = if results.is_adjusted() {
        ", adjusted for luck"
    } else {
        ""
    };
    Some(format!(
        "{planned} games each can detect a difference of about {difference} from {name}{adjusted}"
    ))
}

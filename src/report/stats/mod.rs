//! Intervals, comparisons and the sequential test. `docs/report.md` explains each method.

mod compare;
mod intervals;
mod sequential;
#[cfg(test)]
mod simulation;

pub use compare::{Comparison, Standing};
pub use intervals::{Estimate, Sample, median, rate};
pub use sequential::{Bounds, Measure, Outcome, Sprt, Verdict};

/// The chance that an interval misses, and that a verdict is wrong.
const ERROR_RATE: f64 = 0.05;

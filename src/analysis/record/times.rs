//! Times a move, as a histogram that is small to store and exact to merge.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A bucket holds the times that share this many leading bits, so it is at most 1/16 wide.
const LEADING_BITS: u32 = 5;

/// How long each of many moves took.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MoveTimes {
    total_ns: u64,
    worst_ns: u64,
    /// Each bucket's shortest time in nanoseconds and its count, shortest first.
    buckets: Vec<(u64, u64)>,
}

impl MoveTimes {
    pub fn add(&mut self, time: Duration) {
        let nanoseconds = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX);
        self.total_ns = self.total_ns.saturating_add(nanoseconds);
        self.worst_ns = self.worst_ns.max(nanoseconds);
        self.count_in(nanoseconds, 1);
    }

    pub fn merge(&mut self, other: &Self) {
        self.total_ns = self.total_ns.saturating_add(other.total_ns);
        self.worst_ns = self.worst_ns.max(other.worst_ns);
        for &(nanoseconds, count) in &other.buckets {
            self.count_in(nanoseconds, count);
        }
    }

    fn count_in(&mut self, nanoseconds: u64, count: u64) {
        let floor = nanoseconds & !(width(nanoseconds) - 1);
        match self.buckets.binary_search_by_key(&floor, |bucket| bucket.0) {
            Ok(at) => self.buckets[at].1 = self.buckets[at].1.saturating_add(count),
            Err(at) => self.buckets.insert(at, (floor, count)),
        }
    }

    /// The number of moves.
    pub fn count(&self) -> u64 {
        self.buckets
            .iter()
            .fold(0, |sum, bucket| sum.saturating_add(bucket.1))
    }

    /// Exact.
    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.total_ns)
    }

    /// Exact.
    pub fn worst(&self) -> Duration {
        Duration::from_nanos(self.worst_ns)
    }

    /// The time within which `share` of the moves came, right to 1/32. `None` without moves.
    pub fn quantile(&self, share: f64) -> Option<Duration> {
        let rank = (share * self.count() as f64).ceil() as u64;
        let mut seen = 0_u64;
        let &(floor, _) = self.buckets.iter().find(|bucket| {
            seen = seen.saturating_add(bucket.1);
            seen >= rank
        })?;
        let middle = floor.saturating_add(width(floor) / 2);
        Some(Duration::from_nanos(middle.min(self.worst_ns)))
    }
}

/// The width of the bucket that holds this time.
fn width(nanoseconds: u64) -> u64 {
    1 << (u64::BITS - nanoseconds.leading_zeros()).saturating_sub(LEADING_BITS)
}

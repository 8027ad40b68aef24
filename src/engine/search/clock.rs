//! The time manager: how long one search may take.

use std::time::Duration;

use super::{Progress, Settings};
use crate::engine::{Clock, Limits};
use crate::game::{Grid, Size};

/// The mean value of a placed tile, so the tile sum tells how many moves a game has run.
const SUM_PER_MOVE: f64 = 2.2;
/// What a move costs on the caller's clock when it is not searched at all, in seconds.
const ROUND_TRIP: f64 = 25e-6;
/// A game clock keeps this many round trips in hand, less the moves already played.
const LONGEST_GAME: f64 = 66_000.0;
/// The most that one move takes, in even shares of a game clock.
const MOST_SHARES: f64 = 30.0;

/// The doubt in a value is its swing, plus these shares of its risk and of how far the search has
/// moved it from the static value.
const DOUBT_PER_RISK: f64 = 0.02;
const DOUBT_PER_SURPRISE: f64 = 0.3;
/// The best move's lead, as a share of the doubt, that halves what is at stake.
const CLEAR_LEAD: f64 = 0.3;

pub struct Timer {
    /// When the search must stop.
    pub deadline: Option<Duration>,
    /// When no iteration may start.
    soft: Duration,
    /// Under a game clock, an even share of it.
    share: Option<Duration>,
}

/// `limit` less what it takes to stop and to get the answer to the caller.
fn usable(limit: Duration, settings: &Settings) -> Duration {
    // On a virtual machine, a caller that has slept for a millisecond can take a third of one to wake.
    let waking = (limit / 3).min(Duration::from_micros(330));
    let margin = (waking + limit / 20).min(Duration::from_millis(3));
    limit - margin.saturating_add(settings.move_overhead).min(limit / 2)
}

/// How long a strong game lasts, beside one on 4x4. On a large board, the arena's limits end it.
fn relative_length(size: Size) -> f64 {
    2_f64.powi(size.area().min(19) as i32 - 16)
}

/// The time for a move if all were alike. It is a fraction of what is left, so it never runs out.
fn even_share(clock: Clock, board: Grid, settings: &Settings) -> Duration {
    let played = board.tile_sum() as f64 / SUM_PER_MOVE;
    let length = relative_length(board.size());
    let overhead = ROUND_TRIP + settings.move_overhead.as_secs_f64();
    let income = clock.increment.as_secs_f64() - overhead;
    let reserve = (-income).max(0.0) * (length * LONGEST_GAME - played).max(length * 1000.0);
    // Most strong 4x4 games end just short of 65536, 30,000 moves in. Early moves get more than
    // their part: a loss then costs more points, and the later moves may never be played.
    let moves_left = (0.7 * (length * 31_000.0 - played)).max((length * 6000.0).max(100.0));
    let spare = (clock.time.as_secs_f64() - reserve).max(0.0);
    let share = if income > 0.0 {
        // The clock refills, so savings need last only until the next dangerous stretch. While
        // they are low, most of the increment is saved, so that a hiccup cannot empty the clock.
        spare / 3000.0 + income * spare / (spare + 500.0 * income)
    } else {
        spare / moves_left
    };
    Duration::try_from_secs_f64(share).unwrap_or(Duration::MAX)
}

fn scaled(time: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}

impl Timer {
    pub fn new(limits: &Limits, board: Grid, settings: &Settings) -> Self {
        let unlimited = !limits.is_bounded() && !limits.infinite;
        let movetime = limits
            .movetime
            .or(unlimited.then_some(Limits::DEFAULT_MOVETIME));
        let share = limits.clock.map(|clock| even_share(clock, board, settings));
        let by_clock = limits
            .clock
            .zip(share)
            .map(|(clock, share)| scaled(share, MOST_SHARES).min(usable(clock.time, settings) / 4));
        let deadline = movetime
            .map(|limit| usable(limit, settings))
            .into_iter()
            .chain(by_clock)
            .min();
        let soft = movetime.map_or(Duration::MAX, |limit| scaled(limit, settings.soft_time));
        Self {
            deadline,
            soft: soft.min(deadline.unwrap_or(Duration::MAX)),
            share,
        }
    }

    /// About how long the search will take, if time limits it.
    pub fn expected(&self) -> Option<Duration> {
        self.share
            .map(|share| scaled(share, 4.0))
            .into_iter()
            .chain(self.deadline)
            .min()
    }

    /// Whether to start another iteration.
    pub fn allows_more(&self, elapsed: Duration, progress: &Progress, settings: &Settings) -> bool {
        let by_clock = self
            .share
            .map(|share| scaled(share, urgency(progress, settings) * settings.soft_time));
        elapsed < self.soft && by_clock.is_none_or(|time| elapsed < time)
    }
}

/// How many even shares a choice is worth: more where much is at stake, and fewer as the best move leads.
fn urgency(progress: &Progress, settings: &Settings) -> f64 {
    let (Some(swing), [best, second, ..]) = (progress.swing, progress.moves.as_slice()) else {
        // The last iteration, once begun, takes about as long again.
        return 0.5;
    };
    let surprise = (best.value - best.static_value).abs();
    let doubt = swing + DOUBT_PER_RISK * -best.value + DOUBT_PER_SURPRISE * surprise;
    let lead = (best.value - second.value).max(0.0) / (CLEAR_LEAD * doubt).max(1e-12);
    let stake = doubt / (1.0 + lead) * if progress.wavered { 2.0 } else { 1.0 };
    (stake / settings.even_swing).powf(0.8)
}

//! The time manager: how long one search may take.

use std::time::Duration;

use super::{Progress, Settings};
use crate::{
    game::{Board, Side},
    protocol::{Clock, Limits},
};

/// The mean value of a placed tile, so the tile sum tells how many moves a game has run.
const SUM_PER_MOVE: f64 = 2.2;
/// What a move costs on the caller's clock when it is not searched at all, in seconds.
const ROUND_TRIP: f64 = 25e-6;
/// A game clock keeps this many round trips in hand, less the moves already played.
const LONGEST_GAME: f64 = 66_000.0;
/// The most that one move takes, in even shares of a game clock.
const MOST_SHARES: f64 = 30.0;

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
    let margin = (limit / 16 + Duration::from_micros(8)).min(Duration::from_millis(3));
    limit - margin.saturating_add(settings.move_overhead).min(limit / 2)
}

/// The time for a move if all were alike. It is a fraction of what is left, so it never runs out.
fn even_share(clock: Clock, board: Board, settings: &Settings) -> Duration {
    let played = f64::from(board.tile_sum()) / SUM_PER_MOVE;
    let overhead = ROUND_TRIP + settings.move_overhead.as_secs_f64();
    let income = clock.increment.as_secs_f64() - overhead;
    let reserve = (-income).max(0.0) * (LONGEST_GAME - played).max(1000.0);
    // Most strong games end just short of 65536, 30,000 moves in.
    let mut moves_left = (31_000.0 - played).max(6000.0);
    if income > 0.0 {
        // The clock refills, so savings need last only until the next dangerous stretch.
        moves_left = moves_left.min(3000.0);
    }
    let spare = (clock.time.as_secs_f64() - reserve).max(0.0);
    Duration::try_from_secs_f64(spare / moves_left + income.max(0.0)).unwrap_or(Duration::MAX)
}

fn scaled(time: Duration, factor: f64) -> Duration {
    Duration::try_from_secs_f64(time.as_secs_f64() * factor).unwrap_or(Duration::MAX)
}

impl Timer {
    pub fn new(limits: &Limits, board: Board, settings: &Settings) -> Self {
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

    /// Whether to start another iteration. `risks` says that the values are minus risks.
    pub fn allows_more(
        &self,
        elapsed: Duration,
        progress: &Progress,
        side: Side,
        risks: bool,
        settings: &Settings,
    ) -> bool {
        let Some(share) = self.share else {
            return elapsed < self.soft;
        };
        let shares = match progress.moves.as_slice() {
            [best, second, ..] if risks && side == Side::Slider => {
                urgency(-best.value, -second.value, settings)
            }
            _ => 0.5,
        };
        elapsed < self.soft.min(scaled(share, shares * settings.soft_time))
    }
}

/// How many even shares a choice is worth: more as the risk grows, and fewer as the best move leads.
fn urgency(best_risk: f64, second_risk: f64, settings: &Settings) -> f64 {
    let lead = (second_risk / best_risk.max(1e-9) - 1.0).max(0.0) / 0.15;
    let stake = best_risk * (1.0 - best_risk).max(0.0) / settings.even_risk;
    stake.max(0.0).sqrt() / (1.0 + lead * lead)
}

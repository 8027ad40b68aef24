//! Everything that decides what a training run makes.

use serde::{Deserialize, Serialize};

/// The shape of the shipped network: rows, columns and squares of small tiles, then the cells
/// that hold large tiles, with small ones blurred, then six to eight cells at a time where small tiles gather.
pub const SHAPE: &str = "32x64x8 heads=16 phase floors \
    0123:0-8 4567:0-8 89ab:0-8 cdef:0-8 048c:0-8 159d:0-8 26ae:0-8 37bf:0-8 \
    0145:0-8 1256:0-8 2367:0-8 4589:0-8 569a:0-8 67ab:0-8 89cd:0-8 9ade:0-8 abef:0-8 \
    0123:6-15 4567:5-12 2367:5-12 0145:7-14 4589:6-12 569a:6-12 1256:6-13 048c:6-13 2456:7-13 0124:8-15 \
    89acde:0-8 9abdef:0-8 67abef:0-8 2367ab:0-9 37bdef:0-8 89abcd:0-8 6789ab:0-9 5679ab:0-9 45689a:0-9 37abef:0-8 \
    89abcdef:0-6 37abdef:0-7 012456:5-13 789abd:0-8 keep=230000";

/// Declares each constant once, with its default and range.
macro_rules! recipe {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr;)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Recipe {
            $($(#[$doc])* pub $name: f32,)*
        }

        impl Default for Recipe {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Recipe {
            /// Whether every constant is in its range, as those of a damaged file may not be.
            pub fn check(&self) -> Result<(), String> {
                $(self.clone().set(stringify!($name), &self.$name.to_string())?;)*
                Ok(())
            }

            pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
                let (constant, range) = match name {
                    $(stringify!($name) => (&mut self.$name, $range),)*
                    _ => return Err(format!("{name:?} is none of {}", [$(stringify!($name)),*].join(", "))),
                };
                *constant = value.trim().parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
                    format!("{name} takes a number from {} to {}, not {value:?}", range.start(), range.end())
                })?;
                Ok(())
            }
        }
    };
}

impl Recipe {
    /// The factor by which differences shrink near a certain loss.
    #[inline(always)]
    pub(super) fn room(&self, risk: f32) -> f32 {
        1.0 - self.hope * risk
    }
}

recipe! {
    /// The horizon in moves at the start. A short one is learned fast.
    first_horizon = 120.0 in 2.0..=1e6;
    /// The horizon that it grows to over the first two thirds of the run.
    last_horizon = 400.0 in 2.0..=1e6;
    /// The risk added for each move on which the tiles from 1024 up are not packed into a corner.
    disorder_cost = 0.0003 in 0.0..=0.1;
    /// The risk added for each move and each merge that the tiles from 512 up still owe.
    unmerged_cost = 0.0002 in 0.0..=0.1;
    /// How much of the next move's error counts in a target.
    lambda = 0.4 in 0.0..=1.0;
    /// The same, in games that start with tiles strewn at random.
    wild_lambda = 0.9 in 0.0..=1.0;
    /// Targets average over every placement on boards with at most this many empty cells.
    average_up_to = 6.0 in 0.0..=16.0;
    /// How far the placements played lean toward the dangerous ones.
    tilt = 0.4 in 0.0..=0.9;
    /// The second-best slide is sometimes played, if its risk is within this share of the best one's.
    exploration = 0.1 in 0.0..=1.0;
    /// The share of games that start with large tiles in order.
    late_starts = 0.63 in 0.0..=1.0;
    /// The share of those in which the order is a snake, and not a block.
    snakes = 0.06 in 0.0..=1.0;
    /// The share of them that start on the last stretch to 65536.
    summits = 0.0 in 0.0..=1.0;
    /// The share that start with tiles strewn at random. The rest start empty.
    wild_starts = 0.35 in 0.0..=1.0;
    /// The share of games in which some slides are random, as a weak player's are.
    careless_starts = 0.02 in 0.0..=1.0;
    /// The chance that a late start holds each tile from 512 up to its largest.
    crowding = 0.8 in 0.0..=1.0;
    /// The most moves of a late start.
    late_moves = 1500.0 in 1.0..=1e6;
    /// How often a lost game is taken back and played on.
    take_backs = 8.0 in 0.0..=1000.0;
    /// The most moves taken back.
    longest_take_back = 512.0 in 32.0..=65_536.0;
    /// The step of a row that is seldom selected.
    row_rate = 0.05 in 0.0..=1.0;
    /// How fast a row's step shrinks with its recent visits.
    damping = 0.002 in 0.0..=1.0;
    /// How fast it shrinks with its visits in one batch.
    restraint = 10.0 in 0.0..=1000.0;
    /// The samples for each step.
    batch = 1024.0 in 128.0..=32_768.0;
    /// The step of the layers above the rows.
    head_rate = 0.0003 in 0.0..=0.1;
    /// Errors count relative to the risk, down to about this one.
    risk_floor = 0.02 in 1e-6..=1.0;
    /// The share of its floor that counts in that risk. Every slide on a board has the same floor.
    floor_share = 0.3 in 0.01..=1.0;
    /// How far errors and ties also count relative to the chance of surviving, where that is small.
    hope = 0.0 in 0.0..=0.95;
    /// The largest relative error that one sample may claim.
    error_cap = 6.0 in 0.1..=100.0;
    /// At the end, rows with fewer recent visits than this are rounded coarsely, so that the file packs smaller.
    coarse_below = 0.0 in 0.0..=1e6;
}

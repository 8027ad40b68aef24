//! Everything that decides what a training run makes.

use serde::{Deserialize, Serialize};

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
    /// The defaults. Games against a hostile placer are short, and are all played from their start.
    pub fn against(is_hostile: bool) -> Self {
        let hostile = Self {
            last_horizon: 120.0,
            first_horizon: 30.0,
            late_starts: 0.0,
            wild_starts: 0.1,
            summit: 10.0,
            corner_cost: 0.0,
            ..Self::default()
        };
        if is_hostile { hostile } else { Self::default() }
    }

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
    /// How many times as long it is on the most crowded boards.
    patience = 1.0 in 1.0..=1000.0;
    /// The risk added for each move and each tile of twice the least large one or more that is not packed toward a corner.
    disorder_cost = 0.0003 in 0.0..=0.1;
    /// The risk added for each move and each large tile that is not beside the next larger one.
    loose_cost = 0.0001 in 0.0..=0.1;
    /// From this many large tiles on, their order is not charged for, since its harm is within the horizon.
    free_from = 64.0 in 0.0..=64.0;
    /// The risk added for each move on which no corner holds the largest tile.
    corner_cost = 0.0001 in 0.0..=0.1;
    /// The risk added for each move and each merge that the large tiles still owe.
    unmerged_cost = 0.0002 in 0.0..=0.1;
    /// How much of the next move's error counts in a target.
    lambda = 0.4 in 0.0..=1.0;
    /// The same, in games that start with tiles strewn at random.
    wild_lambda = 0.9 in 0.0..=1.0;
    /// Targets average over every placement on boards with at most this many empty cells.
    average_up_to = 6.0 in 0.0..=16.0;
    /// How far the placements played lean toward the dangerous ones.
    tilt = 0.4 in 0.0..=0.9;
    /// How much less risk than the worst a hostile placer's placement may leave.
    blur = 0.05 in 0.0..=1.0;
    /// The second-best slide is sometimes played, if its risk is within this share of the best one's.
    exploration = 0.1 in 0.0..=1.0;
    /// The share of games that start on a board of `--starts`.
    given_starts = 0.3 in 0.0..=1.0;
    /// Those games, and those from a snake, keep their large tiles in place, if that risks no more than this share beyond the best slide.
    loyalty = 0.0 in 0.0..=10.0;
    /// The share of the others that start late, with large tiles.
    late_starts = 0.63 in 0.0..=1.0;
    /// The share of those in which they lie in a snake, and not as in one of its own games.
    snakes = 0.06 in 0.0..=1.0;
    /// The exponent of the tile that late starts lead up to, if the board has so many cells.
    summit = 20.0 in 4.0..=23.0;
    /// The share that start with tiles strewn at random. The rest start empty.
    wild_starts = 0.35 in 0.0..=1.0;
    /// The share of games in which some slides are random, as a weak player's are.
    careless_starts = 0.02 in 0.0..=1.0;
    /// The chance that a late start holds each large tile below the summit.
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

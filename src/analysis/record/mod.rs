//! The stored form of games and results: JSON Lines, as `docs/results-format.md` specifies.
//!
//! A file opens with a [`Setup`]. Each engine's [`Conditions`] come before its games, and each
//! finished [`GameRecord`] is one line. The record of one game is such a file too.

mod conditions;
mod dealings;
mod ends;
mod game;
mod judgement;
mod moves;
mod reader;
#[cfg(test)]
mod tests;
mod times;

use serde::{Deserialize, Serialize};

pub use conditions::{Conditions, Setup, Sources, StoredLimits, difference};
pub use dealings::{Dialect, Illegal};
pub use ends::Ends;
pub use game::{Ending, GameRecord, Placer, Usage};
pub use judgement::{Fortune, Judgement, Luck};
pub use moves::Moves;
pub use reader::Reader;
pub use times::MoveTimes;

/// The newest version of the format.
const VERSION: u32 = 2;

/// The longest game that is played, which is stored in 200 MB.
pub const MOST_MOVES: u64 = 100_000_000;

/// One line of a results file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    /// The first line. It recurs where files have been joined end to end.
    #[serde(rename = "tilefish-results")]
    Setup(Setup),
    Engine(Box<Conditions>),
    Game(Box<GameRecord>),
}

impl Entry {
    /// Whether it is the conditions or a game of one of these engines.
    pub fn is_of(&self, names: &[String]) -> bool {
        match self {
            Self::Setup(_) => false,
            Self::Engine(conditions) => names.contains(&conditions.name),
            Self::Game(game) => game.engines().any(|name| names.contains(name)),
        }
    }
}

/// A duration as it is stored: milliseconds, to the nanosecond.
pub fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}

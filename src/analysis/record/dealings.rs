//! How the referee deals with an engine: the language that they speak, and what an illegal slide brings.

use serde::{Deserialize, Serialize};

/// The protocol and the game of an arena.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// Tilefish's own protocol
    #[default]
    U2i,
    /// CodinGame's game, in which a bot knows the tiles to come
    Codingame,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Illegal {
    /// End the game
    #[default]
    Forfeit,
    /// Ask again, with that slide excluded
    Retry,
    /// Ask again, just as before
    Ignore,
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

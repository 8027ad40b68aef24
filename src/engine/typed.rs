//! The protocol's options as Rust values.

use std::{path::PathBuf, time::Duration};

use super::{Engine, OptionError};
use crate::search::{Pruning, Spawner};

/// What judges the boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluator {
    /// The trained network, which is by far the strongest. Its values are minus a risk of losing.
    Default,
    /// Rewards tiles that descend along a path from a corner.
    Snake,
    /// A weighted sum of empty cells, order, smoothness and the largest tile.
    Blend,
}

/// An option with its value, for [`Engine::set`]. The search's tuned constants are set by name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EngineOption {
    /// MiB for the table.
    Hash(usize),
    /// From 1 to 256.
    Threads(usize),
    /// How many moves get a line with an exact value, from 1 to 4.
    MultiPv(usize),
    /// Kept back from each time limit.
    MoveOverhead(Duration),
    /// The percent of a time limit after which no iteration starts.
    SoftTime(f64),
    /// What judges the boards.
    Evaluator(Evaluator),
    /// Weights for the chosen evaluator, or `None` for the built-in ones.
    EvalFile(Option<PathBuf>),
    /// What the search expects of the placer.
    Spawner(Spawner),
    /// The percent of placed tiles that are 4s.
    FourChance(f64),
    /// The tile that wins, or `None` to play for survival.
    Goal(Option<u32>),
    /// Which lines the search may leave out.
    Pruning(Pruning),
}

impl Engine {
    /// Sets an option. A value out of its range is refused, and changes nothing.
    pub fn set(&mut self, option: EngineOption) -> Result<(), OptionError> {
        let (name, value) = match option {
            EngineOption::Hash(mebibytes) => ("Hash", mebibytes.to_string()),
            EngineOption::Threads(count) => ("Threads", count.to_string()),
            EngineOption::MultiPv(count) => ("MultiPV", count.to_string()),
            EngineOption::MoveOverhead(time) => {
                ("MoveOverhead", (time.as_secs_f64() * 1e3).to_string())
            }
            EngineOption::SoftTime(percent) => ("SoftTime", percent.to_string()),
            EngineOption::Evaluator(evaluator) => ("Evaluator", format!("{evaluator:?}")),
            EngineOption::EvalFile(path) => return self.set_file(path.as_deref()),
            EngineOption::Spawner(spawner) => ("Spawner", format!("{spawner:?}")),
            EngineOption::FourChance(percent) => ("FourChance", percent.to_string()),
            EngineOption::Goal(tile) => ("Goal", tile.unwrap_or(0).to_string()),
            EngineOption::Pruning(pruning) => ("Pruning", format!("{pruning:?}")),
        };
        self.set_option(name, &value)
    }
}

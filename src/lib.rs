//! A 2048 engine, and the rules of the game, for Rust bots.
//!
//! [`Board`] and [`Game`] are the rules, and [`Engine`] finds moves. With `default-features = false`
//! the crate holds nothing else. The default feature, `cli`, adds the `tilefish` command.

#![deny(missing_docs)]
// The core has helpers that only the command calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(fuzzing)]
#[path = "../.fuzz/entries.rs"]
pub mod fuzzing;

mod engine;
mod eval;
mod game;
mod limits;
mod memory;
mod notation;
mod parse;
mod search;

#[cfg(feature = "cli")]
mod analysis_board;
#[cfg(feature = "cli")]
mod arena;
#[cfg(all(test, feature = "cli"))]
mod bots;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod judge;
#[cfg(feature = "cli")]
mod odds;
#[cfg(feature = "cli")]
mod percent;
#[cfg(feature = "cli")]
mod protocol;
#[cfg(feature = "cli")]
mod record;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod review;
#[cfg(feature = "cli")]
mod serve;
#[cfg(feature = "cli")]
mod train;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use engine::{Analysis, Engine, EngineOption, Evaluator, Line, OptionError};
pub use game::{
    Board, Cell, Direction, Game, IllegalMove, Move, ParseMoveError, Placement, Position, Side,
};
pub use limits::{Clock, Limits};
pub use parse::ParseBoardError;
pub use search::{Pruning, Spawner};

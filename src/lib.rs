//! A 2048 engine. This library holds the few types that a Rust bot needs.

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

mod arena;
mod cli;
mod engine;
mod eval;
mod files;
mod game;
mod judge;
mod memory;
mod notation;
mod protocol;
mod record;
mod report;
mod review;
mod search;
mod serve;
mod train;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use engine::{Analysis, Engine, Line, OptionError};
pub use game::{
    Board, Cell, Direction, Game, IllegalMove, Move, ParseMoveError, Placement, Position, Side,
};
pub use protocol::{Clock, Limits};

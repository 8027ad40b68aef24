//! A 2048 engine. This library holds the few types that a Rust bot needs.

mod cli;
mod game;
mod protocol;

#[doc(hidden)]
pub use cli::run as run_command_line;
pub use game::{
    Board, Cell, Direction, Game, IllegalMove, Move, ParseMoveError, Placement, Position, Side,
};
pub use protocol::{Clock, Limits};

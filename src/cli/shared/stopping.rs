//! The flags that stop a game before it is lost.

use clap::value_parser;

use crate::analysis::record::{Ends, MOST_MOVES};
use crate::notation::parse_tile;

#[derive(clap::Args)]
pub struct Stopping {
    /// Stop a game once it has this tile
    #[arg(long, value_name = "TILE", value_parser = tile, help_heading = "Games")]
    pub target: Option<u64>,
    /// Stop a game after this many moves
    #[arg(long, alias = "max-moves", value_name = "N", value_parser = value_parser!(u64).range(1..=MOST_MOVES), help_heading = "Games")]
    moves: Option<u64>,
}

impl Stopping {
    pub fn ends(&self) -> Ends {
        Ends {
            target: self.target,
            moves: self.moves,
        }
    }
}

pub fn tile(text: &str) -> Result<u64, String> {
    parse_tile(text, 8)
}

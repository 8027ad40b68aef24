//! One board or one tile from text, for the library and for flags.

use std::{error::Error, fmt, str::FromStr};

use super::{BoardError, Notation, parse_board};
use crate::game::Board;

/// Why a text is no board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseBoardError(BoardError);

impl Error for ParseBoardError {}

impl fmt::Display for ParseBoardError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Reads one board, written in any way that `setboard` takes, on one line or several.
///
/// ```
/// use tilefish::Board;
///
/// let board: Board = "2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2".parse()?;
/// assert_eq!("[[2,0,0,0],[0,4,0,0],[0,0,0,0],[0,0,0,2]]".parse(), Ok(board));
/// assert!("2 0 0 3".parse::<Board>().is_err());
/// # Ok::<(), tilefish::ParseBoardError>(())
/// ```
impl FromStr for Board {
    type Err = ParseBoardError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        parse_board(text, Notation::Tiles).map_err(ParseBoardError)
    }
}

/// Reads a tile to reach, which is `least` or larger.
pub fn parse_tile(text: &str, least: u32) -> Result<u32, String> {
    let tiles = least..=1 << Board::MAX_EXPONENT;
    text.parse()
        .ok()
        .filter(|tile: &u32| tile.is_power_of_two() && tiles.contains(tile))
        .ok_or_else(|| format!("expected a tile from {least} to 131072, such as 2048"))
}

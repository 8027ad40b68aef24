//! Text to boards and back: the one reader behind `setboard` and every subcommand.
//!
//! `clean` reduces a line to plain punctuation. `stream` finds the boards in such lines: in
//! `brackets`, or as `plain` cells, which may be `rows` of a drawn board or stand in a `log`.

mod brackets;
mod cells;
mod clean;
mod error;
#[cfg(feature = "analysis")]
pub mod file;
mod log;
mod nested;
mod parse;
mod piece;
mod plain;
mod rows;
mod stream;
#[cfg(all(test, feature = "analysis"))]
mod tests;
pub mod words;

pub use error::{BoardError, excerpt};
pub use parse::{ParseBoardError, parse_tile};
pub use stream::Item;

use crate::game::Board;

/// The longest line that is kept whole, and the longest text of one board, in bytes.
pub const MAX_LINE: usize = 1 << 20;

/// How cells are written, where the text cannot tell. A word in front of a board overrides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Tiles,
    Exp,
    Hex,
    Bitboard,
}

impl Notation {
    pub const NAMES: [&str; 4] = ["tiles", "exp", "hex", "bitboard"];

    pub fn named(word: &str) -> Option<Self> {
        let is_word = |name: &&str| name.eq_ignore_ascii_case(word);
        let place = Self::NAMES.iter().position(is_word)?;
        Some([Self::Tiles, Self::Exp, Self::Hex, Self::Bitboard][place])
    }

    fn is_packed(self) -> bool {
        matches!(self, Self::Hex | Self::Bitboard)
    }
}

/// Reads text that holds exactly one board, on one line or several, and nothing else but titles.
pub fn parse_board(text: &str, notation: Notation) -> Result<Board, BoardError> {
    if let Some(board) = cells::canonical(text).filter(|_| notation == Notation::Tiles) {
        return Ok(board);
    }
    let mut stream = stream::Stream::default();
    stream.notation = notation;
    for line in text.lines() {
        stream.push(0, &clean::clean(line));
    }
    stream.finish();
    let items: Result<Vec<Item>, _> = stream.found.into_iter().map(|found| found.1).collect();
    match &items?[..] {
        [Item::Board(board)] => Ok(*board),
        [] => Err(BoardError::NoBoard(excerpt(text))),
        several => error::refuse!("found {} boards where one is wanted", several.len()),
    }
}

//! Text to boards and back: the one reader behind `setboard` and every subcommand.
//!
//! Bytes become lines (`lines`), a line is reduced to plain punctuation (`clean`) and split into
//! cells (`plain`, or `tree` and `nested`), and cells become a board (`cells`). `stream` joins boards that
//! span lines.

mod boards;
mod cells;
mod clean;
mod error;
mod lines;
mod nested;
mod percent;
mod piece;
mod plain;
mod stream;
#[cfg(test)]
mod tests;
mod tree;

pub use boards::Boards;
pub use error::{BoardError, excerpt};
pub use lines::{LineBuffer, Lines, MAX_LINE};
pub use percent::Percent;
pub use stream::{BoardStream, Found};

use crate::game::Board;

/// How cells are written, where the text cannot tell. A word in front of a board overrides it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Notation {
    /// Tile values: 2, 4, 8 and so on
    #[default]
    Tiles,
    /// 16 exponents, 0 for empty
    Exp,
    /// 16 digits, top left first; g is 65536 and h 131072
    Hex,
    /// A 64-bit hexadecimal number whose lowest four bits are the top left
    Bitboard,
}

/// Reads text that holds exactly one board, on one line or several.
pub fn parse_board(text: &str, notation: Notation) -> Result<Board, BoardError> {
    if notation == Notation::Tiles
        && let Some(board) = cells::canonical(text)
    {
        return Ok(board);
    }
    let mut stream = BoardStream::new(notation);
    for line in text.lines() {
        stream.push(0, line);
    }
    stream.finish();
    let boards: Vec<Board> = std::iter::from_fn(|| stream.pop())
        .map(|found| found.board)
        .collect::<Result<_, _>>()?;
    match boards[..] {
        [board] => Ok(board),
        [] => Err(BoardError::NoBoard(excerpt(text))),
        _ => Err(BoardError::SeveralBoards(boards.len())),
    }
}

/// Whether a line is a board, a part of one or an attempt at one.
pub fn resembles_board(line: &str) -> bool {
    let (_, piece) = piece::read(&clean::clean(line), Notation::Tiles);
    !matches!(piece, piece::Piece::Title)
}

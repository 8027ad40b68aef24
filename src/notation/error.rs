//! Why a text is no board.

use std::fmt;

use super::words::counted;
use crate::game::Cell;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BoardError {
    NoBoard(String),
    CellCount(usize),
    /// The cell, the number in it, and why that is no tile.
    NotATile(Cell, String, &'static str),
    /// A cause that no caller needs to tell from the others.
    Other(String),
}

impl std::error::Error for BoardError {}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let example = "2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2";
        match self {
            Self::NoBoard(text) => write!(f, "no board in {text:?}; write one like {example}"),
            Self::CellCount(count) => {
                let (cells, hint) = (counted(*count, "cell"), size_hint(*count));
                write!(f, "found {cells}, but a board has 16 and a row has 4{hint}")
            }
            Self::NotATile(cell, text, cause) => write!(f, "cell {cell} holds {text}, {cause}"),
            Self::Other(cause) => f.write_str(cause),
        }
    }
}

/// A failure with this cause, formatted as by `format!`.
macro_rules! refuse {
    ($($cause:tt)*) => { Err($crate::notation::BoardError::Other(format!($($cause)*))) };
}
pub(super) use refuse;

/// Names the board that this many cells would be the whole of, or a row of.
fn size_hint(cells: usize) -> String {
    let side = match cells {
        3 | 5..=8 => cells,
        9 | 25 | 36 | 49 | 64 => cells.isqrt(),
        _ => return String::new(),
    };
    format!("; only 4x4 is played, not {side}x{side}")
}

/// The start of a text, short enough to quote in an error.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

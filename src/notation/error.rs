//! Why a text is no board.

use std::fmt;

use super::words::counted;
use crate::game::{Cell, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BoardError {
    NoBoard(String),
    /// The cells in a text that is one row, and the size that was expected.
    CellCount(usize, Size),
    /// The cell, the number in it, and why that is no tile.
    NotATile(Cell, String, String),
    /// A cause that no caller needs to tell from the others.
    Other(String),
}

impl std::error::Error for BoardError {}

impl fmt::Display for BoardError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let example = "2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2";
        match self {
            Self::NoBoard(text) => write!(f, "no board in {text:?}; write one like {example}"),
            Self::CellCount(count, size) => {
                let (cells, area, columns) = (counted(*count, "cell"), size.area(), size.columns());
                let hint = size_hint(*count)
                    .filter(|_| *size == Size::USUAL)
                    .unwrap_or_default();
                write!(
                    f,
                    "found {cells}, but a {size} board has {area} and a row has {columns}{hint}"
                )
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

/// Says how to write the squarest board that has this many cells.
fn size_hint(cells: usize) -> Option<String> {
    let size = Size::all()
        .filter(|size| size.area() == cells && size.lying() == *size)
        .last()?;
    Some(format!(
        "; for a {size} board, part its rows with /, or give --size {size}"
    ))
}

/// The start of a text, short enough to quote in an error.
pub fn excerpt(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

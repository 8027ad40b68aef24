//! Why a text is no board.

use crate::game::Cell;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("no board in {0:?}; write one like 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2")]
    NoBoard(String),
    #[error("found {0} boards where one is wanted")]
    SeveralBoards(usize),
    #[error("found {}, but a board has 16 and a row has 4{}", counted(*.0, "cell"), size_hint(*.0))]
    CellCount(usize),
    #[error("found {}, but a board has 4", counted(*.0, "row"))]
    RowCount(usize),
    #[error("found {}, but a board has 4; a line of bare separators, such as \",,,\", counts as a row, so remove any that is not one", counted(*.0, "row"))]
    RowCountWithBlanks(usize),
    #[error("row {row} has {}, but a row has 4", counted(*.cells, "cell"))]
    Ragged { row: usize, cells: usize },
    #[error("the board is {rows}x{columns}, and only 4x4 is played")]
    Size { rows: usize, columns: usize },
    #[error("cell {0} holds {1:?}, which is not a number; write 0 for an empty cell")]
    NotANumber(Cell, String),
    #[error("cell {0} holds {1}, which is not a tile; tiles are 2, 4, 8 and so on")]
    NotATile(Cell, String),
    #[error(
        "cell {0} holds {1}, which is not a tile; for exponents, write \"exp\" before the board"
    )]
    PerhapsExponent(Cell, String),
    #[error("cell {0} holds {1}, but the largest tile is 131072")]
    TooLarge(Cell, String),
    #[error("cell {0} holds {1}, but exponents are whole numbers from 0 to 17")]
    NotAnExponent(Cell, String),
    #[error("cell {0} holds {1:?}, but hex cells are 0 to 9 and a to h")]
    NotAHexDigit(Cell, char),
    #[error("{0:?} is not a bitboard, which is up to 16 hexadecimal digits")]
    NotABitboard(String),
    #[error(
        "{0} can be read from either end; write \"hex\" before it if the top left comes first, or \"bitboard\" if it comes last"
    )]
    Packed(String),
    #[error("the tiles' positions do not name each cell at most once, with x and y from 0 to 3")]
    Positions,
    #[error("a bracket is never closed")]
    Unclosed,
    #[error("brackets are nested too deeply")]
    TooDeep,
    #[error("the text is over 1 MiB long")]
    TooLong,
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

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

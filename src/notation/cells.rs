//! The text of cells to a board.

use super::{BoardError, Notation, excerpt};
use crate::game::{Board, Cell};

/// The text of each cell in a row. An empty string is an empty cell.
pub type Row = Vec<String>;

/// What languages print for "nothing here".
const NOTHING: [&str; 9] = [
    "null",
    "none",
    "nil",
    "nan",
    "na",
    "<na>",
    "undefined",
    "nothing",
    "missing",
];

/// Reads 16 tiles, parted by single spaces or by `/` between rows, without allocating.
/// Harnesses send this for every move. Anything else is left to the full reader.
pub fn canonical(text: &str) -> Option<Board> {
    let mut tiles = [0_u32; 16];
    let (mut index, mut digits) = (0, 0);
    let mut row_end = None;
    for byte in text.bytes() {
        if byte.is_ascii_digit() && digits < 6 {
            tiles[index] = tiles[index] * 10 + u32::from(byte - b'0');
            digits += 1;
            continue;
        }
        let parts = match index % 4 {
            3 => matches!(byte, b' ' | b'/') && byte == *row_end.get_or_insert(byte),
            _ => byte == b' ',
        };
        if !parts || digits == 0 || index == 15 {
            return None;
        }
        (index, digits) = (index + 1, 0);
    }
    Board::from_tiles(tiles).filter(|_| index == 15 && digits > 0)
}

/// The number in a cell, which is 0 for every way to write an empty one.
pub fn number(text: &str) -> Option<f64> {
    if text.bytes().all(|byte| b".-_".contains(&byte))
        || NOTHING.iter().any(|word| text.eq_ignore_ascii_case(word))
    {
        return Some(0.0);
    }
    // Literals may end in their type: 2L, 2.0f, 2n, 2u32.
    let text = ["u8", "u16", "u32", "u64", "i32", "i64", "L", "f", "n", "u"]
        .iter()
        .find_map(|suffix| text.strip_suffix(suffix))
        .unwrap_or(text);
    let number = text.parse::<f64>();
    let number = number.or_else(|_| text.replacen(',', ".", 1).parse());
    number.ok().filter(|number| number.is_finite())
}

pub fn is_cell(text: &str) -> bool {
    number(text).is_some()
}

fn exponent(cell: Cell, text: &str, notation: Notation) -> Result<u8, BoardError> {
    let value = number(text).ok_or_else(|| BoardError::NotANumber(cell, excerpt(text)))?;
    let is_exponent = value.fract() == 0.0 && (0.0..=Board::MAX_EXPONENT.into()).contains(&value);
    let tile = value as u32;
    let error = match notation {
        Notation::Exp if is_exponent => return Ok(value as u8),
        Notation::Exp => BoardError::NotAnExponent,
        _ if value == 0.0 => return Ok(0),
        _ if tile > 1 << Board::MAX_EXPONENT => BoardError::TooLarge,
        _ if value.fract() == 0.0 && tile > 1 && tile.is_power_of_two() => {
            return Ok(tile.ilog2() as u8);
        }
        _ if is_exponent => BoardError::PerhapsExponent,
        _ => BoardError::NotATile,
    };
    Err(error(cell, excerpt(text)))
}

/// The board in four rows of four cells, or in one of 16.
pub fn board(rows: &[Row], notation: Notation) -> Result<Board, BoardError> {
    check_shape(rows)?;
    let mut board = Board::EMPTY;
    for (index, text) in (0..).zip(rows.iter().flatten()) {
        let cell = Cell(index);
        board.0[cell.index()] = match notation {
            Notation::Hex => hex_digit(cell, text.chars().next().unwrap_or('0'))?,
            _ => exponent(cell, text, notation)?,
        };
    }
    Ok(board)
}

fn check_shape(rows: &[Row]) -> Result<(), BoardError> {
    let columns = rows.first().map_or(0, Vec::len);
    match (rows.len(), rows.iter().position(|row| row.len() != 4)) {
        (4, None) => Ok(()),
        (1, _) if columns == 16 => Ok(()),
        (count, None) => Err(BoardError::RowCount(count)),
        (1, _) => Err(BoardError::CellCount(columns)),
        (count, _) if rows.iter().all(|row| row.len() == columns) => Err(BoardError::Size {
            rows: count,
            columns,
        }),
        (_, Some(index)) => Err(BoardError::Ragged {
            row: index + 1,
            cells: rows[index].len(),
        }),
    }
}

fn hex_digit(cell: Cell, digit: char) -> Result<u8, BoardError> {
    match digit {
        '.' => Ok(0),
        _ => digit
            .to_digit(u32::from(Board::MAX_EXPONENT) + 1)
            .map(|exponent| exponent as u8)
            .ok_or(BoardError::NotAHexDigit(cell, digit)),
    }
}

/// The digits of a `hex` or `bitboard` text, without its `0x` and any separators.
pub fn digits(text: &str) -> impl Iterator<Item = char> {
    let text = text.trim().trim_start_matches(['"', '\'']);
    let text = ["0x", "0X"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix))
        .unwrap_or(text);
    text.chars().filter(|&c| !" \t/_,;|'\"[]".contains(c))
}

pub fn bitboard(text: &str) -> Result<Board, BoardError> {
    let digits: String = digits(text).collect();
    let digits = digits.trim_end_matches(['u', 'U', 'l', 'L', 'n']);
    let bits = u64::from_str_radix(digits, 16)
        .ok()
        .filter(|_| digits.len() <= 16 && !digits.starts_with('+'))
        .ok_or_else(|| BoardError::NotABitboard(excerpt(text)))?;
    Ok(Board(std::array::from_fn(|cell| {
        (bits >> (4 * cell)) as u8 & 15
    })))
}

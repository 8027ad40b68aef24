//! The text of cells to a board.

use super::{BoardError, Notation, error::refuse, excerpt, words::counted};
use crate::game::{Board, Cell};

/// The text of each cell in a row. An empty string is an empty cell.
pub type Row = Vec<String>;

/// What languages print for "nothing here".
const NOTHING: &str = "null none nil nan na <na> undefined nothing missing";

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
    if let Ok(whole) = text.parse::<u32>() {
        return Some(whole.into());
    }
    // Underscores pad a cell, and brackets mark the new tile.
    let marked = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let text = marked(('(', ')')).or(marked(('[', ']'))).unwrap_or(text);
    let text = text.trim_matches('_');
    if let Some(Ok(thousands)) = text.strip_suffix(['k', 'K']).map(str::parse::<u32>) {
        let mut tiles = (10..=17).map(|exponent| 1 << exponent);
        let tile = tiles.find(|tile| [tile / 1024, tile / 1000].contains(&thousands));
        return Some(tile.map_or(1000.0 * f64::from(thousands), f64::from));
    }
    let is_nothing = |word: &str| text.eq_ignore_ascii_case(word);
    if text.chars().all(|c| ".-".contains(c)) || NOTHING.split(' ').any(is_nothing) {
        return Some(0.0);
    }
    // Literals may end in their type: 2L, 2.0f, 2n, 2u32.
    let mut types = "u8 u16 u32 u64 i32 i64 L f n u".split(' ');
    let bare = types.find_map(|suffix| text.strip_suffix(suffix));
    let number: f64 = bare.unwrap_or(text).replacen(',', ".", 1).parse().ok()?;
    number.is_finite().then_some(number)
}

pub fn is_cell(text: &str) -> bool {
    number(text).is_some()
}

fn exponent(cell: Cell, text: &str, notation: Notation) -> Result<u8, BoardError> {
    let value = match notation {
        Notation::Hex if text == "." => return Ok(0),
        Notation::Hex => {
            let hint = "but hex cells are 0 to 9 and a to h";
            let digit = u8::from_str_radix(text, 18).ok().filter(|&n| n < 18);
            return digit.map_or(refuse!("cell {cell} holds {text:?}, {hint}"), Ok);
        }
        _ => number(text),
    };
    let Some(value) = value else {
        let (text, hint) = (excerpt(text), "write 0 for an empty cell");
        return refuse!("cell {cell} holds {text:?}, which is not a number; {hint}");
    };
    let is_exponent = value.fract() == 0.0 && (0.0..=Board::MAX_EXPONENT.into()).contains(&value);
    let tile = value as u32;
    let cause = match notation {
        Notation::Exp if is_exponent => return Ok(value as u8),
        Notation::Exp => "but exponents are whole numbers from 0 to 17",
        _ if value == 0.0 => return Ok(0),
        _ if tile > 1 << Board::MAX_EXPONENT => "but the largest tile is 131072",
        _ if value.fract() == 0.0 && tile > 1 && tile.is_power_of_two() => {
            return Ok(tile.ilog2() as u8);
        }
        _ if is_exponent => "which is not a tile; for exponents, write \"exp\" before the board",
        _ => "which is not a tile; tiles are 2, 4, 8 and so on",
    };
    Err(BoardError::NotATile(cell, excerpt(text), cause))
}

/// The board in four rows of four cells, or in one of 16.
pub fn board(rows: &[Row], notation: Notation) -> Result<Board, BoardError> {
    let columns = rows.first().map_or(0, Vec::len);
    match (rows.len(), rows.iter().position(|row| row.len() != 4)) {
        (4, None) => {}
        (1, _) if columns == 16 => {}
        (count, None) => return refuse!("found {}, but a board has 4", counted(count, "row")),
        (1, _) => return Err(BoardError::CellCount(columns)),
        (count, _) if rows.iter().all(|row| row.len() == columns) => {
            return refuse!("the board is {count}x{columns}, and only 4x4 is played");
        }
        (_, Some(row)) => {
            let cells = counted(rows[row].len(), "cell");
            return refuse!("row {} has {cells}, but a row has 4", row + 1);
        }
    }
    let mut board = Board::EMPTY;
    for (index, text) in (0..).zip(rows.iter().flatten()) {
        board.0[usize::from(index)] = exponent(Cell(index), text, notation)?;
    }
    Ok(board)
}

/// The digits of a `hex` or `bitboard` text, without its `0x` and any separators.
pub fn digits(text: &str) -> impl Iterator<Item = char> {
    let text = text.trim().trim_start_matches(['"', '\'']);
    let bare = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let is_digit = |&c: &char| !" \t/_,;|'\"[]".contains(c);
    bare.unwrap_or(text).chars().filter(is_digit)
}

pub fn bitboard(text: &str) -> Result<Board, BoardError> {
    let digits: String = digits(text).collect();
    let digits = digits.trim_end_matches(['u', 'U', 'l', 'L', 'n']);
    let (text, rule) = (excerpt(text), "up to 16 hexadecimal digits");
    match u64::from_str_radix(digits, 16) {
        Ok(bits) if digits.len() <= 16 && !digits.starts_with('+') => {
            Ok(Board(std::array::from_fn(|n| (bits >> (4 * n)) as u8 & 15)))
        }
        _ => refuse!("{text:?} is not a bitboard, which is {rule}"),
    }
}

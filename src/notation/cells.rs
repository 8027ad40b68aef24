//! The text of cells to a board.

use super::{Fault, Notation, Parsed, Style, error::refuse, excerpt, words::counted};
use crate::game::{Board, Cell, Grid, Size, tile};

/// The text of each cell in a row. An empty string is an empty cell.
pub type Row = Vec<String>;

/// What languages print for "nothing here".
const NOTHING: &str = "null none nil nan na <na> undefined nothing missing";

/// Reads tiles parted by single spaces, with `/` between rows or 16 in one, without allocating.
/// Harnesses send this for every move. Anything else is left to the full reader.
pub fn canonical(text: &str, style: Style) -> Option<Grid> {
    let (mut exponents, mut count, mut columns) = ([0; 64], 0, 0);
    let (mut tile, mut digits, mut row_start) = (0_u128, 0, 0);
    for byte in text.bytes().chain(*b"/") {
        if byte.is_ascii_digit() && digits < 20 {
            (tile, digits) = (tile * 10 + u128::from(byte - b'0'), digits + 1);
            continue;
        } else if !matches!(byte, b' ' | b'/') || digits == 0 || tile == 1 || tile.count_ones() > 1
        {
            return None;
        }
        *exponents.get_mut(count)? = tile.trailing_zeros() as u8 % 128;
        (count, tile, digits) = (count + 1, 0, 0);
        if byte == b'/' {
            columns = if row_start == 0 { count } else { columns };
            (count - std::mem::replace(&mut row_start, count) == columns).then_some(())?;
        }
    }
    let whole = (count == columns).then(|| style.expected());
    let size = whole.or_else(|| Size::new(count / columns, columns))?;
    let board = style.admit(Grid::from_exponents(size, &exponents[..count])?);
    board.ok().filter(|_| style.notation == Notation::Tiles)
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
    if text.chars().all(|c| ".- ".contains(c)) || NOTHING.split(' ').any(is_nothing) {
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

fn exponent(cell: Cell, text: &str, notation: Notation, size: Size) -> Parsed<u8> {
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
    let most = size.max_exponent();
    let is_exponent = value.fract() == 0.0 && (0.0..=most.into()).contains(&value);
    let whole = text.parse().unwrap_or(value as u128);
    let cause = match notation {
        Notation::Exp if is_exponent => return Ok(value as u8),
        Notation::Exp => format!("but exponents are whole numbers from 0 to {most}"),
        _ if value == 0.0 => return Ok(0),
        _ if whole > tile(most) => format!("but the largest tile is {}", tile(most)),
        _ if value.fract() == 0.0 && whole > 1 && whole.is_power_of_two() => {
            return Ok(whole.ilog2() as u8);
        }
        _ if is_exponent => {
            "which is not a tile; for exponents, write \"exp\" before the board".into()
        }
        _ => "which is not a tile; tiles are 2, 4, 8 and so on".into(),
    };
    refuse!(Fault::NotATile => "cell {cell} holds {}, {cause}", excerpt(text))
}

/// The size that rows give. One row holds all the cells of the size that is expected.
fn size_of(rows: &[Row], style: Style) -> Parsed<Size> {
    let expected = style.expected();
    let alike = |columns: usize| rows.iter().filter(|row| row.len() == columns).count();
    let (area, usual) = (expected.area(), expected.columns());
    let widths = rows.iter().take(9).map(Vec::len).chain([usual]);
    let columns = widths.max_by_key(|&width| alike(width)).unwrap_or(usual);
    match (rows.len(), rows.iter().position(|row| row.len() != columns)) {
        (1, _) if columns == area => Ok(expected),
        (1, _) if columns != usual => {
            let fits = |size: &Size| size.area() == columns && size.lying() == *size;
            let other = Size::all()
                .filter(fits)
                .last()
                .filter(|_| expected == Size::USUAL);
            let hint =
                |size| format!("; for a {size} board, part its rows with /, or give --size {size}");
            let cells = counted(columns, "cell");
            let hint = other.map(hint).unwrap_or_default();
            let fault = [Fault::Other, Fault::Stray][usize::from(columns < 4)];
            refuse!(fault => "found {cells}, but a {expected} board has {area} and a row has {usual}{hint}")
        }
        (count, None) if let Some(size) = Size::new(count, columns) => Ok(size),
        (count, None) if columns == usual => {
            let (found, wanted) = (counted(count, "row"), expected.rows());
            refuse!("found {found}, but a {expected} board has {wanted}")
        }
        (count, None) => refuse!("the board is {count}x{columns}, and sizes go from 2x2 to 8x8"),
        (_, Some(row)) => {
            let cells = counted(rows[row].len(), "cell");
            refuse!("row {} has {cells}, but a row has {columns}", row + 1)
        }
    }
}

/// The board in these rows of cells.
pub fn board(rows: &[Row], style: Style) -> Parsed {
    let mut board = style.admit(Grid::empty(size_of(rows, style)?))?;
    for (cell, text) in board.size().cells().zip(rows.iter().flatten()) {
        board.cells[usize::from(cell.0)] = exponent(cell, text, style.notation, board.size())?;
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

pub fn bitboard(text: &str) -> Parsed {
    let digits: String = digits(text).collect();
    let digits = digits.trim_end_matches(['u', 'U', 'l', 'L', 'n']);
    let (text, rule) = (excerpt(text), "up to 16 hexadecimal digits");
    match u64::from_str_radix(digits, 16) {
        Ok(bits) if digits.len() <= 16 && !digits.starts_with('+') => {
            Ok(Board(std::array::from_fn(|n| (bits >> (4 * n)) as u8 & 15)).into())
        }
        _ => refuse!("{text:?} is not a bitboard, which is {rule}"),
    }
}

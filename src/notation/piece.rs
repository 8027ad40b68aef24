//! Tells what one line of plain cells is: a board, a row of one, a gap or a title.

use super::cells::{Row, is_cell};
use super::error::refuse;
use super::plain::count_cells;
use super::{BoardError, Notation, Style, cells, log, plain};
use crate::game::Grid;

pub enum Piece {
    /// A line of words.
    Title,
    /// A blank line, or a line of a table's frame.
    Gap,
    Row(Row),
    /// Not as wide as a row of 4x4, and a row only if more like it follow.
    OtherRow(Row),
    Whole(Result<Grid, BoardError>),
}

impl Piece {
    /// One row of the expected width is a row.
    pub fn of(mut rows: Vec<Row>, style: Style) -> Self {
        match &rows[..] {
            [row] if row.len() == style.expected().columns() => Self::Row(rows.remove(0)),
            // Its first cell may be its label.
            [row] if row.len() == style.expected().columns() + 1 => Self::OtherRow(rows.remove(0)),
            [row]
                if style.size.is_none()
                    && !style.notation.is_packed()
                    && (2..=8).contains(&row.len()) =>
            {
                Self::OtherRow(rows.remove(0))
            }
            _ => Self::Whole(cells::board(&rows, style)),
        }
    }

    pub fn into_board(self, style: Style) -> Result<Grid, BoardError> {
        match self {
            Self::Whole(board) => board,
            Self::Row(row) | Self::OtherRow(row) => cells::board(&[row], style),
            _ => refuse!("found no cells"),
        }
    }

    /// Whether it has the shape of a row or a board, and no words among its cells.
    pub fn is_sound(&self) -> bool {
        match self {
            Self::Row(row) => row.iter().all(|text| is_cell(text)),
            other => matches!(other, Self::Whole(Ok(_) | Err(BoardError::NotATile(..)))),
        }
    }
}

/// The notation that a word at the start of a line names, and the rest of the line.
pub fn named_notation(line: &str) -> (Option<Notation>, &str) {
    let text = line.trim_start();
    let rest = text.trim_start_matches(char::is_alphanumeric);
    let cells = rest.strip_prefix([':', '=', ',', ';', '\t']);
    match Notation::named(&text[..text.len() - rest.len()]) {
        None | Some(Notation::Tiles) => (None, line),
        named => (named, cells.unwrap_or(rest)),
    }
}

/// Reads a cleaned line. A label may stand before its cells, and in a log, any words around them.
pub fn read(line: &str, style: Style, is_log: bool) -> Piece {
    let part = |text: &str| {
        let (named, rest) = named_notation(text);
        read_cells(rest, style.named(named))
    };
    let whole = read_cells(line, style);
    if whole.is_sound() && !log::is_stamp(line) || matches!(whole, Piece::Gap) {
        return whole;
    }
    let spans = is_log.then(|| log::spans(line, style));
    if let Some(piece) = spans.into_iter().flatten().map(part).find(Piece::is_sound) {
        return piece;
    }
    let labelled = line.rsplit_once([':', '=', ']']);
    let Some((_, rest)) = labelled.filter(|(label, _)| count_cells(label) < 4) else {
        return whole;
    };
    match (part(rest), count_cells(rest)) {
        (row @ Piece::Row(_), count)
            if count + 1 >= style.expected().columns() && !log::is_stamp(line) =>
        {
            row
        }
        (Piece::OtherRow(row), 5) if !log::is_stamp(line) => Piece::OtherRow(row),
        (board @ Piece::Whole(_), count) if count > 5 || named_notation(rest).0.is_some() => board,
        _ => Piece::Title,
    }
}

fn read_cells(line: &str, style: Style) -> Piece {
    let word = line.trim();
    let is_hex = word.len() == 16 && word.chars().all(|digit| digit.is_digit(18));
    let is_number = word.starts_with("0x") && word.chars().all(char::is_alphanumeric);
    let rows = if is_rule(line)
        || word.is_empty() && line.matches('\t').count() + 1 != style.expected().columns()
    {
        return Piece::Gap;
    } else if style.notation.is_packed() {
        let strays = cells::digits(line).filter(|&c| !c.is_digit(18) && c != '.');
        let digits: Row = cells::digits(line).map(String::from).collect();
        if digits.is_empty() || strays.count() > 1 && word.starts_with(char::is_alphabetic) {
            return Piece::Title;
        } else if style.notation == Notation::Bitboard {
            return Piece::Whole(cells::bitboard(line).and_then(|board| style.admit(board)));
        }
        vec![digits]
    } else if is_hex || is_number {
        return Piece::Whole(refuse!(
            "{word:.40} can be read from either end; write \"hex\" before it if the top left comes first, or \"bitboard\" if it comes last"
        ));
    } else {
        plain::rows(line)
    };
    match !style.notation.is_packed() && is_title(&rows) {
        true => Piece::Title,
        false => Piece::of(rows, style),
    }
}

/// `+----+----+` and `|---|---|` are rules, and `- - - -` is a row of empty cells.
fn is_rule(line: &str) -> bool {
    let runs = ["+", "---", "==", "~~", "**", "_____", ":-", "-:"];
    line.chars().all(|c| "+-=|:_~* \t".contains(c)) && runs.iter().any(|run| line.contains(run))
}

/// Whether the words in a line outweigh its cells.
fn is_title(rows: &[Row]) -> bool {
    let texts = Vec::from_iter(rows.iter().flatten().filter(|text| !text.is_empty()));
    let words = Vec::from_iter(texts.iter().filter(|text| !is_cell(text)));
    let is_row = matches!(rows, [row] if row.len() == 4);
    match (words.len(), texts.len() - words.len()) {
        (0, 0) => !is_row,
        (_, 0) => true,
        // A slip of one key among cells is a bad cell.
        _ if words.iter().all(|word| word.chars().count() == 1) => false,
        // A spreadsheet's title starts in its first column.
        _ if is_row && texts.len() < 4 && is_cell(&rows[0][0]) => false,
        (_, 1..=3) if !is_row && !is_cell(texts[0]) => true,
        (words, cells) => words >= cells,
    }
}

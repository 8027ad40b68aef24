//! Tells what one line is: a board, a row of one, a rule or a title.

use super::{
    BoardError, Notation,
    cells::{self, Row, is_cell},
    excerpt,
    nested::{self, Candidate},
    plain, tree,
};
use crate::game::Board;

pub enum Piece {
    /// A line without cells; a blank one too.
    Title,
    /// A line of a table's frame.
    Rule,
    /// A line of four cells, or of five, of which the first may be the row's label.
    Row(Row),
    /// The start of a board that goes on to a closing bracket.
    Open,
    Whole(Vec<Result<Board, BoardError>>),
}

impl Piece {
    fn refused(error: BoardError) -> Self {
        Self::Whole(vec![Err(error)])
    }

    fn from_rows(mut rows: Vec<Row>, notation: Notation) -> Self {
        match &rows[..] {
            [row] if matches!(row.len(), 4 | 5) => Self::Row(rows.remove(0)),
            _ => Self::Whole(vec![cells::board(&rows, notation)]),
        }
    }
}

/// Reads a cleaned line. Also gives the notation that a word in front of it names.
pub fn read(line: &str, notation: Notation) -> (Option<Notation>, Piece) {
    let (named, rest) = named_notation(line);
    match (named, read_as(rest, named.unwrap_or(notation))) {
        (Some(_), Piece::Title) if rest.contains(char::is_alphanumeric) => {
            (None, Piece::refused(BoardError::NoBoard(excerpt(line))))
        }
        read => read,
    }
}

fn named_notation(line: &str) -> (Option<Notation>, &str) {
    let text = line.trim_start();
    let end = text.find(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    match clap::ValueEnum::from_str(word, true) {
        Ok(notation) if notation != Notation::Tiles => {
            let rest = rest
                .strip_prefix([':', '=', ',', ';', '\t'])
                .unwrap_or(rest);
            (Some(notation), rest)
        }
        _ => (None, line),
    }
}

fn read_as(line: &str, notation: Notation) -> Piece {
    if is_rule(line) {
        return Piece::Rule;
    }
    if matches!(notation, Notation::Hex | Notation::Bitboard) {
        return read_packed(line, notation);
    }
    let word = line.trim();
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && (word.starts_with("0x")
            || (word.len() == 16 && word.chars().all(|digit| digit.is_digit(18))))
    {
        return Piece::refused(BoardError::Packed(excerpt(word)));
    }
    if line.contains(['[', '(', '{']) {
        if tree::opens_board(line) {
            return Piece::Open;
        }
        if let Some(piece) = read_nested(line, notation) {
            return piece;
        }
    }
    // A label, a tag or a timestamp may stand before the cells.
    if let Some((label, rest)) = line.rsplit_once([':', '=', ']'])
        && count_cells(label) < 4
    {
        let (named, piece) = read(rest, notation);
        let is_cells = match piece {
            Piece::Row(_) => count_cells(rest) > 2,
            Piece::Whole(_) => named.is_some() || count_cells(rest) > 5,
            _ => false,
        };
        return if is_cells { piece } else { Piece::Title };
    }
    let rows = plain::rows(line);
    if is_title(&rows) {
        Piece::Title
    } else {
        Piece::from_rows(rows, notation)
    }
}

fn count_cells(text: &str) -> usize {
    let texts = plain::rows(text).into_iter().flatten();
    texts
        .filter(|text| !text.is_empty() && is_cell(text))
        .count()
}

fn read_nested(line: &str, notation: Notation) -> Option<Piece> {
    let mut candidates = nested::candidates(line);
    if let [Candidate::Rows(rows)] = &mut candidates[..] {
        return Some(Piece::from_rows(std::mem::take(rows), notation));
    }
    if candidates.is_empty() {
        let is_data = match line.trim().as_bytes() {
            [b'{', ..] | [b'[', b'[' | b']', ..] => true,
            [b'[', inner @ .., b']'] => inner.contains(&b','),
            _ => false,
        };
        return is_data.then(|| Piece::refused(BoardError::NoBoard(excerpt(line))));
    }
    let boards = candidates.into_iter().map(|candidate| match candidate {
        Candidate::Rows(rows) => cells::board(&rows, notation),
        // Quotes inside quotes need escapes, which stay as they are, so this cannot go deep.
        Candidate::Text(text) if text.len() < line.len() => super::parse_board(text, notation),
        Candidate::Text(text) => Err(BoardError::NoBoard(excerpt(text))),
        Candidate::Refused(error) => Err(error),
    });
    Some(Piece::Whole(boards.collect()))
}

fn read_packed(line: &str, notation: Notation) -> Piece {
    let digits: Row = cells::digits(line).map(String::from).collect();
    let strays = cells::digits(line)
        .filter(|&c| !c.is_digit(18) && c != '.')
        .count();
    let starts_with_letter = line.trim_start().starts_with(char::is_alphabetic);
    if digits.is_empty() || (strays > 1 && starts_with_letter) {
        Piece::Title
    } else if notation == Notation::Bitboard {
        Piece::Whole(vec![cells::bitboard(line)])
    } else {
        Piece::from_rows(vec![digits], notation)
    }
}

/// `+----+----+` and `|---|---|` are rules, and `- - - -` is a row of empty cells.
fn is_rule(line: &str) -> bool {
    line.chars().all(|c| "+-=|:_~* \t".contains(c))
        && ["+", "---", "==", "~~", "**", "_____", ":-", "-:"]
            .iter()
            .any(|run| line.contains(run))
}

/// Whether the words in a line outweigh its cells.
fn is_title(rows: &[Row]) -> bool {
    let texts = || rows.iter().flatten().filter(|text| !text.is_empty());
    let words = || texts().filter(|text| !is_cell(text));
    let (word_count, cell_count) = (words().count(), texts().count() - words().count());
    let width = match rows {
        [row] => row.len(),
        _ => 0,
    };
    // A slip of one key among cells is a bad cell.
    let are_slips = words().all(|word| word.chars().count() == 1);
    match (word_count, cell_count) {
        (0, 0) => !matches!(width, 4 | 16),
        (0, _) => false,
        (_, 0) => true,
        _ if are_slips => false,
        // A spreadsheet's title starts in its first column.
        _ if width == 4 && texts().count() < 4 && is_cell(&rows[0][0]) => false,
        (_, 1..=3) if width != 4 && texts().next().is_some_and(|text| !is_cell(text)) => true,
        _ => word_count >= cell_count,
    }
}

//! Finds the boards in a run of lines, so that one bad board never shifts the next.

use std::collections::VecDeque;

use super::{
    BoardError, MAX_LINE, Notation,
    cells::{self, Row},
    clean::clean,
    excerpt,
    piece::{self, Piece},
    tree,
};
use crate::game::Board;

/// A board or its error, and the line on which it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub line: u64,
    pub board: Result<Board, BoardError>,
}

/// A row of the board being read.
struct PendingRow {
    line: u64,
    cells: Row,
    /// Whether its cells are parted by bars, and whether a rule stands above it.
    barred: bool,
    ruled: bool,
}

/// The text of a board whose brackets are still open.
struct Bracketed {
    line: u64,
    text: String,
    depth: usize,
    has_digits: bool,
    has_keys: bool,
}

/// Takes lines one at a time. Empty it with `pop` after each, and after `finish`.
#[derive(Default)]
pub struct BoardStream {
    notation: Notation,
    /// The notation that a word gave to the board being read.
    named: Option<Notation>,
    rows: Vec<PendingRow>,
    bracketed: Option<Bracketed>,
    after_rule: bool,
    /// Whether a row since the last title had only blanks, and may have been meant as a gap.
    saw_blank_row: bool,
    /// The line of a heading that names the columns, below which rows may have labels.
    heading: Option<u64>,
    found: VecDeque<Found>,
}

impl BoardStream {
    pub fn new(notation: Notation) -> Self {
        Self {
            notation,
            ..Self::default()
        }
    }

    /// The next board or error that the lines so far have settled.
    pub fn pop(&mut self) -> Option<Found> {
        self.found.pop_front()
    }

    pub fn push(&mut self, number: u64, line: &str) {
        if self.notation() == Notation::Tiles
            && self.bracketed.is_none()
            && let Some(board) = cells::canonical(line)
        {
            self.finish();
            return self.emit(number, Ok(board));
        }
        let line = clean(line);
        if self.continue_brackets(&line) {
            return;
        }
        let (named, piece) = piece::read(&line, self.notation());
        if named.is_some() {
            self.finish();
            self.named = named;
        }
        match piece {
            Piece::Rule => return self.rule(&line),
            Piece::Row(cells) => self.row(number, cells, line.contains('|')),
            // A word alone on its line applies to the board below it.
            Piece::Title if named.is_some() => {}
            Piece::Title => {
                self.finish();
                self.saw_blank_row = false;
                let letters = line.chars().filter(|c| c.is_alphanumeric());
                let is_heading = letters.map(|c| c.to_ascii_lowercase()).eq('a'..='d');
                self.heading = is_heading.then_some(number);
            }
            Piece::Open => {
                self.drop_rows();
                self.bracketed = Some(Bracketed {
                    line: number,
                    text: String::new(),
                    depth: 0,
                    has_digits: false,
                    has_keys: false,
                });
                self.extend_brackets(&line);
            }
            Piece::Whole(boards) => {
                self.finish();
                boards
                    .into_iter()
                    .for_each(|board| self.emit(number, board));
            }
        }
        self.after_rule = false;
    }

    /// Ends the board being read, as the end of the input does.
    pub fn finish(&mut self) {
        if let Some(bracketed) = self.bracketed.take() {
            self.emit(bracketed.line, Err(BoardError::Unclosed));
        }
        self.drop_rows();
        (self.named, self.heading, self.after_rule) = (None, None, false);
    }

    /// Ends the board being read, and counts a line as one error.
    pub(super) fn refuse(&mut self, line: u64, error: BoardError) {
        self.finish();
        self.emit(line, Err(error));
    }

    fn notation(&self) -> Notation {
        self.named.unwrap_or(self.notation)
    }

    fn emit(&mut self, line: u64, board: Result<Board, BoardError>) {
        self.found.push_back(Found { line, board });
    }

    fn drop_rows(&mut self) {
        if let Some(first) = self.rows.first() {
            let error = if self.saw_blank_row {
                BoardError::RowCountWithBlanks
            } else {
                BoardError::RowCount
            };
            self.emit(first.line, Err(error(self.rows.len())));
            self.rows.clear();
        }
    }

    fn row(&mut self, line: u64, mut cells: Row, barred: bool) {
        let count = self.rows.len();
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        if count == 0 && self.notation() == Notation::Tiles && filled.eq(["0", "1", "2", "3"]) {
            self.heading = Some(line);
            return;
        }
        if cells.len() == 5 {
            let label = cells.remove(0).parse::<usize>();
            if self.heading.is_none() || !label.is_ok_and(|n| n == count || n == count + 1) {
                return self.refuse(line, BoardError::CellCount(5));
            }
        }
        self.saw_blank_row |= !barred && cells.iter().all(String::is_empty);
        let ruled = self.after_rule;
        // One rule among unruled rows parted two boards.
        if count == 2 && self.rows[1].ruled && !ruled && !barred {
            let stray = self.rows.remove(0);
            self.emit(stray.line, Err(BoardError::RowCount(1)));
        }
        self.rows.push(PendingRow {
            line,
            cells,
            barred,
            ruled,
        });
        if self.rows.len() == 4 {
            let line = self.rows[0].line;
            let rows: Vec<Row> = self.rows.drain(..).map(|row| row.cells).collect();
            self.emit(line, cells::board(&rows, self.notation()));
            self.finish();
        }
    }

    fn rule(&mut self, line: &str) {
        let is_markdown = line.trim_start().starts_with('|') && !line.contains('+');
        match &self.rows[..] {
            // Markdown needs a heading, which people leave blank.
            [top] if is_markdown && top.barred && !top.ruled && top.cells.concat().is_empty() => {
                self.rows.clear();
            }
            // Two rules, or the first since the top row, end a table.
            [_, ..] if self.after_rule => self.drop_rows(),
            [_, .., last] if !last.ruled => self.drop_rows(),
            _ => {}
        }
        self.after_rule = true;
    }

    /// Takes the line if it belongs to an open bracket, and gives that bracket up if not.
    fn continue_brackets(&mut self, line: &str) -> bool {
        let Some(open) = &self.bracketed else {
            return false;
        };
        let start = line.trim();
        let is_value = open.has_keys && open.text.trim_end().ends_with([':', '=']);
        let is_member = open.has_keys && !start.starts_with(['{', '[']) && start.contains(':');
        let is_bare = open.depth == 1 && !open.has_digits;
        let starts_afresh = match piece::read(line, self.notation()).1 {
            _ if start.is_empty() => true,
            _ if is_value || is_member => false,
            Piece::Whole(boards) => {
                boards.iter().all(Result::is_ok) && tree::depth_after(open.depth, line) > 0
            }
            Piece::Open => !is_bare && (start.contains("[[") || start.contains("((")),
            Piece::Title => {
                !open.has_keys
                    && start.starts_with(char::is_alphabetic)
                    && !start.contains([']', ')', '='])
            }
            Piece::Row(_) | Piece::Rule => false,
        };
        if !starts_afresh {
            self.extend_brackets(line);
        } else if is_bare && !start.is_empty() && !start.starts_with(char::is_alphabetic) {
            // A list with a board on each line, which is answered as it comes.
            self.bracketed = None;
        } else {
            self.finish();
        }
        !starts_afresh
    }

    fn extend_brackets(&mut self, line: &str) {
        let Some(mut open) = self.bracketed.take() else {
            return;
        };
        open.text.extend([line, " "]);
        open.depth = tree::depth_after(open.depth, line);
        open.has_digits |= line.contains(|c: char| c.is_ascii_digit());
        open.has_keys |=
            line.contains(':') && !open.text.trim_start().starts_with(char::is_alphanumeric);
        let boards = match open.depth {
            _ if open.text.len() > MAX_LINE => vec![Err(BoardError::TooLong)],
            0 => match piece::read(&open.text, self.notation()).1 {
                Piece::Whole(boards) => boards,
                Piece::Row(cells) => vec![Err(BoardError::CellCount(cells.len()))],
                _ => vec![Err(BoardError::NoBoard(excerpt(&open.text)))],
            },
            _ => return self.bracketed = Some(open),
        };
        self.finish();
        boards
            .into_iter()
            .for_each(|board| self.emit(open.line, board));
    }
}

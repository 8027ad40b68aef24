//! Joins the rows of a drawn board. They must be evenly parted, by blank lines or rules.

use super::cells::{self, Row};
use super::{BoardError, Notation, stream::Stream};

/// The most rows that wait for the end of their block.
const MOST_HELD: usize = 4000;

#[derive(Default)]
pub struct Rows {
    lines: Vec<u64>,
    held: Vec<Row>,
    /// The blank lines and rules since the last row, and those between the first two.
    gap: usize,
    first_gap: usize,
    /// Whether a heading names the columns, so that rows may have labels.
    pub has_heading: bool,
    /// Whether a spreadsheet's title stands above. Its empty row looks like a board's top.
    pub under_title: bool,
}

fn is_blank(row: &Row) -> bool {
    row.iter().all(String::is_empty)
}

impl Rows {
    /// Whether only the number of rows can tell if the first is a part of a board.
    fn is_in_doubt(&self) -> bool {
        self.under_title && self.held.first().is_some_and(is_blank)
    }

    fn remove_first(&mut self) -> (u64, Row) {
        (self.lines.remove(0), self.held.remove(0))
    }
}

impl Stream {
    pub fn add_gap(&mut self) {
        self.rows.gap += 1;
        if self.rows.held.len() > 1 && self.rows.gap > self.rows.first_gap {
            self.finish();
        }
    }

    /// A `barred` row has bars between its cells.
    pub fn add_row(&mut self, line: u64, mut row: Row, barred: bool) {
        let (notation, rows) = (self.notation(), &mut self.rows);
        let (count, gap) = (rows.held.len(), std::mem::take(&mut rows.gap));
        let filled = row.iter().filter(|cell| !cell.is_empty());
        if count == 0 && notation == Notation::Tiles && filled.eq(["0", "1", "2", "3"]) {
            return rows.has_heading = true;
        }
        let is_label = |label: usize| rows.has_heading && (count..=count + 1).contains(&label);
        if row.len() == 5 && !row.remove(0).parse().is_ok_and(is_label) {
            return self.add(line, Err(BoardError::CellCount(5)));
        }
        let first_gap = std::mem::replace(&mut rows.first_gap, gap);
        match count {
            _ if count < 2 || gap == first_gap => {}
            // Markdown rules off its heading, which people leave blank or use as the top row.
            2 if barred && is_blank(&rows.held[0]) => drop(rows.remove_first()),
            2 if barred => {}
            2 => {
                let (line, stray) = rows.remove_first();
                self.emit(line, cells::board(&[stray], notation));
            }
            _ => self.finish_rows(),
        }
        self.rows.lines.push(line);
        self.rows.held.push(row);
        let most = if self.rows.is_in_doubt() {
            MOST_HELD
        } else {
            4
        };
        if self.rows.held.len() == most {
            self.finish();
        }
    }

    /// Ends the block of rows.
    pub fn finish_rows(&mut self) {
        let (notation, mut rows) = (self.notation(), std::mem::take(&mut self.rows));
        if rows.is_in_doubt() && rows.held.len() % 4 == 1 {
            rows.remove_first();
        }
        let Rows { lines, held, .. } = rows;
        let size = if held.len() % 4 == 0 { 4 } else { held.len() };
        for (lines, rows) in lines.chunks(size).zip(held.chunks(size)) {
            let mut board = cells::board(rows, notation);
            if let Err(BoardError::Other(cause)) = &mut board
                && size != 4
                && rows.iter().any(is_blank)
            {
                *cause += "; a line of bare separators, such as \",,,\", counts as a row";
            }
            self.emit(lines[0], board);
        }
    }
}

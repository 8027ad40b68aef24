//! Joins rows into boards. Four clear rows are a board at once. Any others wait for the end of their
//! block, and are read in the way that makes them come out in fours.

use std::collections::HashSet;

use super::{BoardError, Notation, cells, cells::Row, nested::is_board_key, stream::Stream};

/// The most rows that wait for the end of their block.
const MOST_HELD: usize = 4000;

/// A row with its line, the blank lines and rules before it, and its kind.
struct Held(Row, u64, usize, Kind);

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Kind {
    /// Perhaps only a spacer: a spreadsheet's `,,,`, or Markdown's `| - | - | - | - |`.
    Bare,
    Plain,
    /// Above plain rows, perhaps only a remark: `visits: [45, 45, 0, 33]`.
    Labelled,
}

#[derive(Default)]
pub struct Rows {
    held: Vec<Held>,
    gap: usize,
    /// Whether a heading names the columns, so that rows may have labels.
    pub has_heading: bool,
    pub under_title: bool,
}

/// The rows of an evenly parted run, without those that only space or label it.
fn without_spacers(run: &[Held], under_title: bool) -> Vec<&Held> {
    let is_bare = |at: usize| run[at].3 == Kind::Bare;
    let cells = run.iter().filter(|h| h.3 != Kind::Bare).flat_map(|h| &h.0);
    let empties = HashSet::<_>::from_iter(cells.filter(|cell| cells::number(cell) == Some(0.0)));
    let is_alien = |at: usize| !empties.is_empty() && !empties.contains(&run[at].0[0]);
    let is_spaced = |&from: &usize| run.len() > 8 && (from..run.len()).step_by(5).all(is_bare);
    let fifth = [4, 0].into_iter().find(is_spaced);
    let rule = (0..run.len().min(2)).find(|&at| is_bare(at) && run[at].0[0] == "-");
    let has_top = under_title || rule.is_some() || run.len() == 1;
    let is_remark = run[0].3 == Kind::Labelled || has_top && run[0].0.concat().is_empty();
    let skips = |reading, at| match reading {
        0 => is_bare(at) && (is_alien(at) || Some(at % 5) == fifth),
        1 | 2 => Some(at) == rule || reading == 2 && at == 0 && is_remark,
        _ => reading == 3 && is_bare(at) && run.len() < 8,
    };
    let kept = |reading| (0..run.len()).filter(move |&at| !skips(reading, at));
    let reading = (0..4).find(|&reading| kept(reading).count() % 4 == 0);
    kept(reading.unwrap_or(4)).map(|at| &run[at]).collect()
}

impl Rows {
    /// The gap between the rows of one board, where a larger one parts two boards.
    fn least_gap(&self) -> usize {
        self.held.iter().skip(1).map(|h| h.2).min().unwrap_or(0)
    }
}

impl Stream {
    /// No more rows are coming for now, so a board need not wait for them.
    #[cfg(feature = "analysis")]
    pub fn pause(&mut self) {
        if self.rows.held.len() >= 4 {
            self.finish();
        }
    }

    pub fn add_gap(&mut self) {
        self.rows.gap += 1;
        // One blank line may have strayed into a board.
        let most = self.rows.least_gap() + usize::from(self.rows.held.len() < 4);
        if self.rows.held.len() > 1 && self.rows.gap > most {
            self.finish();
        }
    }

    pub fn add_row(&mut self, line: u64, mut row: Row, text: &str) {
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
        let kind = match (text.rsplit_once([':', '=']), text.contains('|')) {
            (Some((label, _)), _) if !label.split([' ', '_']).any(is_board_key) => Kind::Labelled,
            (_, true) if count < 2 && gap == 0 && row == ["-"; 4] => Kind::Bare,
            (_, false) if row.concat().is_empty() => Kind::Bare,
            _ => Kind::Plain,
        };
        rows.held.push(Held(row, line, gap, kind));
        let [first, rest @ ..] = &rows.held[count.saturating_sub(3)..] else {
            return;
        };
        let is_clear = first.3 != Kind::Bare && rest.iter().all(|h| h.2 == gap && h.3 >= first.3);
        let is_apart = || first.2 > gap || rows.held[count - 4].3 > first.3;
        if is_clear && (count == 3 || count > 3 && is_apart()) || count + 1 == MOST_HELD {
            self.finish();
        }
    }

    /// Ends the block of rows.
    pub fn finish_rows(&mut self) {
        let (notation, rows) = (self.notation(), std::mem::take(&mut self.rows));
        let (mut rest, least) = (&rows.held[..], rows.least_gap());
        while !rest.is_empty() {
            let is_end = |&at: &usize| rest.get(at).map_or(at == rest.len(), |next| next.2 > least);
            // Runs that make up four rows between them are one board.
            let end = [4].into_iter().chain(1..).find(is_end).unwrap_or(1);
            let run = without_spacers(&rest[..end], rows.under_title);
            rest = &rest[end..];
            let in_fours = run.len().is_multiple_of(4);
            for held in run.chunks(if in_fours { 4 } else { run.len() }) {
                let cells = Vec::from_iter(held.iter().map(|held| held.0.clone()));
                self.emit(held[0].1, cells::board(&cells, notation));
            }
        }
    }
}

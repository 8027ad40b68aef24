//! Joins rows into boards. Clear rows that make the expected size are a board at once. Any others
//! wait for the end of their block, and are read in the way that makes them come out even.

use std::collections::HashSet;

use super::{Item, Notation, cells, cells::Row, nested::is_board_key, stream::Stream};
use crate::game::Size;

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
fn without_spacers(run: &[Held], under_title: bool, height: usize) -> Vec<&Held> {
    let is_bare = |at: usize| run[at].3 == Kind::Bare;
    let cells = run.iter().filter(|h| h.3 != Kind::Bare).flat_map(|h| &h.0);
    let empties = HashSet::<_>::from_iter(cells.filter(|cell| cells::number(cell) == Some(0.0)));
    let is_alien = |at: usize| !empties.is_empty() && !empties.contains(&run[at].0[0]);
    let is_spaced = |&from: &usize| {
        run.len() > 2 * height && (from..run.len()).step_by(height + 1).all(is_bare)
    };
    let spacer = [height, 0].into_iter().find(is_spaced);
    let rule = (0..run.len().min(2)).find(|&at| is_bare(at) && run[at].0[0] == "-");
    let has_top = under_title || rule.is_some() || run.len() == 1;
    let is_remark = run[0].3 == Kind::Labelled || has_top && run[0].0.concat().is_empty();
    let skips = |reading, at| match reading {
        0 => is_bare(at) && (is_alien(at) || Some(at % (height + 1)) == spacer),
        1 | 2 => Some(at) == rule || reading == 2 && at == 0 && is_remark,
        _ => reading == 3 && is_bare(at) && run.len() < 2 * height,
    };
    let kept = |reading| (0..run.len()).filter(move |&at| !skips(reading, at));
    let reading = (0..4).find(|&reading| kept(reading).count() % height == 0);
    kept(reading.unwrap_or(4)).map(|at| &run[at]).collect()
}

impl Rows {
    /// The gap between the rows of one board, where a larger one parts two boards.
    fn least_gap(&self) -> usize {
        self.held.iter().skip(1).map(|h| h.2).min().unwrap_or(0)
    }
}

impl Stream {
    /// The rows of a board, as far as one can tell from the width of those that are held.
    fn height(&self) -> usize {
        let width = self.rows.held.first().map_or(4, |held| held.0.len());
        self.style.size.map_or(width, Size::rows)
    }

    /// No more rows are coming for now, so a board need not wait for them.
    #[cfg(feature = "analysis")]
    pub fn pause(&mut self) {
        if self.rows.held.len() >= self.height() {
            self.finish();
        }
    }

    pub fn add_gap(&mut self) {
        self.rows.gap += 1;
        // One blank line may have strayed into a board.
        let most = self.rows.least_gap() + usize::from(self.rows.held.len() < self.height());
        if self.rows.held.len() > 1 && self.rows.gap > most {
            self.finish();
        }
    }

    pub fn add_row(&mut self, line: u64, mut row: Row, text: &str) {
        let (style, count) = (self.style(), self.rows.held.len());
        let is_label = |label: usize| self.rows.has_heading && (count..=count + 1).contains(&label);
        if row.len() == style.expected().columns() + 1 && row[0].parse().is_ok_and(is_label) {
            row.remove(0);
        }
        if self
            .rows
            .held
            .first()
            .is_some_and(|held| held.0.len() != row.len())
        {
            self.finish();
        }
        let rows = &mut self.rows;
        let (count, gap) = (rows.held.len(), std::mem::take(&mut rows.gap));
        let filled = row.iter().filter(|cell| !cell.is_empty());
        let numbers = (0..style.expected().columns()).map(|column| column.to_string());
        if count == 0 && style.notation == Notation::Tiles && filled.cloned().eq(numbers) {
            return rows.has_heading = true;
        }
        let (height, is_expected) = (
            style.expected().rows(),
            row.len() == style.expected().columns(),
        );
        let kind = match (text.rsplit_once([':', '=']), text.contains('|')) {
            (Some((label, _)), _) if !label.split([' ', '_']).any(is_board_key) => Kind::Labelled,
            (_, true) if count < 2 && gap == 0 && row.iter().all(|cell| cell == "-") => Kind::Bare,
            (_, false) if row.concat().is_empty() => Kind::Bare,
            _ => Kind::Plain,
        };
        rows.held.push(Held(row, line, gap, kind));
        let [first, rest @ ..] = &rows.held[count.saturating_sub(height - 1)..] else {
            return;
        };
        let is_clear = first.3 != Kind::Bare && rest.iter().all(|h| h.2 == gap && h.3 >= first.3);
        let is_apart = || first.2 > gap || rows.held[count - height].3 > first.3;
        if is_expected && is_clear && (count + 1 == height || count >= height && is_apart())
            || count + 1 == MOST_HELD
        {
            self.finish();
        }
    }

    /// Ends the block of rows.
    pub fn finish_rows(&mut self) {
        let (style, height, rows) = (self.style(), self.height(), std::mem::take(&mut self.rows));
        let (mut rest, least) = (&rows.held[..], rows.least_gap());
        while !rest.is_empty() {
            let is_end = |&at: &usize| rest.get(at).map_or(at == rest.len(), |next| next.2 > least);
            // Runs that make up its rows between them are one board.
            let end = [height].into_iter().chain(1..).find(is_end).unwrap_or(1);
            let run = without_spacers(&rest[..end], rows.under_title, height);
            rest = &rest[end..];
            let is_even = run.len().is_multiple_of(height);
            for held in run.chunks(if is_even { height } else { run.len() }) {
                let cells = Vec::from_iter(held.iter().map(|held| held.0.clone()));
                self.found
                    .push_back((held[0].1, cells::board(&cells, style).map(Item::Loose)));
            }
        }
    }
}

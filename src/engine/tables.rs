//! Answers from a table: in place of a search, or as the last word on one.

use std::{io, sync::Arc, time::Duration};

use super::search::Settings;
use super::solve::{Crisis, CrisisTable, MOST_CELLS, Prospects, SOLVED_AT_ONCE, Shelf};
use super::{Analysis, Limits, Line};
use crate::game::{Direction, Grid, Move, Rules, Size};

/// The most boards that are worked out for one that no game reaches, and about the time of each.
const MOST_EFFORT: usize = 2000;
const TIME_A_BOARD: Duration = Duration::from_micros(100);

#[derive(Default)]
pub struct Tables {
    pub shelf: Shelf,
    /// The table of crises that goes with the built-in network.
    pub crises: Option<Arc<CrisisTable>>,
}

impl Tables {
    /// The name and the checksum of the file that serves these rules.
    pub fn file(&self, rules: Rules) -> Option<(String, String)> {
        let is_stored = (SOLVED_AT_ONCE + 1..=MOST_CELLS).contains(&rules.size.area());
        (is_stored || rules.size == Size::USUAL).then(|| self.shelf.identity(rules))?
    }

    /// The perfect answer, if a table has it.
    pub fn look_up(
        &self,
        board: Grid,
        settings: &Settings,
        goal: u64,
        limits: &Limits,
        time: Option<Duration>,
    ) -> io::Result<Option<Analysis>> {
        let Some(table) = self.shelf.table(settings.rules.on(board.size()))? else {
            return Ok(None);
        };
        let effort = time.map_or(f64::MAX, |time| time.div_duration_f64(2 * TIME_A_BOARD));
        let Some(mut slides) = table.slides(board, MOST_EFFORT.min(effort as usize))? else {
            return Ok(None);
        };
        let is_wanted = |slide| limits.searchmoves.contains(&Move::Slide(slide));
        if slides.iter().any(|slide| is_wanted(slide.0)) {
            slides.retain(|slide| is_wanted(slide.0));
        }
        let goal = Some(goal).filter(|&goal| goal > board.largest_tile());
        Prospects::rank(&mut slides, goal);
        let line = |(slide, prospects): &(Direction, Prospects)| Line {
            first_move: Move::Slide(*slide),
            value: prospects.value(goal),
            loss_in: None,
            risk: None,
        };
        Ok(Some(Analysis {
            depth: 1,
            nodes: slides.len() as u64,
            table_hits: slides.len() as u64,
            is_exact: true,
            time: Duration::ZERO,
            hashfull: 0,
            lines: slides.iter().take(settings.multi_pv).map(line).collect(),
        }))
    }
}

/// A table of crises' risk after each slide of [`Direction::ALL`].
///
/// That is the chance of missing a tile, which is no risk as a search means it. So the table only
/// chooses the slide, and every figure stays the search's.
#[derive(Clone, Copy, Default)]
pub struct Planned([Option<f32>; 4]);

impl Planned {
    /// A table leads to boards that it leaves to the search. A shorter one does better without it.
    const FEWEST_NODES: f64 = 200.0;

    /// What a table holds for a search of about so many nodes.
    pub fn new(board: Grid, nodes: f64, table: impl FnOnce() -> Option<Arc<CrisisTable>>) -> Self {
        let board = board
            .as_board()
            .filter(|&board| nodes >= Self::FEWEST_NODES && Crisis::of(board).is_some());
        let risks = board.and_then(|board| {
            let table = table()?;
            Some(Direction::ALL.map(|slide| table.risk(Crisis::of(board.slide(slide)?.0)?)))
        });
        Self(risks.unwrap_or_default())
    }

    fn risk(self, line: &Line) -> Option<f64> {
        match line.first_move {
            Move::Slide(slide) if line.loss_in.is_none() => self.0[slide as usize].map(f64::from),
            _ => None,
        }
    }

    /// Takes a line for every move, and puts the table's slide first, with the value of the search's
    /// own, since it is no worse. Returns how many slides the table had.
    ///
    /// That is done only if it has the search's own choice. A table holds few of all boards, and
    /// may hold a poor slide without the good one.
    pub fn overrule(self, lines: &mut [Line]) -> u64 {
        let Some(&first) = lines.first().filter(|first| self.risk(first).is_some()) else {
            return 0;
        };
        let held = (0..lines.len()).filter_map(|place| Some((place, self.risk(&lines[place])?)));
        let hits = held.clone().count();
        let best = held.min_by(|a, b| a.1.total_cmp(&b.1));
        lines[..=best.map_or(0, |best| best.0)].rotate_right(1);
        (lines[0].value, lines[0].risk) = (first.value, first.risk);
        hits as u64
    }
}

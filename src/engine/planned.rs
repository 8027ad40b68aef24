//! Lets the table of crises overrule a search.
//!
//! A table holds the risk of missing a tile, and a search a discounted risk of losing. The two
//! cannot share a mean, so they meet only at the root.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::search::Pruning;
use super::solve::{Crisis, CrisisTable};
use super::{Engine, Line};
use crate::game::{Direction, Grid, Move, Position, Side, Size};

/// A table leads to boards that it leaves to the search. A shorter one does better without it.
const FEWEST_NODES: f64 = 200.0;

/// The table's risk after each slide of [`Direction::ALL`].
#[derive(Clone, Copy, Default)]
pub struct Planned([Option<f32>; 4]);

impl Engine {
    /// The table that it plays the crises by. The built-in one goes with the built-in network.
    #[doc(hidden)]
    pub fn crisis_table(&mut self) -> Option<Arc<CrisisTable>> {
        let rules = self.rules(Size::USUAL);
        let is_wanted =
            self.settings.crises && self.settings.pruning == Pruning::Full && self.expects_chance();
        if !is_wanted || !self.knows_risk(Size::USUAL) {
            return None;
        }
        let users = self
            .shelf
            .crises(rules)
            .unwrap_or_else(|error| self.warn(&error));
        users.or_else(|| {
            self.crises
                .clone()
                .filter(|_| self.evaluators[0].is(&self.network))
        })
    }

    /// Plays by this table alone.
    #[doc(hidden)]
    pub fn set_crisis_table(&mut self, table: Option<Arc<CrisisTable>>) {
        (self.shelf, self.crises) = (super::Shelf::without_crises(self.rules(Size::USUAL)), table);
    }

    /// What the table holds for a search of about so many nodes.
    pub(super) fn planned(
        &mut self,
        Position { board, side }: Position<Grid>,
        nodes: f64,
    ) -> Planned {
        let is_wanted = side == Side::Slider && nodes >= FEWEST_NODES;
        let board = board
            .as_board()
            .filter(|&board| is_wanted && Crisis::of(board).is_some());
        let risks = board.and_then(|board| {
            let table = self.crisis_table()?;
            Some(Direction::ALL.map(|slide| table.risk(Crisis::of(board.slide(slide)?.0)?)))
        });
        Planned(risks.unwrap_or_default())
    }
}

impl Planned {
    fn risk(self, line: &Line) -> Option<f64> {
        match line.first_move {
            Move::Slide(slide) if line.loss_in.is_none() => self.0[slide as usize].map(f64::from),
            _ => None,
        }
    }

    /// Takes a line for every move, of which the first `exact` have exact values, and puts them in
    /// the table's unit and order. Returns how many the table had.
    ///
    /// That is done only if it has the search's own choice. A table holds few of all boards, and
    /// may hold a poor slide without the good one.
    pub fn overrule(self, lines: &mut ArrayVec<Line, 4>, exact: usize) -> u64 {
        let Some((first, risk)) = lines
            .first()
            .and_then(|first| Some((*first, self.risk(first)?)))
        else {
            return 0;
        };
        let hits = lines.iter().filter_map(|line| self.risk(line)).count();
        let mut places = 0..;
        lines.retain(|line| places.next() < Some(exact) || self.risk(line).is_some());
        for line in &mut *lines {
            // The other slides keep their chance of surviving, as a share of the first's.
            let share = ((1.0 + line.value) / (1.0 + first.value)).min(1.0);
            let risk = self
                .risk(line)
                .unwrap_or(risk + (1.0 - risk) * (1.0 - share));
            (line.value, line.risk) = (-risk, Some(risk));
        }
        lines.sort_by(|a, b| {
            a.loss_in
                .is_some()
                .cmp(&b.loss_in.is_some())
                .then(b.value.total_cmp(&a.value))
        });
        for place in 1..lines.len() {
            let value = lines[place].value.min(lines[place - 1].value);
            (lines[place].value, lines[place].risk) = (value, Some(-value));
        }
        hits as u64
    }
}

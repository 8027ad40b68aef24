//! An engine that is asked for a slide now and then, by someone who watches it. It has a thread of
//! its own, since the questions come on many.

use std::{
    io,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, Scope},
};

use anyhow::{Context, Result, anyhow};

use super::{Entrant, Patience, seat::Bench, seat::Seat};
use crate::game::{Direction, Grid, Move, Rules};

/// `None` ends the engine.
type Question = Option<(Grid, Sender<Result<Direction>>)>;

#[derive(Clone)]
pub struct Exhibition(Sender<Question>);

impl Exhibition {
    pub fn start<'a>(
        scope: &'a Scope<'a, '_>,
        entrant: &'a Entrant,
        patience: Patience,
        rules: Rules,
    ) -> io::Result<Self> {
        let (questions, asked) = mpsc::channel();
        thread::Builder::new().spawn_scoped(scope, move || {
            let bench = Bench::new(entrant);
            answer_all(&bench, &asked, patience, rules);
            Bench::retire([bench]);
        })?;
        Ok(Self(questions))
    }

    /// The engine's slide on a live board. After a fault, the next call starts it again.
    pub fn slide(&self, board: Grid) -> Result<Direction> {
        let (answers, answered) = mpsc::channel();
        let _ = self.0.send(Some((board, answers)));
        answered.recv().context("the board is closing")?
    }

    /// Ends the engine, once it has given any answer that it is at.
    pub fn dismiss(&self) {
        let _ = self.0.send(None);
    }
}

fn answer_all(bench: &Bench, asked: &Receiver<Question>, patience: Patience, rules: Rules) {
    // The game under way, and the tile sum of its last board, which only grows within a game.
    let mut game: Option<(Seat, u64)> = None;
    let mut answer = |board: Grid| {
        if let Some(cause) = bench.entrant.sizes.refusal(board.size()) {
            return Err(anyhow!("{} {cause}", bench.entrant.spec.name));
        }
        if let Some((seat, _)) = game.take_if(|game| board.tile_sum() <= game.1) {
            seat.leave();
        }
        let mut seat = match game.take() {
            Some((seat, _)) => seat,
            None => bench.seat(rules.into(), patience)?,
        };
        if let Some(Move::Slide(slide)) = seat.choose(board.into())? {
            game = Some((seat, board.tile_sum()));
            return Ok(slide);
        }
        let cause = seat
            .leave()
            .1
            .map_or("was interrupted".into(), |fault| fault.cause);
        Err(anyhow!("{} {cause}", bench.entrant.spec.name))
    };
    while let Ok(Some((board, answers))) = asked.recv() {
        let _ = answers.send(answer(board));
    }
}

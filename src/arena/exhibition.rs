//! An engine that is asked for a slide now and then, by someone who watches it.

use anyhow::{Result, anyhow};

use super::{
    Entrant, Patience,
    player::Player,
    seat::{Bench, Seat},
};
use crate::game::{Board, Direction, Move};

pub struct Exhibition<'a> {
    bench: &'a Bench<'a>,
    patience: Patience,
    four_chance: f64,
    /// The game under way, and the tile sum of its last board.
    game: Option<(Seat<'a>, u32)>,
}

impl Exhibition<'_> {
    /// Lends the engine to `work`, and ends it afterward.
    pub fn hold(
        entrant: &Entrant,
        patience: Patience,
        four_chance: f64,
        work: impl FnOnce(&mut Exhibition),
    ) {
        let bench = Bench::new(entrant);
        work(&mut Exhibition {
            bench: &bench,
            patience,
            four_chance,
            game: None,
        });
        Player::retire(bench.into_players());
    }

    /// The engine's slide on a live board. After a fault, the next call starts it again.
    pub fn slide(&mut self, board: Board) -> Result<Direction> {
        // A tile sum only grows within a game.
        if let Some((seat, _)) = self.game.take_if(|game| board.tile_sum() <= game.1) {
            seat.leave();
        }
        let mut seat = match self.game.take() {
            Some((seat, _)) => seat,
            None => self.bench.seat(self.four_chance, None, self.patience)?,
        };
        if let Some(Move::Slide(slide)) = seat.choose(board.into()) {
            self.game = Some((seat, board.tile_sum()));
            return Ok(slide);
        }
        let cause = seat
            .leave()
            .1
            .map_or("was interrupted".into(), |fault| fault.cause);
        Err(anyhow!("{} {cause}", self.bench.entrant.spec.name))
    }
}

//! Plays one game.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::{Patience, seat::Bench};
use crate::{
    game::{Board, Game, Move, Position, Side},
    record::{Ending, GameRecord, Placer, Setup},
};

/// What all games of a run are played under.
pub struct Rules {
    pub four_chance: f64,
    pub target: Option<u32>,
    /// The boards that games start from, in turn. With none, they start from two tiles.
    pub positions: Vec<Board>,
    pub duel: bool,
    pub patience: Patience,
}

impl Rules {
    pub fn setup(&self) -> Setup {
        let boards = self.positions.iter();
        let hasher = boards.fold(Sha256::new(), |hasher, board| {
            hasher.chain_update(board.exponents())
        });
        Setup {
            four_chance: self.four_chance,
            target: self.target,
            positions: (!self.positions.is_empty()).then(|| format!("{:x}", hasher.finalize())),
            duel: self.duel,
            ..Setup::default()
        }
    }

    /// Plays the game of `seed`. An interrupted game gives no record.
    pub(super) fn play(
        &self,
        seed: u64,
        slider_bench: &Bench,
        placer_bench: Option<&Bench>,
    ) -> Result<Option<GameRecord>> {
        let odds = (self.four_chance != Game::FOUR_CHANCE).then_some(self.four_chance);
        let mut slider = slider_bench.seat(odds, self.patience)?;
        let placer = placer_bench.map(|bench| bench.seat(odds, self.patience));
        let mut placer = placer.transpose()?;

        let start = seed.checked_rem(self.positions.len() as u64);
        let start = start.map(|index| self.positions[index as usize]);
        let mut game = Game::with_odds(seed, start, self.four_chance);
        let mut record = GameRecord::new(&slider_bench.entrant.spec.name, seed, game.board());
        let mut score = 0;
        while !self.has_reached_target(game.board()) && !game.board().is_over() {
            let Some(Move::Slide(slide)) = slider.choose(game.board().into()) else {
                break;
            };
            let before = game.board();
            let (board, points) = before.slide(slide).expect("a seat gives legal moves");
            score += u64::from(points);
            let side = Side::Placer;
            let placed = placer
                .as_mut()
                .and_then(|placer| placer.choose(Position { board, side }));
            // A placer that fails must not gain by it, so the random placer takes its place.
            let placement = if let Some(Move::Place(placement)) = placed {
                game = Game::with_odds(seed, board.place(placement), self.four_chance);
                placement
            } else {
                game.slide(slide).expect("a seat gives legal moves")
            };
            record.moves.push(slide, placement);
        }
        if slider.is_interrupted() || placer.as_ref().is_some_and(|seat| seat.is_interrupted()) {
            return Ok(None);
        }

        let fault;
        (record.usage, fault) = slider.leave();
        let end = match &fault {
            Some(fault) => fault.kind,
            None if self.has_reached_target(game.board()) => Ending::Target,
            None => Ending::GameOver,
        };
        record.finish(game.board(), score, end);
        record.cause = fault.map(|fault| fault.cause);
        record.wrote = slider_bench.entrant.inventory.changed_data();
        record.placer = placer.zip(placer_bench).map(|(seat, bench)| {
            let (usage, fault) = seat.leave();
            Placer {
                engine: bench.entrant.spec.name.clone(),
                fault: fault.as_ref().map(|fault| fault.kind),
                cause: fault.map(|fault| fault.cause),
                usage,
            }
        });
        Ok(Some(record))
    }

    fn has_reached_target(&self, board: Board) -> bool {
        self.target
            .is_some_and(|target| board.largest_tile() >= target)
    }
}

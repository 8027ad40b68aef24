//! The chance of reaching a tile from a board, by playouts that are adjusted for luck.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant},
};

use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::{
    engine::Engine,
    game::{Board, Direction, Game, Move},
    judge::Judge,
    limits::Limits,
    parse::parse_tile,
    record::{Ending, GameRecord},
    report::stats::{Estimate, Outcome, tile_rate},
};

/// The search of a playout's moves, unless another is asked for.
pub const DEFAULT_DEPTH: u32 = 2;
/// The fewest and the most playouts for each slide when time limits them.
const FEWEST_GAMES: u64 = 10;
const MOST_GAMES: u64 = 5000;

/// How many playouts each slide gets.
#[derive(Clone, Copy)]
pub enum Effort {
    Games(u64),
    Time(Duration),
}

pub struct Playouts {
    pub judge: Judge,
    pub limits: Limits,
    pub effort: Effort,
    pub first_seed: u64,
}

pub struct Odds {
    pub board: Board,
    pub tile: u32,
    /// For each slide.
    pub games: u64,
    /// That of the slide which the engine plays.
    pub overall: Estimate,
    /// The engine's own choice first, and then the best first.
    pub moves: Vec<(Direction, Estimate)>,
}

impl Odds {
    pub fn json(&self) -> Value {
        let moves = self
            .moves
            .iter()
            .map(|(slide, odds)| (slide.name(), json!(odds)));
        json!({
            "board": self.board.to_string(),
            "tile": self.tile,
            "games": self.games,
            "bestmove": self.moves.first().map_or("none", |best| best.0.name()),
            "odds": self.overall,
            "moves": Value::from_iter(moves),
        })
    }
}

/// Reads a tile to reach.
pub fn tile_from(text: &str) -> Result<u32, String> {
    parse_tile(text, 4)
}

impl Playouts {
    /// Plays with all the `engines` at once. Without a `tile`, it is the next one up.
    /// `progress` is told the share that is done.
    pub fn odds(
        &self,
        engines: &mut [Engine],
        board: Board,
        tile: Option<u32>,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Odds> {
        let tile = tile.unwrap_or((2 * board.largest_tile()).clamp(4, 1 << Board::MAX_EXPONENT));
        engines[0].new_game();
        let choice = engines[0].search(board, &self.limits).best_move();
        let slides = Vec::from_iter(board.legal_slides());
        let is_open = board.largest_tile() < tile && !slides.is_empty();
        let rounds = if is_open {
            self.play_rounds(engines, board, tile, progress)?
        } else {
            Vec::new()
        };
        let settled = Estimate::exact(f64::from(board.largest_tile() >= tile));
        let estimate = |place: usize| match is_open {
            true => tile_rate(
                &Vec::from_iter(rounds.iter().map(|round| round[place].clone())),
                tile,
            )[1],
            false => settled,
        };
        let mut moves = Vec::from_iter(slides.into_iter().zip((0..).map(estimate)));
        moves.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
        moves.sort_by_key(|&(slide, _)| choice != Some(Move::Slide(slide)));
        let (overall, games) = (
            moves.first().map_or(settled, |best| best.1),
            rounds.len() as u64,
        );
        Ok(Odds {
            board,
            tile,
            games,
            overall,
            moves,
        })
    }

    /// A round is one playout after each legal slide, all on one seed. Every round that starts is
    /// finished: to drop those that time overtakes would favour the short ones, which are losses.
    fn play_rounds(
        &self,
        engines: &mut [Engine],
        board: Board,
        tile: u32,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Vec<Vec<Outcome>>> {
        let (started, next) = (Instant::now(), AtomicU64::new(0));
        let done = |rounds: u64| match self.effort {
            Effort::Games(games) => rounds as f64 / games as f64,
            Effort::Time(time) => {
                let [least, most] =
                    [MOST_GAMES, FEWEST_GAMES].map(|games| rounds as f64 / games as f64);
                started
                    .elapsed()
                    .div_duration_f64(time)
                    .max(least)
                    .min(most)
            }
        };
        let claim = || {
            next.fetch_update(Relaxed, Relaxed, |round| {
                (done(round) < 1.0).then_some(round + 1)
            })
            .ok()
        };
        let by_engine = engines.par_iter_mut().flat_map_iter(|engine| {
            std::iter::from_fn(claim).map(|round| {
                progress(done(round));
                let seed = self.first_seed.wrapping_add(round);
                let outcomes = board
                    .legal_slides()
                    .map(|slide| self.play(engine, seed, board, slide, tile));
                Ok((round, outcomes.collect::<Result<Vec<_>>>()?))
            })
        });
        let mut rounds = by_engine.collect::<Result<Vec<_>>>()?;
        rounds.sort_by_key(|round| round.0);
        Ok(rounds.into_iter().map(|round| round.1).collect())
    }

    fn play(
        &self,
        engine: &mut Engine,
        seed: u64,
        board: Board,
        first: Direction,
        tile: u32,
    ) -> Result<Outcome> {
        let mut game = Game::with_odds(seed, Some(board), engine.four_chance());
        let (mut record, mut next) = (GameRecord::new("", seed, board), Some(Move::Slide(first)));
        engine.new_game();
        while let Some(Move::Slide(slide)) = next {
            record.moves.push(slide, game.slide(slide)?);
            if game.board().largest_tile() >= tile {
                break;
            }
            next = engine.search(game.board(), &self.limits).best_move();
        }
        record.finish(game.board(), game.score(), Ending::GameOver);
        record.judged = Some(self.judge.judge(&record, engine.four_chance())?);
        // Short playouts are often alike by chance, and each is a draw of its own all the same.
        Ok(Outcome {
            identity: seed,
            ..Outcome::from(&record)
        })
    }
}

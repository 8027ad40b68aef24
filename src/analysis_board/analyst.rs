//! What each of the page's requests does. None can name a program or a file.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Bot, hinter::Hinter, server::LARGEST_UPLOAD};
use crate::{
    engine::{Analysis, Engine},
    game::{Board, Game, Move},
    judge::{Judge, Look},
    limits::Limits,
    notation::file::{Format, Reader},
    odds::{DEFAULT_DEPTH, Effort, Playouts, tile_from},
    record::GameRecord,
    report::page::{self, Playback},
    review::{self, Choice, Review},
};

const LONGEST_HINT: Duration = Duration::from_secs(1);
const ODDS_TIME: Duration = Duration::from_millis(1500);
/// A watched engine's moves go to the page at least this often.
const LONGEST_BURST: Duration = Duration::from_millis(50);
/// For each suspect of an opened game.
const REVIEW_NODES: u64 = 100_000;
const MOST_MISTAKES: usize = 20;
/// Of a results file, for the page to choose from.
const MOST_GAMES: usize = 2000;

pub struct Analyst {
    pub hinter: Hinter,
    /// For work that must not hold up the hints.
    pub new_engine: Box<dyn Fn() -> Result<Engine> + Send + Sync>,
    pub judge: Judge,
    pub bots: Vec<Bot>,
    pub format: Format,
    pub watch_limits: Limits,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Question {
    /// Exponents.
    cells: [u8; 16],
    milliseconds: u64,
    tile: Option<u32>,
    /// A place among the bots. Without one, Tilefish plays.
    bot: Option<usize>,
    moves: u32,
    seed: u64,
}

fn question(body: &[u8]) -> Result<(Board, Question)> {
    let question: Question =
        serde_json::from_slice(body).context("the request is not the page's")?;
    let board = Board::from_exponents(question.cells).context("the largest tile is 131072")?;
    Ok((board, question))
}

/// Each legal slide's number and risk, best first.
fn risks(analysis: &Analysis) -> Value {
    Value::from_iter(
        analysis
            .lines()
            .iter()
            .filter_map(|line| match line.first_move {
                Move::Slide(slide) => Some(json!([slide as u8, line.risk? as f32])),
                Move::Place(_) => None,
            }),
    )
}

impl Analyst {
    pub fn page(&self) -> String {
        let data = json!({
            "bots": Vec::from_iter(self.bots.iter().map(|bot| &bot.name)),
            "four_chance": self.hinter.four_chance / 100.0,
            "blunder": Look::BLUNDER,
            "largest_upload": LARGEST_UPLOAD,
        });
        let script = concat!(
            include_str!("game.js"),
            include_str!("advice.js"),
            include_str!("modes.js"),
            include_str!("files.js"),
            include_str!("layout.js"),
        );
        page::render_served("Tilefish", script, include_str!("board.css"), &data)
    }

    pub fn hint(&self, body: &[u8]) -> Result<Value> {
        let (board, Question { milliseconds, .. }) = question(body)?;
        let time = Duration::from_millis(milliseconds).min(LONGEST_HINT);
        let analysis = self.hinter.search(board, &Limits::movetime(time));
        Ok(json!({ "risks": risks(&analysis), "depth": analysis.depth }))
    }

    pub fn odds(&self, body: &[u8]) -> Result<Value> {
        let (board, Question { tile, seed, .. }) = question(body)?;
        let tile = tile
            .map(|tile| tile_from(&tile.to_string()))
            .transpose()
            .map_err(anyhow::Error::msg)?;
        let engines = (0..rayon::current_num_threads()).map(|_| (self.new_engine)());
        let playouts = Playouts {
            judge: self.judge.clone(),
            limits: Limits::depth(DEFAULT_DEPTH),
            effort: Effort::Time(ODDS_TIME),
            first_seed: seed,
        };
        Ok(playouts
            .odds(
                &mut engines.collect::<Result<Vec<_>>>()?,
                board,
                tile,
                |_| {},
            )?
            .json())
    }

    /// Some moves of an engine, each with Tilefish's risks. A fault keeps the moves before it.
    pub fn play(&self, body: &[u8]) -> Result<Value> {
        let (
            board,
            Question {
                bot, moves, seed, ..
            },
        ) = question(body)?;
        let bot = bot
            .map(|bot| self.bots.get(bot).context("there is no such engine"))
            .transpose()?;
        let mut game = Game::with_odds(seed, Some(board), self.hinter.four_chance);
        let (started, mut turns, mut all_risks, mut fault) =
            (Instant::now(), Vec::new(), Vec::new(), None);
        while turns.len() < moves as usize && started.elapsed() < LONGEST_BURST {
            let analysis = self.hinter.search(game.board(), &self.watch_limits);
            let Some(Move::Slide(best)) = analysis.best_move() else {
                break;
            };
            match bot.map_or(Ok(best), |bot| bot.slide(game.board())) {
                Ok(slide) => turns.push((slide, Some(game.slide(slide)?))),
                Err(error) => {
                    fault = Some(format!("{error:#}"));
                    break;
                }
            }
            all_risks.push(risks(&analysis));
        }
        Ok(
            json!({ "playback": Playback::new(board, turns.into_iter()), "risks": all_risks, "fault": fault }),
        )
    }

    /// The first board of a text, and how many it holds.
    pub fn paste(&self, body: &[u8]) -> Result<Value> {
        let mut boards = Reader::new(body, &self.format).boards();
        let (line, first) = boards.next().context("there is no board in it")??;
        let first = first.with_context(|| format!("line {line}"))?;
        Ok(json!({ "cells": first.exponents(), "boards": 1 + boards.count() }))
    }

    /// The review of a log, or of a results file's game with this number, or else of its worst.
    pub fn open(&self, body: &[u8], number: Option<usize>) -> Result<Value> {
        let mut games = Vec::new();
        let mut list = |game: &GameRecord| {
            games.push((game.engine.clone(), game.seed, game.score));
            Ok(())
        };
        let mut game = review::read(
            body,
            "the file",
            &self.format,
            &Choice::default(),
            &mut list,
        )?;
        if let Some(number) = number {
            ensure!(number < games.len(), "the file has no such game");
            let choice = Choice {
                engine: Some(games[number].0.clone()),
                seed: Some(games[number].1),
            };
            game = review::read(body, "the file", &self.format, &choice, &mut |_| Ok(()))?;
        }
        let mut engine = (self.new_engine)()?;
        if let Some(origin) = &game.origin {
            engine.set_option("FourChance", &origin.four_chance.to_string())?;
        }
        let mut data = Review::new(
            game,
            &mut engine,
            &Limits::nodes(REVIEW_NODES),
            MOST_MISTAKES,
            |_, _, _| {},
        )?
        .page_data();
        // A seed is text, since JavaScript would round a large one.
        let games = games
            .iter()
            .take(MOST_GAMES)
            .map(|(engine, seed, score)| json!([engine, seed.to_string(), score]));
        data["games"] = games.collect();
        Ok(data)
    }
}

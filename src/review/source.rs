//! Reads the game to review, from a results file or from text.

use std::io::{self, Read};

use anyhow::{Context, Result, bail, ensure};

use super::{
    columns::keep_cells,
    connect::{Passage, connect},
    game::{Origin, PlayedGame, Problem, Stretch, Turn},
    log_line::LogLine,
};
use crate::{
    game::{Board, Game, Move},
    notation::{BoardError, BoardStream, Found, Lines, Notation},
    record::{Entry, GameRecord, Reader},
};

/// Which games of a results file to choose from. The one with the lowest score is reviewed.
#[derive(Default)]
pub struct Choice {
    pub engine: Option<String>,
    pub seed: Option<u64>,
}

/// Reads a game with at least one turn from `source`, which errors call `name`.
/// From a results file, `each` is shown all the games that match the choice.
pub fn read(
    mut source: impl Read,
    name: &str,
    notation: Notation,
    choice: &Choice,
    each: &mut dyn FnMut(&GameRecord) -> Result<()>,
) -> Result<PlayedGame> {
    let cannot_read = || format!("cannot read {name}");
    let mut head = Vec::new();
    (&mut source)
        .take(1024)
        .read_to_end(&mut head)
        .with_context(cannot_read)?;
    let source = head.as_slice().chain(source);
    let game = if is_results(&head) {
        from_results(Reader::new(source, name), name, choice, each)?
    } else {
        ensure!(
            choice.engine.is_none() && choice.seed.is_none(),
            "--engine and --seed choose a game from a results file, which {name} is not"
        );
        from_text(source, notation).with_context(cannot_read)?
    };
    let is_forfeit = game
        .origin
        .as_ref()
        .is_some_and(|origin| origin.end.is_forfeit());
    if game.turns().next().is_none() && !is_forfeit {
        match game.problems.first() {
            Some(Problem { line, cause }) => {
                bail!("no move to review in {name}; line {line}: {cause}")
            }
            None => bail!(
                "no move to review in {name}; give a results file, a log of boards, or a board \
                 followed by moves such as \"left 2@b3\""
            ),
        }
    }
    Ok(game)
}

fn is_results(head: &[u8]) -> bool {
    // Without its zeros, UTF-16 reads as ASCII.
    let text: String = head
        .iter()
        .filter(|&&byte| byte != 0)
        .map(|&byte| char::from(byte))
        .collect();
    text.contains("\"tilefish-results\"")
}

fn from_results(
    reader: Reader,
    name: &str,
    choice: &Choice,
    each: &mut dyn FnMut(&GameRecord) -> Result<()>,
) -> Result<PlayedGame> {
    let mut worst: Option<(Box<GameRecord>, f64)> = None;
    let (mut four_chance, mut engines, mut among) = (Game::FOUR_CHANCE, Vec::new(), 0);
    for entry in reader {
        match entry? {
            Entry::Setup(setup) => four_chance = setup.four_chance,
            Entry::Engine(conditions) if engines.contains(&conditions.name) => {}
            Entry::Engine(conditions) => engines.push(conditions.name),
            Entry::Game(game)
                if choice
                    .engine
                    .as_ref()
                    .is_none_or(|name| *name == game.engine)
                    && choice.seed.is_none_or(|seed| seed == game.seed) =>
            {
                among += 1;
                each(&game).with_context(|| {
                    format!(
                        "the game of {:?} on seed {} in {name} is damaged",
                        game.engine, game.seed
                    )
                })?;
                // A game forfeited at once has no move to review.
                let order =
                    |game: &GameRecord| (game.moves.turns().len() == 0, game.score, game.seed);
                if worst
                    .as_ref()
                    .is_none_or(|(worst, _)| order(&game) < order(worst))
                {
                    worst = Some((game, four_chance));
                }
            }
            Entry::Game(_) => {}
        }
    }
    let Some((record, four_chance)) = worst else {
        let by = choice.engine.iter().map(|name| format!(" by {name:?}"));
        let wanted: String = by
            .chain(choice.seed.map(|seed| format!(" on seed {seed}")))
            .collect();
        bail!("{name} holds no game{wanted}; its engines are {engines:?}");
    };
    let GameRecord {
        engine,
        seed,
        score,
        end,
        cause,
        ..
    } = *record.clone();
    let boards = record
        .replay()
        .with_context(|| format!("the game of {engine:?} on seed {seed} in {name} is damaged"))?;
    let turns = boards
        .iter()
        .zip(record.moves.turns())
        .map(|(&board, (slide, placement))| Turn {
            board,
            slide,
            certain: true,
            placement: Some(placement),
            line: None,
        });
    Ok(PlayedGame {
        stretches: vec![Stretch {
            start: record.start,
            turns: turns.collect(),
            last: boards[boards.len() - 1],
        }],
        problems: Vec::new(),
        origin: Some(Origin {
            engine,
            seed,
            score,
            end,
            cause,
            among,
            four_chance,
        }),
    })
}

fn from_text(source: impl Read, notation: Notation) -> io::Result<PlayedGame> {
    let (mut reader, mut lines) = (Lines::new(source), Vec::new());
    while let Some(line) = reader.next_line()? {
        lines.push((!line.too_long).then(|| LogLine::new(&line.text)));
    }
    keep_cells(
        lines.iter_mut().flatten().map(|line| &mut line.text),
        notation,
    );
    let (mut text, mut boards) = (Text::default(), BoardStream::new(notation));
    for (number, line) in (1..).zip(lines) {
        let Some(mut line) = line else {
            text.add_board(Found {
                line: number,
                board: Err(BoardError::TooLong),
            });
            continue;
        };
        if line.moves_first {
            text.add_moves(number, std::mem::take(&mut line.moves));
        }
        boards.push(number, &line.text);
        text.add_boards(&mut boards);
        text.add_moves(number, line.moves);
    }
    boards.finish();
    text.add_boards(&mut boards);
    let mut game = connect(&text.passages);
    game.problems
        .splice(0..0, text.before.as_ref().map(Problem::unreadable));
    Ok(game)
}

/// The boards and moves found so far.
#[derive(Default)]
struct Text {
    passages: Vec<Passage>,
    /// The first unreadable board that came before any good one.
    before: Option<(u64, BoardError)>,
}

impl Text {
    fn add_boards(&mut self, boards: &mut BoardStream) {
        while let Some(found) = boards.pop() {
            self.add_board(found);
        }
    }

    fn add_board(&mut self, Found { line, board }: Found) {
        match board {
            // A spreadsheet's blank row. No game has an empty board after its first.
            Ok(Board::EMPTY) if !self.passages.is_empty() => {}
            Ok(board) => self.passages.push(Passage {
                line,
                board,
                moves: Vec::new(),
                unreadable: None,
            }),
            // Stray numbers and other data are usual in a log.
            Err(BoardError::CellCount(..3) | BoardError::NoBoard(_)) => {}
            Err(error) => {
                let last = self.passages.last_mut();
                let slot = last.map_or(&mut self.before, |passage| &mut passage.unreadable);
                slot.get_or_insert((line, error));
            }
        }
    }

    fn add_moves(&mut self, line: u64, moves: Vec<Move>) {
        if let Some(passage) = self.passages.last_mut() {
            passage
                .moves
                .extend(moves.into_iter().map(|played| (line, played)));
        }
    }
}

#[cfg(test)]
#[path = "source_tests.rs"]
mod tests;

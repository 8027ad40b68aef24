//! Files of boards: those that games start from, and those saved from games.

use std::{collections::BTreeMap, fs::File, path::Path};

use anyhow::{Context, Result, ensure};

use super::{Arguments, note, usage};
use crate::{
    cli::destination::{Destination, ensure_apart},
    game::Board,
    notation::file::{Format, Reader},
    record::GameRecord,
};

/// The boards of a file. One bad board refuses it, since passing it over would shift the rest.
pub fn read(path: &Path, format: &Format, target: Option<u32>) -> Result<Vec<Board>> {
    let file = path.display();
    let mut boards = Vec::new();
    let unreadable = || format!("cannot read {file}");
    for found in Reader::new(File::open(path).with_context(unreadable)?, format).boards() {
        let (line, board) = found.with_context(unreadable)?;
        let place = || format!("{file}, line {line}");
        let board = board.with_context(place)?;
        ensure!(!board.is_over(), "{}: no slide is legal", place());
        ensure!(
            target.is_none_or(|target| board.largest_tile() < target),
            "{}: the board has reached the target already",
            place()
        );
        boards.push(board);
    }
    ensure!(!boards.is_empty(), "{file} holds no board");
    Ok(boards)
}

/// Collects each game's first board at or above a tile sum.
pub struct Saver {
    file: Destination,
    tile_sum: u32,
    /// By seed and pairing, so that the file does not depend on the order of finishing.
    boards: BTreeMap<(u64, usize), Board>,
}

/// Whether a text is as saved from games: canonical boards that one placement took past the same
/// tile sum, or that the games started from. A single board shows that only if the sum is this run's.
fn was_saved(text: &str, tile_sum: u32, starts: &[Board]) -> bool {
    let read = |line: &str| {
        line.parse()
            .ok()
            .filter(|board: &Board| board.to_string() == line)
    };
    text.lines()
        .map(read)
        .collect::<Option<Vec<_>>>()
        .is_some_and(|boards| {
            let least = boards.iter().map(|board| board.tile_sum()).min();
            let least = least.filter(|_| boards.len() > 1).unwrap_or(tile_sum);
            let is_near =
                |board: &Board| (least..least.saturating_add(4)).contains(&board.tile_sum());
            boards
                .iter()
                .all(|board| is_near(board) || starts.contains(board))
        })
}

impl Saver {
    pub fn new(arguments: &Arguments, starts: &[Board]) -> Result<Option<Self>> {
        let Some((path, tile_sum)) = arguments.save_positions.clone().zip(arguments.save_at) else {
            return Ok(None);
        };
        let others = [
            &arguments.out,
            &arguments.positions,
            &arguments.lineup.roster,
        ];
        ensure_apart("--save-positions", &path, others.into_iter().flatten()).map_err(usage)?;
        let starts = starts.to_vec();
        let is_own = move |text: &str| was_saved(text, tile_sum, &starts);
        let file = Destination::claim("--save-positions", &path, [], is_own)?;
        let boards = BTreeMap::new();
        Ok(Some(Self {
            file,
            tile_sum,
            boards,
        }))
    }

    pub fn add(&mut self, pairing: usize, game: &GameRecord) -> Result<()> {
        if game.tile_sum >= self.tile_sum {
            let place = || format!("the game of {} on seed {}", game.engine, game.seed);
            let mut boards = game.replay().with_context(place)?.into_iter();
            let board = boards.find(|board| board.tile_sum() >= self.tile_sum);
            if let Some(board) = board.filter(|board| !board.is_over()) {
                self.boards.insert((game.seed, pairing), board);
            }
        }
        Ok(())
    }

    pub fn write(mut self) -> Result<()> {
        let (file, sum) = (self.file.path().display().to_string(), self.tile_sum);
        if self.boards.is_empty() {
            note(format!(
                "warning: no game was alive at a tile sum of {sum}, so {file} was not written"
            ));
            return Ok(());
        }
        let text: String = self.boards.values().map(|b| format!("{b}\n")).collect();
        self.file.write(text.as_bytes())?;
        note(format!("positions saved to {file}: {}", self.boards.len()));
        Ok(())
    }
}

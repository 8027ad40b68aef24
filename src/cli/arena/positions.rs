//! Files of boards: those that games start from, and those saved from games.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::{Arguments, note, usage};
use crate::{
    game::Board,
    notation::{Boards, Found, Notation},
    record::GameRecord,
};

/// The boards of a file. One bad board refuses it, since passing it over would shift the rest.
pub fn read(path: &Path, target: Option<u32>) -> Result<Vec<Board>> {
    let file = path.display();
    let mut boards = Vec::new();
    let unreadable = || format!("cannot read {file}");
    for found in Boards::new(File::open(path).with_context(unreadable)?, Notation::Tiles) {
        let Found { line, board } = found.with_context(unreadable)?;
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
    path: PathBuf,
    tile_sum: u32,
    /// By seed and pairing, so that the file does not depend on the order of finishing.
    boards: BTreeMap<(u64, usize), Board>,
}

impl Saver {
    /// Finds out now, and not after the games, whether the file can be written.
    pub fn new(arguments: &Arguments) -> Result<Option<Self>> {
        let Some((path, tile_sum)) = arguments.save_positions.clone().zip(arguments.save_at) else {
            return Ok(None);
        };
        let existed = path.exists();
        let opened = File::options().append(true).create(true).open(&path);
        opened.with_context(|| format!("cannot write {}", path.display()))?;
        let own = path.canonicalize().ok();
        let others = [
            &arguments.out,
            &arguments.positions,
            &arguments.lineup.roster,
        ];
        let mut others = others.into_iter().flatten();
        let is_taken = own.is_some() && others.any(|other| other.canonicalize().ok() == own);
        if !existed {
            fs::remove_file(&path)?;
        }
        if is_taken {
            return Err(usage("--save-positions needs a file of its own"));
        }
        let boards = BTreeMap::new();
        Ok(Some(Self {
            path,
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

    pub fn write(self) -> Result<()> {
        let (file, sum) = (self.path.display(), self.tile_sum);
        if self.boards.is_empty() {
            note(format!(
                "warning: no game was alive at a tile sum of {sum}, so {file} was not written"
            ));
            return Ok(());
        }
        let text: String = self.boards.values().map(|b| format!("{b}\n")).collect();
        fs::write(&self.path, text).with_context(|| format!("cannot write {file}"))?;
        note(format!("positions saved to {file}: {}", self.boards.len()));
        Ok(())
    }
}

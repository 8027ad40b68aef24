//! Which stored games a report has judged, and by whom.

use std::collections::HashMap;

use anyhow::Result;
use rayon::prelude::*;

use crate::record::{GameRecord, Judgement};

/// A report judges this many moves unasked, which takes a few seconds. The rest stay unadjusted.
const FREE_MOVES: usize = 8_000_000;

/// What a report needs of a judge. It knows no network itself.
pub trait Panel: Sync {
    /// Whether the user has named a judge for this engine, which then overrules what is stored.
    fn is_named_for(&self, engine: &str) -> bool;

    fn judge(&self, game: &GameRecord, four_chance: f64) -> Result<Judgement>;
}

pub struct Judging<'a> {
    judges: &'a dyn Panel,
    free_moves: usize,
    /// By each game's place among all that are read, so that a second reading costs nothing.
    found: HashMap<u64, Judgement>,
}

impl<'a> Judging<'a> {
    pub fn new(judges: &'a dyn Panel) -> Self {
        Self {
            judges,
            free_moves: FREE_MOVES,
            found: HashMap::new(),
        }
    }

    /// Gives each game, which comes with its place, the judgement that it is to have.
    pub fn judge(&mut self, games: &mut [(u64, GameRecord)], four_chance: f64) -> Result<()> {
        let mut wanted = Vec::new();
        for (place, game) in games
            .iter()
            .filter(|(place, _)| !self.found.contains_key(place))
        {
            if self.judges.is_named_for(&game.engine) {
                wanted.push((*place, game));
            } else if game.judged.is_none() && self.free_moves > 0 {
                self.free_moves = self.free_moves.saturating_sub(game.moves.turns().len());
                wanted.push((*place, game));
            }
        }
        let judged = wanted
            .into_par_iter()
            .map(|(place, game)| Ok((place, self.judges.judge(game, four_chance)?)));
        self.found.extend(judged.collect::<Result<Vec<_>>>()?);
        for (place, game) in games {
            game.judged = self.found.get(place).cloned().or(game.judged.take());
        }
        Ok(())
    }
}

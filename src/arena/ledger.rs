//! A run's results file: what it already holds, and whether this run may add to it.

use std::{collections::HashSet, path::Path};

use anyhow::{Result, bail, ensure};

use super::{Entrant, Schedule};
use crate::record::{Entry, GameRecord, Setup, Writer};

pub struct Ledger {
    writer: Writer,
}

/// The seed and the place among the pairings of each game that needs no playing.
pub type Played = HashSet<(u64, usize)>;

impl Ledger {
    /// Opens the file and shows `found` each game of the schedule that it holds, with its pairing.
    ///
    /// If anything was played under other conditions, this fails and leaves the file as it is.
    pub fn open(
        path: &Path,
        setup: Setup,
        entrants: &[Entrant],
        schedule: &Schedule,
        mut found: impl FnMut(usize, &GameRecord) -> Result<()>,
    ) -> Result<(Self, Played)> {
        let file = path.display();
        let mut played = Played::new();
        let mut has_setup = false;
        let mut known = HashSet::new();
        let mut changes = Vec::new();
        let mut writer = Writer::resume(path, |entry| {
            match entry {
                Entry::Setup(stored) => {
                    has_setup = true;
                    if let Some(difference) = stored.difference(&setup) {
                        bail!(
                            "{file} holds games under other rules: {difference}; use another --out"
                        );
                    }
                }
                Entry::Engine(stored) => {
                    let mut all = entrants.iter().map(|entrant| &entrant.conditions);
                    let now = all.find(|now| now.name == stored.name);
                    if let Some(difference) = now.and_then(|now| stored.difference(now)) {
                        changes.push(format!("  {}: {difference}", stored.name));
                    }
                    known.insert(stored.name);
                }
                Entry::Game(game) => {
                    if let Some(pairing) = schedule.pairing_of(&game)
                        && played.insert((game.seed, pairing))
                    {
                        found(pairing, &game)?;
                    }
                }
            }
            Ok(())
        })?;
        changes.sort();
        changes.dedup();
        ensure!(
            changes.is_empty(),
            "{file} holds games of an engine that has changed since:\n{}\n\
             Give the changed engine a new name=, or use another --out.",
            changes.join("\n")
        );
        if !has_setup {
            writer.write(&Entry::Setup(setup))?;
        }
        for entrant in entrants {
            if !known.contains(&entrant.conditions.name) {
                writer.write(&Entry::Engine(entrant.conditions.clone()))?;
            }
        }
        Ok((Self { writer }, played))
    }

    pub fn add(&mut self, game: &GameRecord) -> Result<()> {
        self.writer.write(&Entry::Game(Box::new(game.clone())))
    }
}

//! A run's results file: what it already holds, and whether this run may add to it.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    path::Path,
};

use anyhow::{Result, bail, ensure};

use super::Schedule;
use crate::record::{Conditions, Entry, GameRecord, Setup, Writer};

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
        engines: &[&Conditions],
        schedule: &Schedule,
        mut found: impl FnMut(usize, &GameRecord) -> Result<()>,
    ) -> Result<(Self, Played)> {
        let file = path.display();
        let mut played = Played::new();
        let mut has_setup = false;
        let mut known = Vec::new();
        let mut wrote = HashMap::<String, BTreeSet<String>>::new();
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
                Entry::Engine(stored) => known.push(*stored),
                Entry::Game(game) => {
                    wrote
                        .entry(game.engine.clone())
                        .or_default()
                        .extend(game.wrote.iter().cloned());
                    if let Some(pairing) = schedule.pairing_of(&game)
                        && played.insert((game.seed, pairing))
                    {
                        found(pairing, &game)?;
                    }
                }
            }
            Ok(())
        })?;
        let mut changes = BTreeSet::new();
        for stored in known.iter().filter(|stored| stored.failure.is_none()) {
            let now = engines.iter().find(|now| now.name == stored.name);
            let wrote = wrote.entry(stored.name.clone()).or_default();
            changes.extend(
                now.and_then(|now| stored.difference(now, wrote))
                    .map(|difference| format!("  {}: {difference}", stored.name)),
            );
        }
        ensure!(
            changes.is_empty(),
            "{file} holds games of an engine that has changed since:\n{}\n\
             Add --replay NAME to play it again and keep the rest, or give it a new name=.",
            Vec::from_iter(changes).join("\n")
        );
        if !has_setup {
            writer.write(&Entry::Setup(setup))?;
        }
        for &now in engines {
            let stands = |stored: &Conditions| {
                stored.name == now.name
                    && (stored.failure.is_none() || stored.failure == now.failure)
            };
            if !known.iter().any(stands) {
                writer.write(&Entry::Engine(Box::new(now.clone())))?;
            }
        }
        Ok((Self { writer }, played))
    }

    pub fn add(&mut self, game: &GameRecord) -> Result<()> {
        self.writer.write(&Entry::Game(Box::new(game.clone())))
    }
}

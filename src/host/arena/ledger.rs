//! A run's results file: what it already holds, and whether this run may add to it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};

use super::{Entrant, Referee, Schedule, Unfinished, is_interrupted, recall};
use crate::analysis::record::{Conditions, Entry, GameRecord, Setup};
use crate::engine::platform::in_order;
use crate::host::results::Writer;

/// A results file as it was found. Nothing in it changes until it is [opened](Self::open).
pub struct Stock {
    lock: Writer,
    path: PathBuf,
    /// The engines that are to be played again. Their games count as gone.
    replayed: Vec<String>,
    pub setup: Option<Setup>,
    engines: Vec<Conditions>,
    histories: HashMap<String, History>,
}

/// What is kept of one engine's games.
#[derive(Default)]
struct History {
    wrote: BTreeSet<String>,
    /// In the order that they began, so the first was played by a new process.
    first_games: BTreeMap<(u64, [usize; 2]), GameRecord>,
}

/// The seed and the place among the pairings of each game that needs no playing.
pub type Played = HashSet<(u64, usize)>;

impl Stock {
    /// Fails if the file's games were played under other rules.
    pub fn read(path: &Path, now: &Setup, replayed: &[String]) -> Result<Self> {
        let (mut setup, mut engines) = (None, Vec::<Conditions>::new());
        let mut histories = HashMap::<String, History>::new();
        let lock = Writer::resume(path, |entry| {
            match entry {
                _ if entry.is_of(replayed) => {}
                Entry::Setup(stored) => {
                    if let Some(difference) = stored.difference(now) {
                        let file = path.display();
                        bail!(
                            "{file} holds games under other rules: {difference}; use another --out"
                        );
                    }
                    setup.get_or_insert(stored);
                }
                Entry::Engine(stored) => engines.push(*stored),
                Entry::Game(game) => {
                    let mut order = [0; 2];
                    for (place, name) in order.iter_mut().zip(game.engines()) {
                        *place = engines
                            .iter()
                            .take_while(|known| known.name != *name)
                            .count();
                    }
                    let wrote = &mut histories.entry(game.engine.clone()).or_default().wrote;
                    wrote.extend(game.wrote.iter().cloned());
                    for name in game.engines() {
                        let first = &mut histories.entry(name.clone()).or_default().first_games;
                        first
                            .entry((game.seed, order))
                            .or_insert_with(|| (*game).clone());
                        if first.len() > recall::MOST_GAMES {
                            first.pop_last();
                        }
                    }
                }
            }
            Ok(())
        })?;
        Ok(Self {
            lock,
            path: path.into(),
            replayed: replayed.into(),
            setup,
            engines,
            histories,
        })
    }

    /// Fails, naming each difference, if an engine is not the one that played under its name.
    pub fn ensure_same_engines(
        &self,
        trusted: &[String],
        entrants: &[Entrant],
        failures: &[Conditions],
        referee: &Referee,
        jobs: usize,
    ) -> Result<()> {
        let engines = entrants.iter().map(|entrant| &entrant.conditions);
        let mut changes = Vec::from_iter(
            engines
                .chain(failures)
                .map(|now| (&now.name, self.difference(now))),
        );
        // Asking takes time, and starts engines that may write files.
        if changes.iter().all(|change| change.1.is_none()) {
            let doubts = in_order(entrants.iter(), jobs, |entrant| {
                match trusted.contains(&entrant.spec.name) {
                    true => Ok(None),
                    false => self.doubt(entrant, referee),
                }
            });
            for (change, doubt) in changes.iter_mut().zip(doubts) {
                change.1 = doubt?;
            }
        }
        let lines = changes
            .iter()
            .filter_map(|(name, change)| Some(format!("  {name}: {}\n", change.as_ref()?)));
        let (file, lines) = (self.path.display(), String::from_iter(lines));
        ensure!(
            lines.is_empty() || is_interrupted(),
            "{file} holds games of an engine that has changed since:\n{lines}\
             Add --replay NAME to play it again and keep the rest, or give it a new name=."
        );
        Ok(())
    }

    /// The conditions under which an engine of this name started.
    fn stored(&self, name: &str) -> impl Iterator<Item = &Conditions> {
        let engines = self.engines.iter();
        engines.filter(move |stored| stored.name == name && stored.failure.is_none())
    }

    fn difference(&self, now: &Conditions) -> Option<String> {
        let wrote = self
            .histories
            .get(&now.name)
            .map(|history| history.wrote.clone());
        let wrote = wrote.unwrap_or_default();
        self.stored(&now.name)
            .find_map(|stored| stored.difference(now, &wrote))
    }

    fn doubt(&self, entrant: &Entrant, referee: &Referee) -> Result<Option<String>> {
        let Some(history) = self.histories.get(&entrant.spec.name) else {
            return Ok(None);
        };
        let change = |stored| entrant.nearby.change(stored, &history.wrote);
        let suspect = self.stored(&entrant.spec.name).find_map(change);
        let games = Vec::from_iter(history.first_games.values().cloned());
        recall::doubt(entrant, referee, &games, suspect.as_deref())
    }

    /// Its games that are under way, once the engines of this run have joined those that it holds.
    pub fn unfinished(&self, joining: &[&Conditions]) -> Unfinished {
        Unfinished::new(
            &self.path,
            self.engines.iter().chain(joining.iter().copied()),
        )
    }

    /// The file that takes the games of the engines that are played again.
    pub fn archive(&self) -> PathBuf {
        self.path.with_added_extension("replaced")
    }

    /// Moves those games there, and returns their number too. Shows `found` each game of the
    /// schedule that is left, with its pairing.
    pub fn open(
        self,
        setup: Setup,
        engines: &[&Conditions],
        schedule: &Schedule,
        mut found: impl FnMut(usize, &GameRecord) -> Result<()>,
    ) -> Result<(Writer, Played, u64)> {
        let archive = self.archive();
        let moved = self.lock.set_aside(&self.path, &self.replayed, &archive)?;
        let mut played = Played::new();
        let mut writer = Writer::resume(&self.path, |entry| {
            if let Entry::Game(game) = entry
                && let Some(pairing) = schedule.pairing_of(&game)
                && played.insert((game.seed, pairing))
            {
                found(pairing, &game)?;
            }
            Ok(())
        })?;
        if self.setup.is_none() {
            writer.write(&Entry::Setup(setup))?;
        }
        for &now in engines {
            let stands = |stored: &Conditions| {
                stored.name == now.name
                    && (stored.failure.is_none() || stored.failure == now.failure)
            };
            if !self.engines.iter().any(stands) {
                writer.write(&Entry::Engine(Box::new(now.clone())))?;
            }
        }
        Ok((writer, played, moved))
    }
}

//! Plays a schedule's games, several at a time.

use std::{
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
};

use anyhow::{Context, Result};

use super::ledger::Played;
use super::seat::Bench;
use super::unfinished::Journal;
use super::{Entrant, Referee, Schedule, Unfinished, is_interrupted, process};
use crate::analysis::record::GameRecord;

pub struct Tournament<'a> {
    pub referee: &'a Referee,
    pub entrants: &'a [Entrant],
    pub schedule: &'a Schedule,
    pub unfinished: &'a Unfinished,
    pub jobs: usize,
    /// Adds to each finished game, on the thread that played it.
    pub annotate: &'a (dyn Fn(&mut GameRecord) -> Result<()> + Sync),
}

impl Tournament<'_> {
    /// Plays what is not yet `played`, and hands each game and its pairing to `finished`.
    ///
    /// Games start in seed order, so that a run cut short still has common seeds. After `Break`
    /// no game starts, but those under way are finished: dropping them would drop the long ones.
    pub fn play(
        &self,
        played: &Played,
        mut finished: impl FnMut(usize, GameRecord) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let pairings = &self.schedule.pairings;
        let benches: Vec<_> = self.entrants.iter().map(Bench::new).collect();
        let waiting = Mutex::new(
            self.schedule
                .seeds()
                .flat_map(|seed| (0..pairings.len()).map(move |pairing| (seed, pairing)))
                .filter(|game| !played.contains(game)),
        );
        let is_closing = AtomicBool::new(false);
        let next = || {
            let is_open = !is_closing.load(Ordering::Relaxed) && !is_interrupted();
            is_open.then(|| waiting.lock().expect("no holder panics").next())?
        };
        // With no room in the channel, a job starts no game before its last is being stored.
        let (sender, results) = mpsc::sync_channel(0);
        let work = |sender: mpsc::SyncSender<_>| {
            while let Some((seed, index)) = next() {
                let pairing = pairings[index];
                let placer = pairing.placer.map(|placer| &benches[placer]);
                let players = [pairing.slider].into_iter().chain(pairing.placer);
                let names = players.map(|player| &self.schedule.names[player]);
                let mut journal = self.unfinished.journal(seed, names);
                let game =
                    (self.referee).play(seed, &benches[pairing.slider], placer, &mut journal);
                let game = game.and_then(|mut game| {
                    game.iter_mut().try_for_each(self.annotate)?;
                    Ok(game)
                });
                if sender.send((index, game, journal)).is_err() {
                    return;
                }
            }
        };
        let outcome = thread::scope(|scope| {
            let mut outcome = (0..self.jobs).try_for_each(|_| {
                let sender = sender.clone();
                let job = thread::Builder::new().spawn_scoped(scope, move || work(sender));
                job.map(drop)
                    .inspect_err(|_| process::interrupt())
                    .context("cannot start that many jobs")
            });
            drop(sender);
            for (pairing, game, journal) in results {
                let flow = game.and_then(|game: Option<GameRecord>| {
                    game.map(|game| finished(pairing, game)).transpose()
                });
                if let Ok(Some(_)) = flow {
                    Journal::discard(journal);
                }
                match flow {
                    Ok(Some(ControlFlow::Break(()))) => is_closing.store(true, Ordering::Relaxed),
                    Ok(_) => {}
                    Err(error) => {
                        process::interrupt();
                        outcome = outcome.and(Err(error));
                    }
                }
            }
            outcome
        });
        Bench::retire(benches);
        outcome
    }
}

//! `tilefish arena`: joins the referee to the results file, the statistics and the terminal.

mod arguments;
mod lineup;
mod positions;
mod progress;
mod tally;

use std::{
    env,
    fs::{self, File},
    io::Write,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::{Path, PathBuf},
    process::{self, ExitCode},
    thread,
    time::SystemTime,
};

use anyhow::{Context, Result};

pub use arguments::{Arguments, Waits};
use positions::Saver;
use progress::Progress;
use tally::Tally;

use super::output::{note, stdout, usage};
use crate::{
    arena::{Ledger, Rules, Schedule, Shard, Tournament, Watch, is_interrupted},
    record::GameRecord,
    report::{
        Report,
        stats::{Measure, Sprt},
    },
};

/// The exit status after Ctrl-C, as shells have it.
pub const INTERRUPTED: u8 = 130;

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let specs = lineup::specs(&arguments)?;
    let sprt = sprt(&arguments, specs.len())?;
    if arguments.duel && specs.len() < 2 {
        return Err(usage("--duel needs at least two engines"));
    }
    let last_seed = arguments.seed.checked_add((arguments.games - 1).into());
    let last_seed = last_seed.ok_or_else(|| usage("--seed is too large for that many games"))?;
    let rules = rules(&arguments)?;
    let mut saver = Saver::new(&arguments)?;
    let jobs = arguments.jobs.or(thread::available_parallelism().ok());
    let jobs = jobs.map_or(1, NonZeroUsize::get);

    let _watch = Watch::start()?;
    let entrants = lineup::admit(&specs, &arguments, jobs)?;
    if is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    let names = entrants.iter().map(|entrant| entrant.spec.name.clone());
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let seeds = arguments.seed..=last_seed;
    let schedule = Schedule::new(names.collect(), rules.duel, seeds, shard);
    let mut tally = Tally::new(&schedule, sprt);
    let mut count = |tally: &mut Tally, pairing, game: &GameRecord| {
        tally.add(pairing, game);
        saver.iter_mut().try_for_each(|s| s.add(pairing, game))
    };

    let scratch;
    let path = if let Some(path) = &arguments.out {
        path
    } else {
        scratch = Scratch::create()?;
        &scratch.0
    };
    let found = |pairing, game: &GameRecord| count(&mut tally, pairing, game);
    let (mut ledger, played) = Ledger::open(path, rules.setup(), &entrants, &schedule, found)?;
    if !played.is_empty() {
        let (file, played, planned) = (path.display(), tally.played(), tally.planned());
        note(format!("{file} holds {played} of the {planned} games"));
    }
    if !tally.is_decided() {
        let mut progress = Progress::start(&tally);
        let tournament = Tournament {
            rules: &rules,
            entrants: &entrants,
            schedule: &schedule,
            jobs: jobs.min((tally.planned() - tally.played()) as usize),
        };
        tournament.play(&played, |pairing, game| {
            ledger.add(&game)?;
            count(&mut tally, pairing, &game)?;
            progress.tell_faults(pairing, &game);
            progress.update(&tally);
            Ok(match tally.is_decided() {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            })
        })?;
    }
    // Where locks bind readers too, the report could not open the file otherwise.
    drop(ledger);

    let summary = summarize(path, &schedule, &tally);
    saver.map(Saver::write).transpose()?;
    // A run cut short may have no common seed to rank on, which is no error.
    if !is_interrupted() {
        return summary.map(|()| ExitCode::SUCCESS);
    }
    let (played, planned) = (tally.played(), tally.planned());
    let advice = match arguments.out {
        Some(_) => "the same command resumes",
        None => "with --out FILE, a run can be resumed",
    };
    note(format!(
        "interrupted after {played} of {planned} games; {advice}"
    ));
    Ok(INTERRUPTED.into())
}

fn rules(arguments: &Arguments) -> Result<Rules> {
    let positions = arguments.positions.as_ref();
    let positions = positions.map(|path| positions::read(path, arguments.target));
    Ok(Rules {
        four_chance: arguments.four_chance,
        target: arguments.target,
        positions: positions.transpose()?.unwrap_or_default(),
        duel: arguments.duel,
        patience: arguments.waits.patience(),
    })
}

fn sprt(arguments: &Arguments, engines: usize) -> Result<Option<Sprt>> {
    let Some(bounds) = arguments.sprt else {
        return Ok(None);
    };
    if engines != 2 {
        return Err(usage("--sprt needs two engines: the old, then the new"));
    }
    if let Some((tile, target)) = arguments.sprt_tile.zip(arguments.target)
        && tile > target
    {
        return Err(usage("no game can reach a --sprt-tile above its --target"));
    }
    let measure = arguments.sprt_tile.map_or(Measure::Score, Measure::Tile);
    Sprt::new(bounds, measure).map(Some).map_err(usage)
}

/// Prints the ranking of this run's engines, if each has a game.
fn summarize(path: &Path, schedule: &Schedule, tally: &Tally) -> Result<()> {
    let games = tally.rows.iter().map(|row| row.scores.count()).min();
    let Some(games @ 1..) = games else {
        return Ok(());
    };
    let baseline = schedule.names[0].as_str();
    let report = Report::read_engines(&[path.into()], &schedule.names, Some(baseline))?;
    for warning in report.warnings() {
        note(format!("warning: {warning}"));
    }
    let mut text = report.ranking();
    if let Some(sprt) = tally.sprt() {
        let second = &schedule.names[1];
        text += &format!("\nSequential test of {second} over {baseline}: {sprt}\n");
    } else if let Some(detectable) = tally.detectable(games) {
        text += &format!("\n{detectable}.\n");
    }
    Ok(stdout().write_all(text.as_bytes())?)
}

/// Sets an engine's words off under their first line, and keeps them from driving the terminal.
pub fn indented(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
        .replace('\n', "\n    ")
}

/// The results file of a run without `--out`.
struct Scratch(PathBuf);

impl Scratch {
    fn create() -> Result<Self> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let name = format!("tilefish-{}-{}.jsonl", process::id(), now.subsec_nanos());
        let path = env::temp_dir().join(name);
        File::create_new(&path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self(path))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}

//! `tilefish arena`: joins the referee to the results file, the statistics and the terminal.

mod arguments;
mod lineup;
mod positions;
mod progress;
mod submissions;
mod tally;

use std::{io::Write, ops::ControlFlow, path::Path, process::ExitCode};

use anyhow::{Context, Result, ensure};

pub use arguments::{Arguments, EngineWords, Lineup, Waits};
use positions::Saver;
pub use positions::read as read_positions;
use progress::ProgressLine;
use tally::Tally;

use super::{
    judging::Judges,
    making::threads_or_cores,
    output::{note, stdout, usage},
};
use crate::{
    arena::{EngineSpec, Ledger, Rules, Schedule, Shard, Tournament, Watch, is_interrupted},
    record::{GameRecord, Writer},
    report::{
        Panel as _, Report,
        stats::{Measure, Sprt},
        text::counted,
    },
};

/// The exit status after Ctrl-C, as shells have it.
pub const INTERRUPTED: u8 = 130;

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let specs = arguments.lineup.specs()?;
    let judges = judges(&specs)?;
    let sprt = sprt(&arguments, specs.len())?;
    if arguments.duel && specs.len() < 2 {
        return Err(usage("--duel needs at least two engines"));
    }
    let last_seed = arguments.seed.checked_add((arguments.games - 1).into());
    let last_seed = last_seed.ok_or_else(|| usage("--seed is too large for that many games"))?;
    let rules = rules(&arguments)?;
    let mut saver = Saver::new(&arguments, &rules.positions)?;
    let jobs = threads_or_cores(arguments.jobs);

    let _watch = Watch::start()?;
    let (entrants, failures) = arguments.lineup.admit(&specs, &rules.patience, jobs)?;
    if is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    ensure!(
        entrants.len() > 1 || !(rules.duel || sprt.is_some()),
        "the one engine that started has no opponent"
    );
    let names = entrants.iter().map(|entrant| entrant.spec.name.clone());
    let shard = arguments.shard.unwrap_or(Shard::WHOLE);
    let seeds = arguments.seed..=last_seed;
    let schedule = Schedule::new(names.collect(), rules.duel, seeds, shard);
    let mut tally = Tally::new(&schedule, rules.target, sprt);
    let mut count = |tally: &mut Tally, pairing, game: &GameRecord| {
        tally.add(pairing, game);
        saver.iter_mut().try_for_each(|s| s.add(pairing, game))
    };

    let scratch;
    let path = if let Some(path) = &arguments.out {
        path
    } else {
        scratch = tempfile::NamedTempFile::new()
            .context("cannot make a file for the results")?
            .into_temp_path();
        &*scratch
    };
    set_aside(path, &arguments.replay, &specs)?;
    let engines = Vec::from_iter(
        entrants
            .iter()
            .map(|entrant| &entrant.conditions)
            .chain(&failures),
    );
    let found = |pairing, game: &GameRecord| count(&mut tally, pairing, game);
    let (mut ledger, played) = Ledger::open(path, rules.setup(), &engines, &schedule, found)?;
    if !played.is_empty() {
        let (file, played, planned) = (path.display(), tally.played(), tally.planned());
        note(format!("{file} holds {played} of the {planned} games"));
    }
    if !tally.is_decided() {
        let mut progress = ProgressLine::start(&tally);
        let tournament = Tournament {
            rules: &rules,
            entrants: &entrants,
            schedule: &schedule,
            jobs: jobs.min((tally.planned() - tally.played()) as usize),
            annotate: &|game| {
                game.judged = Some(judges.judge(game, rules.four_chance)?);
                Ok(())
            },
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

    let summary = summarize(path, &specs, &schedule, &tally);
    saver.map(Saver::write).transpose()?;
    // A run cut short may have no common seed to rank on, which is no error.
    if !is_interrupted() {
        return summary.map(|()| ExitCode::SUCCESS);
    }
    let (played, planned) = (tally.played(), tally.planned());
    let advice = match arguments.out {
        Some(_) if !arguments.replay.is_empty() => "the same command without --replay resumes",
        Some(_) => "the same command resumes",
        None => "with --out FILE, a run can be resumed",
    };
    note(format!(
        "interrupted after {played} of {planned} games; {advice}"
    ));
    Ok(INTERRUPTED.into())
}

fn judges(specs: &[EngineSpec]) -> Result<Judges> {
    let mut judges = Judges::default();
    for spec in specs {
        spec.judge
            .iter()
            .try_for_each(|file| judges.name(Some(&spec.name), file))?;
    }
    Ok(judges)
}

/// Moves the games of the engines that are to be played again out of the results.
fn set_aside(path: &Path, names: &[String], specs: &[EngineSpec]) -> Result<()> {
    if let Some(name) = names
        .iter()
        .find(|&name| specs.iter().all(|spec| spec.name != *name))
    {
        return Err(usage(format!(
            "--replay {name:?} names none of this run's engines"
        )));
    }
    if !names.is_empty() {
        let archive = path.with_added_extension("replaced");
        let games = Writer::set_aside(path, names, &archive)?;
        note(format!(
            "moved to {}: {}",
            archive.display(),
            counted(games as usize, "game")
        ));
    }
    Ok(())
}

fn rules(arguments: &Arguments) -> Result<Rules> {
    let positions = arguments.positions.as_ref();
    let positions =
        positions.map(|path| positions::read(path, &arguments.reading.format(), arguments.target));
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
    if let (Some(target), None) = (arguments.target, arguments.sprt_tile) {
        note(format!(
            "warning: --sprt compares scores, which a --target cuts short; --sprt-tile {target} compares its rate"
        ));
    }
    let measure = arguments.sprt_tile.map_or(Measure::Score, Measure::Tile);
    Sprt::new(bounds, measure).map(Some).map_err(usage)
}

/// Prints the ranking of this run's engines, if each has a game.
fn summarize(path: &Path, specs: &[EngineSpec], schedule: &Schedule, tally: &Tally) -> Result<()> {
    if tally.rows.iter().any(|row| row.scores.count() == 0) {
        return Ok(());
    }
    let (baseline, names) = (
        schedule.names[0].as_str(),
        Vec::from_iter(specs.iter().map(|spec| spec.name.clone())),
    );
    let report = Report::read_engines(&[path.into()], &names, Some(baseline), &Judges::default())?;
    for warning in report.warnings() {
        note(format!("warning: {warning}"));
    }
    let mut text = report.ranking();
    if let Some(sprt) = tally.sprt() {
        let second = &schedule.names[1];
        text += &format!("\nSequential test of {second} over {baseline}: {sprt}\n");
    } else if let Some(detectable) = report.detectable() {
        text += &format!("\n{detectable}.\n");
    }
    let is_hurried = |spec: &&EngineSpec| !spec.settings.has_limit() && report.was_late(&spec.name);
    if let Some(spec) = specs.iter().find(is_hurried) {
        text += &format!(
            "\n{} was given no limit, so it had the default of 1 ms a move. Give it more with --movetime MS, or no clock with --depth N.\n",
            spec.name
        );
    }
    Ok(stdout().write_all(text.as_bytes())?)
}

/// Sets an engine's words off under their first line, and keeps them from driving the terminal.
pub fn indented(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !"\n\t".contains(c), "\u{fffd}")
        .replace('\n', "\n    ")
}

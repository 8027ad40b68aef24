//! Who plays: the engines of the flags and the roster, each tried once.

use std::{env, fs::File, path::Path};

use anyhow::{Context, Result, ensure};

use super::{Arguments, indented, note, usage};
use crate::{
    arena::{EngineSpec, Entrant, Settings, is_interrupted, name_apart, roster_line, try_out},
    notation::Lines,
};

/// The engines in the order given: those of `--engine`, then the roster's.
pub fn specs(arguments: &Arguments) -> Result<Vec<EngineSpec>> {
    let shared = arguments.shared.settings();
    let mut specs = Vec::new();
    for words in &arguments.engines.0 {
        let spec = EngineSpec::parse(words, &shared);
        specs.push(spec.map_err(|error| usage(format!("--engine {:?}: {error:#}", words[0])))?);
    }
    if let Some(path) = &arguments.roster {
        specs.extend(roster(path, &shared)?);
    }
    if specs.is_empty() {
        specs = own_settings(&shared)?;
    }
    name_apart(&mut specs).map_err(usage)?;
    Ok(specs)
}

fn roster(path: &Path, shared: &Settings) -> Result<Vec<EngineSpec>> {
    let file = path.display();
    let mut specs = Vec::new();
    let unreadable = || format!("cannot read {file}");
    let mut lines = Lines::new(File::open(path).with_context(unreadable)?);
    while let Some(line) = lines.next_line().with_context(unreadable)? {
        let number = line.number;
        ensure!(
            !line.too_long,
            "{file}, line {number}: the line is too long"
        );
        let spec = roster_line(&line.text).and_then(|words| {
            let spec = (!words.is_empty()).then(|| EngineSpec::parse(&words, shared));
            spec.transpose()
        });
        specs.extend(spec.with_context(|| format!("{file}, line {number}"))?);
    }
    ensure!(!specs.is_empty(), "{file} names no engine");
    Ok(specs)
}

/// This very program, in a few settings.
fn own_settings(shared: &Settings) -> Result<Vec<EngineSpec>> {
    let program = env::current_exe().context("cannot find this program")?;
    let program = program.to_string_lossy();
    let quoted = shlex::try_quote(&program)?;
    let spec = |evaluator: &str, depth: Option<u32>| {
        let suffix = depth.map_or(String::new(), |depth| format!(" depth {depth}"));
        let mut words = vec![
            quoted.to_string(),
            format!("name={evaluator}{suffix}"),
            format!("option.Evaluator={evaluator}"),
        ];
        words.extend(depth.map(|depth| format!("depth={depth}")));
        let mut spec = EngineSpec::parse(&words, shared).map_err(usage)?;
        spec.command = vec![program.to_string()];
        Ok(spec)
    };
    if shared.has_limit() {
        ["default", "snake", "blend"]
            .into_iter()
            .map(|evaluator| spec(evaluator, None))
            .collect()
    } else {
        [("default", 1), ("default", 2), ("snake", 2), ("blend", 2)]
            .into_iter()
            .map(|(evaluator, depth)| spec(evaluator, Some(depth)))
            .collect()
    }
}

/// The engines that start, after listing all that do not. Empty after Ctrl-C.
pub fn admit(specs: &[EngineSpec], arguments: &Arguments, jobs: usize) -> Result<Vec<Entrant>> {
    let trials = try_out(specs, &arguments.waits.patience(), jobs);
    let mut entrants = Vec::new();
    if is_interrupted() {
        return Ok(entrants);
    }
    for (spec, trial) in specs.iter().zip(trials) {
        let name = &spec.name;
        match trial {
            Ok(entrant) => {
                for option in &entrant.unlisted_options {
                    note(format!(
                        "warning: {name} does not list the option {option}, and may ignore it"
                    ));
                }
                entrants.push(entrant);
            }
            Err(error) => note(indented(&format!("{name}: {error:#}"))),
        }
    }
    let (failed, all) = (specs.len() - entrants.len(), specs.len());
    ensure!(!entrants.is_empty(), "no engine started");
    ensure!(
        failed == 0 || arguments.keep_going,
        "{failed} of {all} engines failed to start; --keep-going plays the rest"
    );
    ensure!(
        entrants.len() > 1 || !(arguments.duel || arguments.sprt.is_some()),
        "the one engine that started has no opponent"
    );
    Ok(entrants)
}

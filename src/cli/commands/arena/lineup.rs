//! Who plays: the engines of the flags and the roster, each tried once.

use std::{env, fs::File, path::Path};

use anyhow::{Context, Result, ensure};

use super::{EngineWords, Lineup, codingame, note, submissions, usage};
use crate::analysis::record::{Conditions, Dialect};
use crate::game::Rules;
use crate::host::arena::{
    EngineSpec, Entrant, OWN_NAME, Patience, Terms, is_interrupted, name_apart, roster_line,
    try_out,
};
use crate::notation::{file::Lines, words::indented};

impl EngineWords {
    pub fn specs(&self, shared: &Terms) -> Result<Vec<EngineSpec>> {
        let parse = |words: &Vec<String>| {
            EngineSpec::parse(words, shared)
                .map_err(|error| usage(format!("--engine {:?}: {error:#}", words[0])))
        };
        self.0.iter().map(parse).collect()
    }
}

impl Lineup {
    fn folder(&self) -> Option<&Path> {
        self.roster.as_deref().filter(|path| path.is_dir())
    }

    /// Whether one engine's failure leaves the others to play.
    fn keeps_going(&self) -> bool {
        self.keep_going || self.folder().is_some()
    }

    /// The engines in the order given: those of `--engine`, then the roster's.
    pub fn specs(&self, dialect: Dialect) -> Result<Vec<EngineSpec>> {
        let shared = self.shared.settings();
        let mut specs = self.engines.specs(&shared)?;
        if let Some(folder) = self.folder() {
            ensure!(
                dialect == Dialect::U2i || self.run.is_some(),
                usage("--run must give the command of each CodinGame bot in the folder")
            );
            specs.extend(submissions::specs(folder, self.run.as_deref(), &shared)?);
        } else if let Some(path) = &self.roster {
            ensure!(
                self.run.is_none(),
                usage("--run needs a folder as the --roster")
            );
            specs.extend(roster(path, &shared)?);
        }
        match dialect {
            Dialect::U2i if specs.is_empty() => specs = own_settings(&shared)?,
            Dialect::U2i => {}
            Dialect::Codingame => {
                if specs.is_empty() {
                    specs.push(EngineSpec::new(
                        OWN_NAME,
                        vec![
                            env::current_exe()?.into(),
                            "--dialect".into(),
                            "codingame".into(),
                        ],
                        &shared,
                    )?);
                }
                specs.iter_mut().try_for_each(codingame::adapt)?;
            }
        }
        name_apart(&mut specs).map_err(usage)?;
        Ok(specs)
    }

    /// The engines that start, and those that do not, which it lists. Both are empty after Ctrl-C.
    pub fn admit(
        &self,
        specs: &[EngineSpec],
        dialect: Dialect,
        rules: Rules,
        patience: &Patience,
        jobs: usize,
    ) -> Result<(Vec<Entrant>, Vec<Conditions>)> {
        let trials = try_out(specs, dialect, rules, patience, jobs);
        let (mut entrants, mut failures) = (Vec::new(), Vec::new());
        if is_interrupted() {
            return Ok((entrants, failures));
        }
        for (spec, trial) in specs.iter().zip(trials) {
            let name = &spec.name;
            match trial {
                Ok(mut entrant) => {
                    entrant.answers_for_its_files = self.keeps_going();
                    for option in &entrant.unlisted_options {
                        note(format!(
                            "warning: {name} does not list the option {option}, and may ignore it"
                        ));
                    }
                    entrants.push(entrant);
                }
                Err(failed) => {
                    note(indented(&format!(
                        "{name}: {}",
                        failed.failure.as_deref().unwrap_or_default()
                    )));
                    failures.push(*failed);
                }
            }
        }
        ensure!(!entrants.is_empty(), "no engine started");
        ensure!(
            failures.is_empty() || self.keeps_going(),
            "{} of {} engines failed to start; --keep-going plays the rest",
            failures.len(),
            specs.len()
        );
        Ok((entrants, failures))
    }
}

fn roster(path: &Path, shared: &Terms) -> Result<Vec<EngineSpec>> {
    let file = path.display();
    let mut specs = Vec::new();
    let unreadable = || format!("cannot read {file}");
    let mut lines = Lines::new(
        File::open(path).with_context(unreadable)?,
        encoding_rs::UTF_8,
    );
    while let Some((number, line, part)) = lines.next_line().with_context(unreadable)? {
        ensure!(part == 0, "{file}, line {number}: the line is too long");
        let spec = roster_line(line).and_then(|words| {
            ensure!(
                !words.concat().contains(['\u{fffd}', '\0']),
                "some bytes are not UTF-8 text; save the roster as UTF-8"
            );
            let spec = (!words.is_empty()).then(|| EngineSpec::parse(&words, shared));
            spec.transpose()
        });
        specs.extend(spec.with_context(|| format!("{file}, line {number}"))?);
    }
    ensure!(!specs.is_empty(), "{file} names no engine");
    Ok(specs)
}

/// This very program, in a few settings.
fn own_settings(shared: &Terms) -> Result<Vec<EngineSpec>> {
    let program = env::current_exe().context("cannot find this program")?;
    let spec = |evaluator: &str, depth: Option<u32>| {
        let suffix = depth.map_or(String::new(), |depth| format!(" depth {depth}"));
        let mut words = vec![
            "tilefish".into(),
            format!("name={evaluator}{suffix}"),
            format!("option.Evaluator={evaluator}"),
        ];
        words.extend(depth.map(|depth| format!("depth={depth}")));
        let mut spec = EngineSpec::parse(&words, shared).map_err(usage)?;
        spec.command = vec![program.clone().into()];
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

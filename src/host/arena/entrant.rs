//! Admits engines to a run: takes stock of their files, and starts each once.

use std::{collections::BTreeMap, path, process::Command, time::UNIX_EPOCH};

use anyhow::{Context, Result, anyhow, ensure};

use super::fault::Stop;
use super::inventory::{Inventory, OWN_NAME, in_dir, is_path, program_file};
use super::nearby::Nearby;
use super::player::{Fence, Greeting, Player, Sizes, odds_option};
use super::process::Process;
use super::{EngineSpec, Patience};
use crate::analysis::record::{Conditions, Dialect, Ending, milliseconds};
use crate::engine::platform::in_order;
use crate::game::Rules;

/// An engine that has started and taken its options.
pub struct Entrant {
    pub spec: EngineSpec,
    pub conditions: Conditions,
    /// Options that it took without a word, but does not list.
    pub unlisted_options: Vec<String>,
    /// Whether a change to its code during the run forfeits its games, and does not end the run.
    pub answers_for_its_files: bool,
    pub(super) sizes: Sizes,
    fence: Fence,
    inventory: Inventory,
    pub(super) nearby: Nearby,
}

/// Starts each engine once, `jobs` at a time. The results are in the order of `specs`, and the
/// conditions of an engine that fails say why.
pub fn try_out(
    specs: &[EngineSpec],
    dialect: Dialect,
    rules: Rules,
    patience: &Patience,
    jobs: usize,
) -> Vec<Result<Entrant, Box<Conditions>>> {
    in_order(specs.iter(), jobs, |spec| {
        Entrant::admit(spec, Nearby::take(spec, specs), dialect, rules, patience)
    })
}

impl Entrant {
    fn admit(
        spec: &EngineSpec,
        nearby: Nearby,
        dialect: Dialect,
        rules: Rules,
        patience: &Patience,
    ) -> Result<Self, Box<Conditions>> {
        let inventory = Inventory::take(spec);
        let options = spec.settings.options.iter();
        let conditions = Conditions {
            name: spec.name.clone(),
            command: Vec::from_iter(spec.command.iter().map(|word| word.display().to_string())),
            dir: spec.dir.as_ref().map(|dir| dir.display().to_string()),
            id: None,
            options: options
                .clone()
                .map(|(name, value)| (name.to_lowercase(), value.clone()))
                .collect(),
            limits: (&spec.settings.limits()).into(),
            files: inventory.named(),
            sources: Some(inventory.sources()),
            tables: BTreeMap::new(),
            nearby: Some(nearby.checksums()),
            margin_ms: Some(milliseconds(patience.margin)),
            timeout_ms: Some(milliseconds(patience.timeout)),
            admitted_ms: UNIX_EPOCH
                .elapsed()
                .ok()
                .map(|now| now.as_millis() as u64 + 1),
            failure: None,
        };
        let (odds, greeted) = match dialect {
            Dialect::U2i => (odds_option(rules), greet(spec, rules, patience)),
            // There is no handshake, so only the program itself can be tried.
            Dialect::Codingame => (
                None,
                spawn(spec).map(|_| (Greeting::default(), Fence::IsReady)),
            ),
        };
        match greeted {
            Ok((greeting, fence)) => Ok(Self {
                unlisted_options: options
                    .chain(&odds)
                    .map(|option| option.0.clone())
                    .filter(|name| !greeting.lists(name))
                    .collect(),
                conditions: Conditions {
                    id: greeting.id,
                    tables: greeting.tables,
                    ..conditions
                },
                sizes: greeting.sizes,
                spec: spec.clone(),
                answers_for_its_files: false,
                fence,
                inventory,
                nearby,
            }),
            Err(error) => Err(Box::new(Conditions {
                failure: Some(format!("{error:#}")),
                ..conditions
            })),
        }
    }

    /// The fault of an engine whose code has changed during the run, or an error if that is to end the run.
    pub(super) fn changed_code(&self) -> Result<Option<Stop>> {
        let Some(file) = self.inventory.changed_code().next() else {
            return Ok(None);
        };
        let cause = format!("{file} changed during the run");
        ensure!(
            self.answers_for_its_files,
            "engine {:?}: {cause}",
            self.spec.name
        );
        Ok(Some(Stop::fault(Ending::Crash, cause)))
    }

    /// The files that it has written itself, by the end of a game that ended in this way.
    pub(super) fn written(&self, end: Ending) -> Vec<String> {
        let code =
            (end.is_forfeit() && self.answers_for_its_files).then(|| self.inventory.changed_code());
        self.inventory
            .changed_data()
            .chain(code.into_iter().flatten())
            .cloned()
            .chain(self.nearby.written())
            .collect()
    }

    /// Starts another process of this engine.
    pub(super) fn start(&self) -> Result<Player> {
        Ok(Player::new(&self.spec.name, spawn(&self.spec)?, self.fence))
    }
}

fn greet(spec: &EngineSpec, rules: Rules, patience: &Patience) -> Result<(Greeting, Fence)> {
    let mut player = Player::new(&spec.name, spawn(spec)?, Fence::IsReady);
    let mut found = player.find_fence(patience.startup);
    if found.is_err() && player.has_said_readyok {
        // It failed only a question that it would not have got had it started sooner.
        player = Player::new(&spec.name, spawn(spec)?, Fence::IsReady);
        found = Ok(());
    }
    let greeting = match found
        .and_then(|()| player.greet(&spec.settings.options, rules.into(), patience.startup))
    {
        Ok(greeting) => greeting,
        Err(Stop::Fault(fault)) => return Err(anyhow!(player.dismiss(fault).cause)),
        Err(Stop::Interrupted) => return Err(anyhow!("interrupted")),
    };
    let fence = player.fence;
    Player::retire(vec![player]);
    greeting
        .sizes
        .refusal(rules.size)
        .map_or(Ok((greeting, fence)), |cause| Err(anyhow!(cause)))
}

pub(super) fn spawn(spec: &EngineSpec) -> Result<Process> {
    spawn_with(spec, |command| command)
}

/// `adapt` gets the command of the program, before its arguments.
pub(super) fn spawn_with(spec: &EngineSpec, adapt: fn(Command) -> Command) -> Result<Process> {
    let program = &spec.command[0];
    // Systems disagree on which folder a relative program is in once `dir` is set.
    let command = if is_path(program) {
        Command::new(path::absolute(in_dir(spec, program))?)
    } else if program == OWN_NAME
        && let Some(file) = program_file(spec)
    {
        Command::new(path::absolute(file)?)
    } else {
        Command::new(program)
    };
    let mut command = adapt(command);
    command.args(&spec.command[1..]);
    if let Some(dir) = &spec.dir {
        ensure!(dir.is_dir(), "there is no folder {dir:?}");
        command.current_dir(dir);
    }
    Process::spawn(command).with_context(|| {
        if !is_path(program) && in_dir(spec, program).is_file() {
            format!(
                "cannot start {program:?} (for the file in this folder, write ./{})",
                program.display()
            )
        } else {
            format!("cannot start {program:?}")
        }
    })
}

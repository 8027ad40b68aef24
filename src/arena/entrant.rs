//! Admits engines to a run: takes stock of their files, and starts each once.

use std::{
    collections::BTreeMap,
    path::{self, Path},
    process::Command,
    sync::Mutex,
    thread,
};

use anyhow::{Context, Result, anyhow, ensure};

use super::{
    EngineSpec, Patience,
    fault::Stop,
    inventory::{Inventory, OWN_NAME, in_dir, is_path, program_file},
    player::{Fence, Greeting, Player},
    process::Process,
};
use crate::record::{Conditions, milliseconds};

/// An engine that has started and taken its options.
pub struct Entrant {
    pub spec: EngineSpec,
    pub conditions: Conditions,
    /// Options that it took without a word, but does not list.
    pub unlisted_options: Vec<String>,
    fence: Fence,
    pub(super) inventory: Inventory,
}

/// Starts each engine once, `jobs` at a time. The results are in the order of `specs`, and the
/// conditions of an engine that fails say why.
pub fn try_out(
    specs: &[EngineSpec],
    patience: &Patience,
    jobs: usize,
) -> Vec<Result<Entrant, Box<Conditions>>> {
    let waiting = Mutex::new(specs.iter().enumerate());
    let next = || waiting.lock().expect("no holder panics").next();
    let work = || {
        std::iter::from_fn(next)
            .map(|(index, spec)| (index, Entrant::admit(spec, patience)))
            .collect::<Vec<_>>()
    };
    let by_index: BTreeMap<_, _> = thread::scope(|scope| {
        // This thread works too, so the work gets done however few others can be started.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let workers = Vec::from_iter((1..jobs.min(specs.len())).map_while(start));
        let joined = workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("no worker panics"));
        work().into_iter().chain(joined).collect()
    });
    by_index.into_values().collect()
}

impl Entrant {
    fn admit(spec: &EngineSpec, patience: &Patience) -> Result<Self, Box<Conditions>> {
        let inventory = Inventory::take(spec);
        let options = spec.settings.options.iter();
        let conditions = Conditions {
            name: spec.name.clone(),
            command: spec.command.clone(),
            dir: spec.dir.clone(),
            id: None,
            options: options
                .clone()
                .map(|(name, value)| (name.to_lowercase(), value.clone()))
                .collect(),
            limits: (&spec.settings.limits()).into(),
            files: inventory.named(),
            sources: Some(inventory.sources()),
            margin_ms: Some(milliseconds(patience.margin)),
            failure: None,
        };
        match greet(spec, patience) {
            Ok((greeting, fence)) => Ok(Self {
                unlisted_options: options
                    .map(|option| option.0.clone())
                    .filter(|name| !greeting.lists(name))
                    .collect(),
                conditions: Conditions {
                    id: greeting.id,
                    ..conditions
                },
                spec: spec.clone(),
                fence,
                inventory,
            }),
            Err(error) => Err(Box::new(Conditions {
                failure: Some(format!("{error:#}")),
                ..conditions
            })),
        }
    }

    /// Starts another process of this engine, unless it has been rebuilt or edited since.
    pub(super) fn start(&self) -> Result<Player> {
        self.inventory.ensure_same_code()?;
        Ok(Player::new(spawn(&self.spec)?, self.fence))
    }
}

fn greet(spec: &EngineSpec, patience: &Patience) -> Result<(Greeting, Fence)> {
    let mut player = Player::new(spawn(spec)?, Fence::IsReady);
    let mut found = player.find_fence(patience.startup);
    if found.is_err() && player.has_said_readyok {
        // It failed only a question that it would not have got had it started sooner.
        player = Player::new(spawn(spec)?, Fence::IsReady);
        found = Ok(());
    }
    let greeting =
        match found.and_then(|()| player.greet(&spec.settings.options, None, patience.startup)) {
            Ok(greeting) => greeting,
            Err(Stop::Fault(fault)) => return Err(anyhow!(player.dismiss(fault).cause)),
            Err(Stop::Interrupted) => return Err(anyhow!("interrupted")),
        };
    let fence = player.fence;
    Player::retire(vec![player]);
    Ok((greeting, fence))
}

pub(super) fn spawn(spec: &EngineSpec) -> Result<Process> {
    let program = &spec.command[0];
    // Systems disagree on which folder a relative program is in once `dir` is set.
    let mut command = if is_path(program) {
        Command::new(path::absolute(in_dir(spec, program))?)
    } else if program == OWN_NAME
        && let Some(file) = program_file(spec)
    {
        Command::new(path::absolute(file)?)
    } else {
        Command::new(program)
    };
    command.args(&spec.command[1..]);
    if let Some(dir) = &spec.dir {
        ensure!(Path::new(dir).is_dir(), "there is no folder {dir:?}");
        command.current_dir(dir);
    }
    Process::spawn(command).with_context(|| {
        if !is_path(program) && in_dir(spec, program).is_file() {
            format!("cannot start {program:?} (for the file in this folder, write ./{program})")
        } else {
            format!("cannot start {program:?}")
        }
    })
}

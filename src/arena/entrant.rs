//! Admits engines to a run: finds and hashes their files, and starts each once.

use std::{
    collections::BTreeMap,
    env,
    fs::{self, File},
    io,
    path::{self, Path, PathBuf},
    process::Command,
    sync::Mutex,
    thread,
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow, ensure};
use sha2::{Digest, Sha256};

use super::{
    EngineSpec, Patience,
    fault::Stop,
    player::{Fence, Player},
    process::Process,
};
use crate::record::Conditions;

/// An engine that has started and taken its options.
pub struct Entrant {
    pub spec: EngineSpec,
    pub conditions: Conditions,
    /// Options that it took without a word, but does not list.
    pub unlisted_options: Vec<String>,
    fence: Fence,
    /// The program and its script, as they were when hashed.
    code: Vec<(PathBuf, Option<Stamp>)>,
}

/// A file's length and the time of its last change.
type Stamp = (u64, SystemTime);

/// Starts each engine once, `jobs` at a time. The results are in the order of `specs`.
pub fn try_out(specs: &[EngineSpec], patience: &Patience, jobs: usize) -> Vec<Result<Entrant>> {
    let waiting = Mutex::new(specs.iter().enumerate());
    let next = || waiting.lock().expect("no holder panics").next();
    let work = || {
        std::iter::from_fn(next)
            .map(|(index, spec)| (index, Entrant::admit(spec, patience)))
            .collect::<Vec<_>>()
    };
    let by_index: BTreeMap<_, _> = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs.min(specs.len()))
            .map(|_| scope.spawn(work))
            .collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().expect("no worker panics"))
            .collect()
    });
    by_index.into_values().collect()
}

impl Entrant {
    fn admit(spec: &EngineSpec, patience: &Patience) -> Result<Self> {
        let named = named_files(spec);
        let mut files = BTreeMap::new();
        for (word, path) in &named {
            // A program may be allowed to run and not to be read.
            let hash = hash(path).unwrap_or_else(|_| "unreadable".into());
            files.insert(word.to_string(), hash);
        }
        let code = named
            .iter()
            .filter(|(word, _)| spec.command.iter().take(2).any(|own| own == word))
            .map(|(_, path)| (path.clone(), stamp(path)))
            .collect();
        let mut player = Player::new(spawn(spec)?, Fence::IsReady);
        let mut found = player.find_fence(patience.startup);
        if found.is_err() && player.has_said_readyok {
            // It failed only a question that it would not have got had it started sooner.
            player = Player::new(spawn(spec)?, Fence::IsReady);
            found = Ok(());
        }
        let greeting =
            found.and_then(|()| player.greet(&spec.settings.options, None, patience.startup));
        let greeting = match greeting {
            Ok(greeting) => greeting,
            Err(Stop::Fault(fault)) => return Err(anyhow!(player.dismiss(fault).cause)),
            Err(Stop::Interrupted) => return Err(anyhow!("interrupted")),
        };
        let fence = player.fence;
        Player::retire(vec![player]);
        let options = spec.settings.options.iter();
        Ok(Self {
            unlisted_options: options
                .clone()
                .map(|option| option.0.clone())
                .filter(|name| !greeting.lists(name))
                .collect(),
            conditions: Conditions {
                name: spec.name.clone(),
                command: spec.command.clone(),
                dir: spec.dir.clone(),
                id: greeting.id,
                options: options
                    .map(|(name, value)| (name.to_lowercase(), value.clone()))
                    .collect(),
                limits: (&spec.settings.limits()).into(),
                files,
            },
            spec: spec.clone(),
            fence,
            code,
        })
    }

    /// Starts another process of this engine, unless it has been rebuilt or edited since.
    pub(super) fn start(&self) -> Result<Player> {
        for (path, then) in &self.code {
            let is_same = stamp(path) == *then
                || hash(path).is_ok_and(|now| self.conditions.files.values().any(|h| *h == now));
            ensure!(is_same, "{} changed during the run", path.display());
        }
        Ok(Player::new(spawn(&self.spec)?, self.fence))
    }
}

pub(super) fn spawn(spec: &EngineSpec) -> Result<Process> {
    let program = &spec.command[0];
    // Systems disagree on which folder a relative program is in once `dir` is set.
    let mut command = if is_path(program) {
        Command::new(path::absolute(in_dir(spec, program))?)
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

fn is_path(program: &str) -> bool {
    program.contains(path::is_separator)
}

fn in_dir(spec: &EngineSpec, word: &str) -> PathBuf {
    Path::new(spec.dir.as_deref().unwrap_or_default()).join(word)
}

/// The program, and each argument, `--flag=value` or option that is the path of a file.
fn named_files(spec: &EngineSpec) -> Vec<(&str, PathBuf)> {
    let program = spec.command[0].as_str();
    let folders = if is_path(program) {
        vec![in_dir(spec, "")]
    } else {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
    };
    let program = folders
        .iter()
        .flat_map(|folder| {
            ["", env::consts::EXE_SUFFIX].map(|suffix| folder.join(format!("{program}{suffix}")))
        })
        .find(|path| path.is_file())
        .map(|path| (program, path));
    let arguments = spec.command[1..].iter().flat_map(|word| {
        let value = word.split_once('=').map(|flag| flag.1);
        value.into_iter().chain([word.as_str()])
    });
    let values = spec.settings.options.iter().map(|option| option.1.as_str());
    let others = arguments
        .chain(values)
        .map(|word| (word, in_dir(spec, word)))
        .filter(|(_, path)| path.is_file());
    program.into_iter().chain(others).collect()
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

fn stamp(path: &Path) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

//! A folder of submissions as a roster: one engine for each folder or Python file in it.

use std::{env, fs, path::Path};

use anyhow::{Context, Result, ensure};

use super::usage;
use crate::arena::{EngineSpec, Terms, split_command};

/// The course harness's own files, which may lie beside the submissions.
const HARNESS: [&str; 7] = [
    "BaseAI",
    "BaseDisplayer",
    "ComputerAI",
    "Displayer",
    "GameManager",
    "Grid",
    "__pycache__",
];
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The Python of the environment that pip installed this program in, or else the one on `PATH`.
fn python() -> String {
    let name = format!("{PYTHON}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe()
        .ok()
        .map(|program| program.with_file_name(name));
    let beside = beside.filter(|python| python.is_file());
    beside
        .and_then(|python| python.into_os_string().into_string().ok())
        .unwrap_or(PYTHON.into())
}

/// Each runs `command` in its folder, or without one, is a class of the course harness.
pub fn specs(folder: &Path, command: Option<&str>, shared: &Terms) -> Result<Vec<EngineSpec>> {
    let command = command.map(split_command).transpose().map_err(usage)?;
    ensure!(
        command.as_ref().is_none_or(|words| !words.is_empty()),
        usage("--run needs a command")
    );
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut paths = Vec::from_iter(
        entries
            .with_context(|| format!("cannot read {}", folder.display()))?
            .iter()
            .map(fs::DirEntry::path),
    );
    paths.sort();
    let (mut specs, python) = (Vec::new(), python());
    for path in paths {
        let name = if path.is_dir() {
            path.file_name()
        } else {
            path.file_stem()
        };
        let name = name.unwrap_or_default().to_string_lossy();
        // An archive cannot play, but it is somebody's work and must get its row.
        let is_work = path.is_dir()
            || path.extension().is_some_and(|kind| {
                kind == "py" || kind == "zip" && !path.with_extension("").is_dir()
            });
        if !is_work
            || name.starts_with('.')
            || name == "__MACOSX"
            || HARNESS.contains(&name.trim_end_matches("_3"))
        {
            continue;
        }
        let place = path
            .to_str()
            .with_context(|| format!("the name of {} is not UTF-8", path.display()))?;
        let adapter = || {
            [&python, "-m", "tilefish.playerai", "--", place]
                .map(String::from)
                .into()
        };
        let mut spec = EngineSpec::new(&name, command.clone().unwrap_or_else(adapter), shared)
            .map_err(usage)?;
        spec.dir = command.is_some().then(|| place.into());
        specs.push(spec);
    }
    ensure!(
        !specs.is_empty(),
        "{} holds no submission; each is a folder or a Python file",
        folder.display()
    );
    Ok(specs)
}

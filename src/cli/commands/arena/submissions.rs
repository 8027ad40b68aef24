//! A folder of submissions as a roster: one engine for each folder or file in it.

use std::{env, ffi::OsString, fs, path::Path};

use anyhow::{Context, Result, ensure};

use super::usage;
use crate::host::arena::{EngineSpec, Terms, split_command};

/// What may lie beside the submissions: the course harness's own files, and what systems leave behind.
const BYSTANDERS: &str = "BaseAI BaseDisplayer ComputerAI Displayer GameManager Grid \
    README LICENSE requirements __pycache__ __MACOSX Thumbs desktop";
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// The Python of the environment that pip installed this program in, or else the one on `PATH`.
fn python() -> OsString {
    let name = format!("{PYTHON}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe()
        .ok()
        .map(|program| program.with_file_name(name));
    let beside = beside.filter(|python| python.is_file());
    beside.map_or(PYTHON.into(), OsString::from)
}

/// Whose work a file or folder is. What cannot play must get its row too, and so has a name.
fn author(path: &Path) -> Option<String> {
    let name = if path.is_dir() {
        path.file_name()
    } else {
        path.file_stem()
    }?
    .to_string_lossy();
    let name = name.trim_end_matches(".tar");
    let kind = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_unpacked = path.is_file() && kind != "py" && path.with_file_name(name).is_dir();
    let is_results = ["jsonl", "replaced"].iter().any(|own| kind == *own);
    let is_bystander = |known: &str| known.eq_ignore_ascii_case(name.trim_end_matches("_3"));
    let is_work = !(name.starts_with('.') || is_unpacked || is_results);
    (is_work && !BYSTANDERS.split(' ').any(is_bystander)).then(|| name.into())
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
    for (name, path) in paths.iter().filter_map(|path| Some((author(path)?, path))) {
        let words = match &command {
            Some(words) => words.iter().map(OsString::from).collect(),
            None => {
                let adapter = ["-m", "tilefish.playerai", "--"].map(OsString::from);
                [&[python.clone()][..], &adapter, &[path.into()]].concat()
            }
        };
        let mut spec = EngineSpec::new(&name, words, shared).map_err(usage)?;
        spec.dir = command.is_some().then(|| path.clone());
        specs.push(spec);
    }
    ensure!(
        !specs.is_empty(),
        "{} holds no submission; each is a folder or a Python file",
        folder.display()
    );
    Ok(specs)
}

//! The files that decide how an engine plays, hashed so that a change is noticed.
//!
//! They are the files that its command and options name, those in a folder of its own, and those
//! that its scripts mention. Mentions are found without knowing the language: a word that is the
//! name of a code file nearby, or a quoted path.

use std::{
    collections::{BTreeMap, HashSet},
    env,
    fs::{self, File},
    io,
    path::{self, Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::EngineSpec;
use crate::record::Sources;

const SCRIPTS: [&str; 11] = [
    "py", "js", "mjs", "cjs", "ts", "rb", "sh", "pl", "lua", "jl", "r",
];
const COMPILED: [&str; 7] = ["so", "dll", "dylib", "pyd", "class", "jar", "wasm"];
/// Folders that tools fill. Hidden ones are passed over too.
const CACHES: [&str; 5] = ["__pycache__", "__MACOSX", "node_modules", "target", "venv"];
/// A folder with more is no single submission.
const MOST_FILES: usize = 2000;
const LONGEST_SCRIPT: u64 = 1 << 20;

/// A file's length and the time of its last change.
type Stamp = Option<(u64, SystemTime)>;

struct Item {
    path: PathBuf,
    stamp: Stamp,
    hash: String,
    is_code: bool,
}

pub struct Inventory {
    /// By the word that names each.
    named: BTreeMap<String, Item>,
    sources: BTreeMap<String, Item>,
}

impl Item {
    fn new(path: PathBuf, is_code: bool) -> Self {
        // A program may be allowed to run and not to be read.
        let (stamp, hash) = (
            stamp(&path),
            hash(&path).unwrap_or_else(|_| "unreadable".into()),
        );
        Self {
            path,
            stamp,
            hash,
            is_code,
        }
    }
}

impl Inventory {
    pub fn take(spec: &EngineSpec) -> Self {
        let mut named = BTreeMap::new();
        let mut found = Vec::new();
        for (word, path) in named_paths(spec) {
            if path.is_file() {
                let is_code = spec.command.iter().take(2).any(|own| own == word) || is_code(&path);
                named.insert(word.to_owned(), Item::new(path, is_code));
            } else if path.is_dir() {
                found.extend(folder_files(&path));
            }
        }
        found.extend(spec.dir.iter().flat_map(|dir| folder_files(Path::new(dir))));
        found.extend(named.values().map(|item| item.path.clone()));

        let mut folders =
            Vec::from_iter(env::var_os("PYTHONPATH").iter().flat_map(env::split_paths));
        if let Some(module) = spec.command.iter().skip_while(|word| *word != "-m").nth(1) {
            folders.push(in_dir(spec, ""));
            found.extend(mentioned(module, &in_dir(spec, ""), &mut folders));
        }
        let real = |path: &Path| path.canonicalize().ok();
        let is_named: HashSet<_> = named.values().map(|item| real(&item.path)).collect();
        let (mut seen, mut sources) = (HashSet::new(), BTreeMap::new());
        found.reverse();
        while let Some(path) = found.pop().filter(|_| sources.len() < MOST_FILES) {
            if !seen.insert(real(&path)) {
                continue;
            }
            if has_extension(&path, &SCRIPTS)
                && stamp(&path).is_some_and(|(length, _)| length <= LONGEST_SCRIPT)
            {
                let text = fs::read(&path).unwrap_or_default();
                let home = path.parent().unwrap_or(Path::new(""));
                // A module in a package finds its neighbours from the folder that it runs in, too.
                folders.push(home.into());
                found.splice(
                    0..0,
                    mentioned(&String::from_utf8_lossy(&text), home, &mut folders),
                );
            }
            if !is_named.contains(&real(&path)) {
                sources.insert(
                    path.to_string_lossy().into_owned(),
                    Item::new(path.clone(), is_code(&path)),
                );
            }
        }
        Self { named, sources }
    }

    pub fn named(&self) -> BTreeMap<String, String> {
        self.named
            .iter()
            .map(|(word, item)| (word.clone(), item.hash.clone()))
            .collect()
    }

    pub fn sources(&self) -> Sources {
        let of_kind = |is_code: bool| {
            let items = self
                .sources
                .iter()
                .filter(|(_, item)| item.is_code == is_code);
            items
                .map(|(path, item)| (path.clone(), item.hash.clone()))
                .collect()
        };
        Sources {
            code: of_kind(true),
            data: of_kind(false),
        }
    }

    pub fn ensure_same_code(&self) -> Result<()> {
        for item in self
            .named
            .values()
            .chain(self.sources.values())
            .filter(|item| item.is_code)
        {
            let is_same = stamp(&item.path) == item.stamp
                || hash(&item.path).is_ok_and(|now| now == item.hash);
            ensure!(is_same, "{} changed during the run", item.path.display());
        }
        Ok(())
    }

    /// The sources other than code that have been written to since the inventory was taken.
    pub fn changed_data(&self) -> Vec<String> {
        let changed = self
            .sources
            .iter()
            .filter(|(_, item)| !item.is_code && stamp(&item.path) != item.stamp);
        changed.map(|(path, _)| path.clone()).collect()
    }
}

pub fn is_path(program: &str) -> bool {
    program.contains(path::is_separator)
}

pub const OWN_NAME: &str = "tilefish";

pub fn in_dir(spec: &EngineSpec, word: &str) -> PathBuf {
    Path::new(spec.dir.as_deref().unwrap_or_default()).join(word)
}

/// The file of an engine's program. `tilefish` is this very program, unless `PATH` has one.
pub fn program_file(spec: &EngineSpec) -> Option<PathBuf> {
    let program = spec.command[0].as_str();
    let folders = if is_path(program) {
        vec![in_dir(spec, "")]
    } else {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
    };
    folders
        .iter()
        .flat_map(|folder| {
            ["", env::consts::EXE_SUFFIX].map(|suffix| folder.join(format!("{program}{suffix}")))
        })
        .find(|path| path.is_file())
        .or_else(|| env::current_exe().ok().filter(|_| program == OWN_NAME))
}

/// The program, and each argument, `--flag=value` or option as a path.
fn named_paths(spec: &EngineSpec) -> impl Iterator<Item = (&str, PathBuf)> {
    let program = program_file(spec).map(|path| (spec.command[0].as_str(), path));
    let arguments = spec.command[1..].iter().flat_map(|word| {
        let value = word.split_once('=').map(|flag| flag.1);
        value.into_iter().chain([word.as_str()])
    });
    let values = spec.settings.options.iter().map(|option| option.1.as_str());
    let others = arguments.chain(values).filter(|word| !word.is_empty());
    program
        .into_iter()
        .chain(others.map(|word| (word, in_dir(spec, word))))
}

/// The files below a folder, unless it holds the working folder and so is not one engine's own.
fn folder_files(folder: &Path) -> Vec<PathBuf> {
    let here = env::current_dir()
        .and_then(|here| here.canonicalize())
        .unwrap_or_default();
    if folder
        .canonicalize()
        .is_ok_and(|folder| here.starts_with(folder))
    {
        return Vec::new();
    }
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && !CACHES.contains(&&*name)
        });
    let files = entries
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.is_file());
    Some(Vec::from_iter(files.take(MOST_FILES + 1)))
        .filter(|files| files.len() <= MOST_FILES)
        .unwrap_or_default()
}

/// The files that a script in `home` may use: its quoted paths, and the code in the `known` folders
/// or their subfolders whose name is one of its words. The folders that it quotes become known.
fn mentioned(text: &str, home: &Path, known: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    let words: HashSet<&str> = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let is_mentioned = |name: &str| {
        name.split(['-', ' '])
            .all(|part| !part.is_empty() && words.contains(part))
    };
    let mut found = Vec::new();
    for quoted in text
        .split(['"', '\''])
        .filter(|piece| (1..200).contains(&piece.len()) && !piece.contains('\n'))
    {
        let path = home.join(quoted);
        if path.is_file() && Path::new(quoted).is_relative() {
            found.push(path);
        } else if quoted.starts_with('.') || path.is_dir() && quoted.len() > 1 {
            // An import may leave out the extension of its file.
            known.extend(if path.is_dir() {
                Some(path)
            } else {
                path.parent().map(PathBuf::from)
            });
        }
    }
    known.sort();
    known.dedup();
    let (mut folders, mut seen) = (known.clone(), HashSet::new());
    while let Some(folder) = folders.pop() {
        let listed = if folder.as_os_str().is_empty() {
            Path::new(".")
        } else {
            &folder
        };
        if !seen.insert(listed.canonicalize().ok()) {
            continue;
        }
        for entry in fs::read_dir(listed).into_iter().flatten().flatten() {
            let (name, path) = (entry.file_name(), folder.join(entry.file_name()));
            let name = name.to_string_lossy();
            let stem = name.split('.').next().unwrap_or_default();
            if path.is_dir() && is_mentioned(&name) && !CACHES.contains(&&*name) {
                found.extend(
                    ["__init__.py", "__main__.py", "index.js"]
                        .map(|name| path.join(name))
                        .into_iter()
                        .filter(|path| path.is_file()),
                );
                folders.push(path);
            } else if is_code(&path) && is_mentioned(stem) && path.is_file() {
                found.push(path);
            }
        }
    }
    found.sort();
    found
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

fn is_code(path: &Path) -> bool {
    has_extension(path, &SCRIPTS) || has_extension(path, &COMPILED)
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

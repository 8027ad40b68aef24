//! The files that are sure to decide how an engine plays, hashed so that a change is noticed: those
//! that its command and options name, and those in a folder of its own.

use std::{
    collections::{BTreeMap, HashSet},
    env,
    ffi::OsStr,
    fs::{self, File},
    io::{self, Read},
    path::{self, Path, PathBuf},
    time::SystemTime,
};

use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::EngineSpec;
use crate::analysis::record::Sources;

const CODE: &str = "py js mjs cjs ts rb sh bat cmd pl lua jl r so dll dylib pyd class jar wasm exe";
/// Folders that tools fill. Hidden ones are passed over too.
const CACHES: [&str; 5] = ["__pycache__", "__MACOSX", "node_modules", "target", "venv"];
/// A folder with more is no single submission.
pub const MOST_FILES: usize = 2000;

/// A file's length and the time of its last change.
pub type Stamp = Option<(u64, SystemTime)>;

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
        let stamp = stamp(&path);
        let hash = hash(&path).unwrap_or_else(|_| "unreadable".into());
        Self {
            path,
            stamp,
            hash,
            is_code,
        }
    }

    fn has_changed(&self) -> bool {
        // Data may be large, and written after every move.
        let is_same = || self.is_code && hash(&self.path).is_ok_and(|now| now == self.hash);
        stamp(&self.path) != self.stamp && !is_same()
    }
}

impl Inventory {
    pub fn take(spec: &EngineSpec) -> Self {
        let (mut named, mut folders) = (BTreeMap::new(), Vec::from_iter(spec.dir.clone()));
        for (word, path) in named_paths(spec) {
            if path.is_file() {
                let is_code = spec.command.iter().take(2).any(|own| own == word) || is_code(&path);
                named.insert(word.display().to_string(), Item::new(path, is_code));
            } else if path.is_dir() {
                folders.push(path);
            }
        }
        let mut seen = HashSet::<_>::from_iter(named.values().map(|item| real(&item.path)));
        let files = folders.iter().flat_map(|folder| own_files(folder));
        let sources = files.filter(|path| seen.insert(real(path))).map(|path| {
            let is_code = is_code(&path);
            (path.display().to_string(), Item::new(path, is_code))
        });
        let sources = sources.collect();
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

    /// The code that is no longer as it was when the inventory was taken.
    pub fn changed_code(&self) -> impl Iterator<Item = &String> {
        let items = self.named.iter().chain(&self.sources);
        items.filter_map(|(name, item)| (item.is_code && item.has_changed()).then_some(name))
    }

    /// The sources other than code that have been written to since the inventory was taken.
    pub fn changed_data(&self) -> impl Iterator<Item = &String> {
        let items = self.sources.iter();
        items.filter_map(|(path, item)| (!item.is_code && item.has_changed()).then_some(path))
    }
}

pub fn is_path(program: &OsStr) -> bool {
    program.to_string_lossy().contains(path::is_separator)
}

pub const OWN_NAME: &str = "tilefish";

pub fn in_dir(spec: &EngineSpec, word: impl AsRef<Path>) -> PathBuf {
    spec.dir.clone().unwrap_or_default().join(word)
}

/// The file of an engine's program. `tilefish` is this very program, unless `PATH` has one.
pub fn program_file(spec: &EngineSpec) -> Option<PathBuf> {
    let program = &spec.command[0];
    let folders = if is_path(program) {
        vec![in_dir(spec, "")]
    } else {
        env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
    };
    let files = folders.iter().map(|folder| folder.join(program));
    files
        .flat_map(|file| {
            [
                file.clone(),
                file.with_added_extension(env::consts::EXE_EXTENSION),
            ]
        })
        .find(|path| path.is_file())
        .or_else(|| env::current_exe().ok().filter(|_| program == OWN_NAME))
}

/// The program, and each argument, `--flag=value` or option as a path.
pub fn named_paths(spec: &EngineSpec) -> impl Iterator<Item = (&OsStr, PathBuf)> {
    let program = program_file(spec).map(|path| (spec.command[0].as_os_str(), path));
    let arguments = spec.command[1..].iter().flat_map(|word| {
        let value = word.to_str().and_then(|word| word.split_once('='));
        let value = value.map(|flag| OsStr::new(flag.1));
        value.into_iter().chain([word.as_os_str()])
    });
    let values = spec
        .settings
        .options
        .iter()
        .map(|option| OsStr::new(&option.1));
    let others = arguments.chain(values).filter(|word| !word.is_empty());
    program
        .into_iter()
        .chain(others.map(|word| (word, in_dir(spec, word))))
}

pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder)
        .sort_by_key(|entry| (entry.file_type().is_dir(), entry.file_name().to_owned()))
        .into_iter()
        .filter_entry(|entry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !name.starts_with('.') && !CACHES.contains(&&*name)
        });
    entries
        .filter_map(|entry| Some(entry.ok()?.into_path()))
        .filter(|path| path.is_file())
}

/// The files below a folder, unless it holds the working folder and so is not one engine's own.
fn own_files(folder: &Path) -> Vec<PathBuf> {
    if real(Path::new(".")).starts_with(real(folder)) {
        return Vec::new();
    }
    Some(Vec::from_iter(files_below(folder).take(MOST_FILES + 1)))
        .filter(|files| files.len() <= MOST_FILES)
        .unwrap_or_default()
}

pub fn has_extension(path: &Path, extensions: &str) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .split(' ')
        .any(|known| own.eq_ignore_ascii_case(known))
}

pub fn is_code(path: &Path) -> bool {
    #[cfg(unix)]
    if let (None, Ok(metadata)) = (path.extension(), path.metadata()) {
        return std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
    }
    has_extension(path, CODE)
}

pub fn is_script(program: &Path) -> bool {
    let mut start = [0; 2];
    let _ = File::open(program).and_then(|mut file| file.read_exact(&mut start));
    start == *b"#!" || has_extension(program, "sh bat cmd")
}

fn hash(path: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

//! The one guard on every output flag: no command replaces a file that it did not make.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};

use crate::host::files;
use crate::pages;

/// How much of a file is looked at to tell what it is.
const SAMPLE: u64 = 64 << 20;

/// The file that an output flag names.
pub struct Destination {
    flag: &'static str,
    path: PathBuf,
    /// Tells from a file's text whether this flag wrote it.
    is_own: Box<dyn Fn(&str) -> bool + Send + Sync>,
    _lock: Option<Lock>,
}

/// Refuses an output that is one of the `others` that the same command reads or writes.
pub fn ensure_apart<'a>(
    flag: &str,
    path: &Path,
    others: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let real = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    ensure!(
        !others.into_iter().any(|other| real(other) == real(path)),
        "{flag} would replace {}; it needs a file of its own",
        path.display()
    );
    Ok(())
}

impl Destination {
    /// Finds out now, and not after the work, whether the file may be written.
    pub fn claim<'a>(
        flag: &'static str,
        path: &Path,
        others: impl IntoIterator<Item = &'a PathBuf>,
        is_own: impl Fn(&str) -> bool + Send + Sync + 'static,
    ) -> Result<Self> {
        ensure_apart(flag, path, others)?;
        let (path, is_own) = (path.into(), Box::new(is_own));
        let destination = Self {
            flag,
            path,
            is_own,
            _lock: None,
        };
        if destination.check()? {
            let folder = destination.path.parent().unwrap_or(&destination.path);
            tempfile::tempfile_in(folder.join(".")).with_context(|| destination.cannot_write())?;
        }
        Ok(destination)
    }

    pub fn for_page<'a>(
        path: &Path,
        others: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Self> {
        Self::claim("--html", path, others, pages::is_page)
    }

    /// A file that must be new, and that no other run may be making.
    pub fn for_new(flag: &'static str, path: &Path) -> Result<Self> {
        let mut destination = Self::claim(flag, path, [], |_| false)?;
        destination._lock = Some(Lock::take(path)?);
        Ok(destination)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }

    /// Refuses a file that is another's. Returns `false` for a device or a pipe.
    fn check(&self) -> Result<bool> {
        let is_own = || -> io::Result<bool> {
            let mut start = Vec::new();
            File::open(&self.path)?
                .take(SAMPLE)
                .read_to_end(&mut start)?;
            Ok(start.is_empty() || (self.is_own)(&String::from_utf8_lossy(&start)))
        };
        match self.path.metadata() {
            Ok(found) if found.is_dir() => bail!("{}: it is a folder", self.cannot_write()),
            Ok(found) if !found.is_file() => return Ok(false),
            Ok(_) => ensure!(
                is_own().with_context(|| self.cannot_write())?,
                "{} exists, and {flag} would replace it; remove it, or give {flag} another name",
                self.path.display(),
                flag = self.flag
            ),
            Err(_) => {}
        }
        Ok(true)
    }

    /// Writes the whole file in one step. It is checked again, since the work may have been long.
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        if self.check()? {
            files::replace(&self.path, |file| Ok(file.write_all(bytes)?))?;
        } else {
            fs::write(&self.path, bytes).with_context(|| self.cannot_write())?;
        }
        let written = crc32fast::hash(bytes);
        self.is_own = Box::new(move |text| crc32fast::hash(text.as_bytes()) == written);
        Ok(())
    }
}

/// An empty, hidden file beside an output, which is locked while that is being made.
struct Lock(PathBuf, File);

impl Lock {
    fn take(output: &Path) -> Result<Self> {
        let name = output.file_name().unwrap_or_default().display();
        let path = output.with_file_name(format!(".{name}.tilefish-lock"));
        let file = files::open_locked(&path, output)?;
        Ok(Self(path, file))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
        let _ = self.1.unlock();
    }
}

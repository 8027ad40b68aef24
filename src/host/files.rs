//! Writes files so that neither a crash nor another run leaves a part of one.

use std::fs::{File, TryLockError};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Replaces `path`, or the file that it links to, in one step with what `write` writes.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let attempt = || -> Result<()> {
        // A temporary file is usually private, and this one is to be like any other.
        let create = |path: &Path| File::create_new(path);
        let mut new = tempfile::Builder::new()
            .prefix(".tilefish-")
            .make_in(real.parent().unwrap_or(&real), create)?;
        if let Ok(old) = real.metadata() {
            new.as_file().set_permissions(old.permissions())?;
        }
        let mut buffered = BufWriter::new(new.as_file_mut());
        write(&mut buffered)?;
        buffered
            .into_inner()
            .map_err(|error| error.into_error())?
            .sync_all()?;
        new.persist(&real).map_err(|error| error.error)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Opens or creates a file as it is, unless another run has it open in this way. That run is making `output`.
pub fn open_locked(path: &Path, output: &Path) -> Result<File> {
    let file = File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    // A file system without locks is no reason to refuse the run.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        bail!("another run is writing to {}", output.display());
    }
    Ok(file)
}

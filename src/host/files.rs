//! Writes files so that a crash leaves the old one or the new, and never a part.

use std::{
    fs,
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::{Context, Result};

/// Replaces `path`, or the file that it links to, in one step with what `write` writes.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let real = path.canonicalize().unwrap_or_else(|_| path.into());
    let attempt = || -> Result<()> {
        // A temporary file is usually private, and this one is to be like any other.
        let create = |path: &Path| fs::File::create_new(path);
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

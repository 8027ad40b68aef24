//! Appends to a results file so that a crash or a full disk costs at most the line in hand.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};

use encoding_rs::Encoding;

use super::files;
use crate::analysis::record::{Entry, Reader};

/// A results file that is open for more lines.
pub struct Writer {
    file: File,
    name: String,
    /// Where the last whole entry ends.
    length: u64,
    /// Whether the file may lack its last line break, or hold part of a line beyond `length`.
    needs_repair: bool,
}

impl Writer {
    /// Opens or creates a file, locks it, and shows `visit` each entry that it already holds.
    ///
    /// The file stays as it is until the first [`Self::write`].
    pub fn resume(path: &Path, mut visit: impl FnMut(Entry) -> Result<()>) -> Result<Self> {
        let name = path.display().to_string();
        let mut file = files::open_locked(path, path)?;
        ensure!(
            file.metadata()?.is_file(),
            "{name} is not an ordinary file, so results in it could not be resumed"
        );
        let mut mark = [0; 2];
        if file.read_exact(&mut mark).is_ok() && Encoding::for_bom(&mark).is_some() {
            bail!("{name} is in UTF-16; save it as UTF-8 to add to it");
        }
        file.rewind()?;
        let mut reader = Reader::new(&file, &name);
        reader.try_for_each(|entry| visit(entry?))?;
        let length = file.metadata()?.len() - reader.cut_bytes();
        drop(reader);
        Ok(Self {
            file,
            name,
            length,
            needs_repair: true,
        })
    }

    /// Moves the games and conditions of some engines from this file, at `path`, to the end of `archive`,
    /// and returns the number of games. They are in the archive before they leave the file.
    pub fn set_aside(self, path: &Path, names: &[String], archive: &Path) -> Result<u64> {
        (&self.file).rewind()?;
        let is_named = |entry: Result<Entry>| entry.is_ok_and(|entry| entry.is_of(names));
        if names.is_empty() || !Reader::new(&self.file, &self.name).any(is_named) {
            return Ok(0);
        }
        let (mut aside, mut games) = (Self::resume(archive, |_| Ok(()))?, 0);
        files::replace(path, |rest| {
            (&self.file).rewind()?;
            for entry in Reader::new(&self.file, &self.name) {
                let entry = entry?;
                let is_game = matches!(entry, Entry::Game(_));
                // A duel in the archive needs the conditions of its other engine too.
                if entry.is_of(names) || !is_game {
                    aside.write(&entry)?;
                    games += u64::from(is_game);
                }
                if !entry.is_of(names) {
                    writeln!(rest, "{}", serde_json::to_string(&entry)?)?;
                }
            }
            // Windows does not replace a file that is open.
            #[cfg(windows)]
            drop(self);
            Ok(aside.file.sync_all()?)
        })?;
        Ok(games)
    }

    /// Adds one line. It is with the system when this returns, so it outlives the process.
    pub fn write(&mut self, entry: &Entry) -> Result<()> {
        let mut line = serde_json::to_vec(entry)?;
        line.push(b'\n');
        let written = self.repair().and_then(|()| self.file.write_all(&line));
        if written.is_ok() {
            self.length += line.len() as u64;
        } else {
            self.needs_repair = true;
            // If this fails too, readers pass over the part that was written.
            let _ = self.repair();
        }
        written.with_context(|| format!("cannot write {}", self.name))
    }

    fn repair(&mut self) -> io::Result<()> {
        if !self.needs_repair {
            return Ok(());
        }
        self.file.set_len(self.length)?;
        self.file
            .seek(SeekFrom::Start(self.length.saturating_sub(1)))?;
        let mut last = [b'\n'];
        if self.length > 0 {
            self.file.read_exact(&mut last)?;
        }
        if last != [b'\n'] {
            self.file.write_all(b"\n")?;
            self.length += 1;
        }
        self.needs_repair = false;
        Ok(())
    }
}

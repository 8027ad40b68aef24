//! A training run on disk. `docs/training.md` gives the format.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Plan, Trainer, trial::Trial};

const FORMAT: &str = "tilefish-checkpoint";
const VERSION: u64 = 1;

/// The first line. The learner's floats follow it, and then a checksum of both.
#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    plan: Plan,
    moves: u64,
    curve: Vec<Trial>,
}

/// Replaces `path` in one step, so that a crash leaves the old file or the new, and never a part.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let partial = path.with_added_extension("partial");
    let written = File::create(&partial)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written
        .and_then(|()| fs::rename(&partial, path))
        .inspect_err(|_| drop(fs::remove_file(&partial)))
}

impl Trainer {
    pub fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            plan: self.plan.clone(),
            moves: self.moves,
            curve: self.curve.clone(),
        };
        let mut bytes = serde_json::to_vec(&header)?;
        bytes.push(b'\n');
        for part in self.learner.state() {
            bytes.extend(part.iter().flat_map(|number| number.to_le_bytes()));
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(write_whole(path, &bytes)?)
    }

    /// Takes up the run that `bytes` holds, if it has this trainer's plan.
    pub fn resume(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        let line = bytes
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let json: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        ensure!(json["format"] == FORMAT, "it is not a Tilefish checkpoint");
        ensure!(
            json["version"] == VERSION,
            "its format version is {}, and this Tilefish reads version {VERSION}",
            json["version"]
        );
        let whole = bytes
            .split_last_chunk()
            .filter(|&(body, &checksum)| crc32fast::hash(body).to_le_bytes() == checksum);
        let floats = whole
            .and_then(|(body, _)| body.get(line.len() + 1..))
            .context("it is damaged or cut short: its checksum does not match")?;
        let header: Header = serde_json::from_slice(line)?;
        if let Some(difference) = difference(
            "plan",
            &serde_json::to_value(&header.plan)?,
            &serde_json::to_value(&self.plan)?,
        ) {
            bail!("it belongs to another run: {difference}");
        }
        let state = self.learner.state();
        ensure!(
            floats.len() == state.iter().map(|part| size_of_val(*part)).sum::<usize>(),
            "its size does not fit its shape"
        );
        for (number, &bytes) in state.into_iter().flatten().zip(floats.as_chunks().0) {
            *number = f32::from_le_bytes(bytes);
        }
        (self.moves, self.curve) = (header.moves, header.curve);
        Ok(())
    }
}

/// The first field in which two plans differ.
fn difference(name: &str, stored: &serde_json::Value, asked: &serde_json::Value) -> Option<String> {
    match stored.as_object() {
        Some(fields) => fields
            .iter()
            .find_map(|(name, stored)| difference(name, stored, &asked[name])),
        None => (stored != asked).then(|| format!("its {name} is {stored}, not {asked}")),
    }
}

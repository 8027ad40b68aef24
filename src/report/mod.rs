//! Statistics, tables and pages made from results files.

pub mod stats;

use std::path::PathBuf;

/// The engines of some results files, ranked.
pub struct Report;

impl Report {
    /// Merges results files. The baseline is the engine of that name, or else the first.
    pub fn read(files: &[PathBuf], baseline: Option<&str>) -> anyhow::Result<Self> {
        anyhow::bail!("the report of {files:?} against {baseline:?} is not built yet")
    }

    /// The ranked table and the comparisons with the baseline, ending in a newline.
    pub fn ranking(&self) -> String {
        String::new()
    }
}

//! Statistics, tables and pages made from results files.

mod entrant;
mod figures;
mod merge;
pub mod page;
mod spreadsheet;
pub mod stats;
mod tables;
pub mod text;
mod web;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::record::Setup;
use figures::Figures;
use merge::Merged;

/// The version of the JSON form.
const VERSION: u32 = 1;

/// The engines of some results files, ranked on their common seeds. Serializes as `--json`.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    /// The number of common seeds.
    seeds: usize,
    baseline: String,
    /// What was left out or kept apart.
    warnings: Vec<String>,
    /// By mean score, highest first.
    engines: Vec<Figures>,
    #[serde(skip)]
    setup: Setup,
}

impl Report {
    /// Merges the games of the engines with these names, or of all if there are none. The
    /// baseline is the engine of that name, or else the first.
    pub fn read_engines(
        files: &[PathBuf],
        names: &[String],
        baseline: Option<&str>,
    ) -> Result<Self> {
        let merged = Merged::read(files, names)?;
        let baseline = baseline.map_or(Ok(0), |name| merged.index_of(name))?;
        let Merged {
            setup,
            entrants,
            warnings,
        } = merged;
        Ok(Self {
            version: VERSION,
            seeds: entrants[baseline].games.len(),
            baseline: entrants[baseline].name.clone(),
            warnings,
            engines: figures::rank(&entrants, baseline),
            setup,
        })
    }

    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The ranked table and the comparisons with the baseline, ending in a newline.
    pub fn ranking(&self) -> String {
        text::render(&tables::ranking(self))
    }

    /// Every table.
    pub fn text(&self) -> String {
        text::render(&tables::all(self))
    }

    pub fn csv(&self) -> Result<Vec<u8>> {
        spreadsheet::render(self)
    }

    pub fn html(&self) -> Result<String> {
        web::render(self)
    }
}

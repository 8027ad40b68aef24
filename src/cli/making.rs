//! What `train` and `tune` share: their flags and their progress bar.

use std::{path::PathBuf, thread};

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

#[derive(clap::Args)]
pub struct Making {
    /// The weights file to write, which must not exist
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Decides every random choice
    #[arg(long, value_name = "S", default_value_t = 1)]
    pub seed: u64,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl Making {
    pub fn threads(&self) -> usize {
        self.jobs.map_or_else(
            || thread::available_parallelism().map_or(1, usize::from),
            usize::from,
        )
    }

    pub fn refuse_to_overwrite(&self) -> anyhow::Result<()> {
        ensure!(
            self.out.symlink_metadata().is_err(),
            "{} exists; remove it, or choose another --out",
            self.out.display()
        );
        Ok(())
    }
}

/// A bar on stderr, shown only on a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {eta} left {msg}")
        .expect("a valid template");
    ProgressBar::new(length).with_style(style)
}

//! What the commands that compute for long share: threads, a progress bar, and the flags of `train` and `tune`.

use std::{
    hash::{BuildHasher, RandomState},
    path::PathBuf,
    thread,
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

use super::destination::Destination;
use crate::engine::platform::spawn_thread;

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
        threads_or_cores(self.jobs)
    }

    pub fn claim(&self) -> anyhow::Result<Destination> {
        Destination::for_new("--out", &self.out)
    }
}

pub fn threads_or_cores(jobs: Option<impl Into<usize>>) -> usize {
    jobs.map_or_else(
        || thread::available_parallelism().map_or(1, usize::from),
        Into::into,
    )
}

/// A seed from the system's own randomness.
pub fn drawn_seed(below: u64) -> u64 {
    RandomState::new().hash_one(()) % below
}

/// Does the work in a pool of this many threads.
pub fn on_threads<T: Send>(
    threads: usize,
    work: impl FnOnce() -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .spawn_handler(|thread| spawn_thread(8 << 20, || thread.run()).map(drop))
        .build()
        .context("cannot start the threads; memory may be short")?
        .install(work)
}

/// A bar on stderr, shown only on a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}% {eta} left {msg}")
        .expect("a valid template");
    ProgressBar::new(length).with_style(style)
}

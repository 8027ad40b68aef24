//! Turns Ctrl-C into an orderly end, and sees that no engine's child outlives us.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C, or a request to terminate, has come.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Ends every wait for an engine, now and from now on.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

/// Start this once, before any engine, and drop it after the last.
pub struct Watch {
    #[cfg(target_os = "linux")]
    orphans: super::linux::Orphans,
}

impl Watch {
    pub fn start() -> anyhow::Result<Self> {
        #[cfg(unix)]
        allow_many_pipes();
        // A run under `nohup` must go on when its terminal closes.
        let under_nohup = ignore_hangups();
        ctrlc::set_handler(interrupt).context("cannot listen for Ctrl-C")?;
        if under_nohup {
            ignore_hangups();
        }
        Ok(Self {
            #[cfg(target_os = "linux")]
            orphans: super::linux::Orphans::adopt(),
        })
    }

    /// Starts a program that is to outlive us. `start` must return once that is no child of ours.
    pub fn detach<T>(&self, start: impl FnOnce() -> T) -> T {
        #[cfg(target_os = "linux")]
        return self.orphans.apart(start);
        #[cfg(not(target_os = "linux"))]
        start()
    }
}

/// Each process takes four, so a class's roster can pass the usual limit on open files.
#[cfg(unix)]
fn allow_many_pipes() {
    use rustix::process::{Resource, getrlimit, setrlimit};

    /// The most that macOS grants.
    const WANTED: u64 = 10_240;
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = limit.maximum.map_or(WANTED, |most| most.min(WANTED));
    limit.current = limit.current.map(|current| current.max(wanted));
    let _ = setrlimit(Resource::Nofile, limit);
}

/// Returns whether they were ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore_hangups() -> bool {
    // SAFETY: ignoring a signal installs no code of ours.
    unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) == libc::SIG_IGN }
}

#[cfg(not(unix))]
fn ignore_hangups() -> bool {
    false
}

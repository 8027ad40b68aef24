//! What only Linux tells: the CPU time of a tree of processes, and the orphans of engines.

use std::{
    fs,
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use rustix::process::{
    Pid, Signal, WaitOptions, getpgid, getpgrp, getpid, kill_process, set_child_subreaper, waitpid,
};

use super::unix::own_children;

/// How often the orphans that have exited are reaped.
const REAP_EVERY: Duration = Duration::from_millis(100);

/// Fields of `/proc/PID/stat`, counted from the one after the command's name.
const PARENT: usize = 1;
const REAPED_USER_TICKS: usize = 13;
const REAPED_SYSTEM_TICKS: usize = 14;

fn stat(pid: u32) -> Option<Vec<u64>> {
    let bytes = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let fields = text.rsplit_once(')')?.1.split_whitespace();
    let fields: Vec<u64> = fields.map(|field| field.parse().unwrap_or(0)).collect();
    (fields.len() > REAPED_SYSTEM_TICKS).then_some(fields)
}

/// The CPU time of a process and its descendants, living or reaped.
pub fn cpu_time(pid: u32) -> Option<Duration> {
    let stat = stat(pid)?;
    let ticks = stat[REAPED_USER_TICKS] + stat[REAPED_SYSTEM_TICKS];
    let reaped = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
    let living: Duration = children_of(pid).into_iter().filter_map(cpu_time).sum();
    Some(own_cpu_time(pid)? + reaped + living)
}

/// Quick, but it may miss a child that comes or goes meanwhile.
fn children_of(pid: u32) -> Vec<u32> {
    let tasks = fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten();
    let lists =
        tasks.filter_map(|task| fs::read_to_string(task.ok()?.path().join("children")).ok());
    lists
        .flat_map(|list| {
            Vec::from_iter(
                list.split_whitespace()
                    .filter_map(|child| child.parse::<u32>().ok()),
            )
        })
        .collect()
}

/// From the process's CPU clock, since `/proc` counts in steps longer than many games.
#[allow(unsafe_code)]
fn own_cpu_time(pid: u32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = std::mem::MaybeUninit::uninit();
    // SAFETY: each call writes only through its pointer, which is to a local of the right type,
    // and `time` is read only after the call that fills it has succeeded.
    let time = unsafe {
        let failed = libc::clock_getcpuclockid(pid.try_into().ok()?, &mut clock) != 0
            || libc::clock_gettime(clock, time.as_mut_ptr()) != 0;
        (!failed).then(|| time.assume_init())?
    };
    Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Adopts the processes that engines leave behind, reaps those that exit, and ends the rest when dropped.
pub struct Orphans {
    /// Children that we were born with, as in `tilefish arena > >(tee log)`.
    inherited: Vec<Pid>,
    /// The reaper stops once this is dropped.
    _running: mpsc::Sender<()>,
}

impl Orphans {
    pub fn adopt() -> Self {
        let _ = set_child_subreaper(Some(getpid()));
        let (running, stopped) = mpsc::channel();
        // Without this thread, orphans are still reaped at the end.
        let _ = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(REAP_EVERY) == Err(RecvTimeoutError::Timeout) {
                let own = own_children();
                let children = children_of(std::process::id())
                    .into_iter()
                    .filter_map(|pid| Pid::from_raw(pid as i32));
                for orphan in children.filter(|pid| !own.contains(pid)) {
                    let _ = waitpid(Some(orphan), WaitOptions::NOHANG);
                }
            }
        });
        Self {
            inherited: children(),
            _running: running,
        }
    }

    /// Does work whose orphans are none of an engine's, and so are left to the system.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let _ = set_child_subreaper(None);
        // The reaper waits for this lock, so it cannot take the exit that `work` waits for.
        let result = (own_children(), work()).1;
        let _ = set_child_subreaper(Some(getpid()));
        result
    }
}

impl Drop for Orphans {
    fn drop(&mut self) {
        // Ending an orphan hands its own children to us.
        loop {
            let mut orphans = children();
            orphans.retain(|&pid| {
                !self.inherited.contains(&pid)
                    && getpgid(Some(pid)) != Ok(getpgrp())
                    && kill_process(pid, Signal::KILL).is_ok()
            });
            if orphans.is_empty() {
                return;
            }
            for pid in orphans {
                let _ = waitpid(Some(pid), WaitOptions::empty());
            }
        }
    }
}

fn children() -> Vec<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten();
    entries
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
        .filter(|&pid| stat(pid).is_some_and(|stat| stat[PARENT] == u64::from(std::process::id())))
        .filter_map(|pid| Pid::from_raw(pid as i32))
        .collect()
}

//! An engine in a process group of its own, spoken to from the caller's thread.

use std::{
    io,
    os::{fd::AsFd, unix::process::CommandExt},
    process::{Child, Command, Stdio},
    sync::{Mutex, MutexGuard},
    time::Duration,
};

use rustix::{
    buffer::spare_capacity,
    event::{PollFd, PollFlags, Timespec, poll},
    io::Errno,
    process::{
        Pid, Signal, WaitId, WaitIdOptions, WaitOptions, kill_process_group, waitid, waitpgid,
    },
};

use super::Exit;

/// The engines and their guards, which only their own [`Pipes`] may reap.
pub fn own_children() -> MutexGuard<'static, Vec<Pid>> {
    static OWN: Mutex<Vec<Pid>> = Mutex::new(Vec::new());
    OWN.lock().expect("no holder panics")
}

pub struct Pipes {
    pub child: Child,
    guard: Option<Child>,
}

impl Pipes {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        // Held until both are listed, so that neither is taken for an orphan.
        let mut own = own_children();
        let child = command.process_group(0).spawn()?;
        // The guard waits in the engine's group on a pipe that only we hold. However we end,
        // `kill -9` included, the pipe closes and the guard ends the group.
        let guard = Command::new("/bin/sh")
            .args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"])
            .process_group(Pid::from_child(&child).as_raw_nonzero().get())
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .inspect_err(|error| log::warn!("no guard for engine {}: {error}", child.id()))
            .ok();
        own.extend(guard.iter().chain([&child]).map(Pid::from_child));
        drop(own);
        let pipes = Self { child, guard };
        if let Some(stdin) = &pipes.child.stdin {
            rustix::io::ioctl_fionbio(stdin, true)?;
        }
        Ok(pipes)
    }

    /// Writes what fits, or else waits for room. `None` once the pipe is closed.
    pub fn write(&mut self, bytes: &[u8], wait: Duration) -> Option<usize> {
        let stdin = self.child.stdin.as_ref()?;
        match rustix::io::write(stdin, bytes) {
            Err(Errno::AGAIN | Errno::INTR) => {
                is_ready(stdin, PollFlags::OUT, wait);
                Some(0)
            }
            written => written.ok(),
        }
    }

    /// Appends what arrives within `wait`. `None` once no more can.
    pub fn read(&mut self, output: &mut Vec<u8>, wait: Duration) -> Option<usize> {
        let stdout = self.child.stdout.as_ref()?;
        if !is_ready(stdout, PollFlags::IN, wait) {
            // A dead engine's children may hold its stdout open.
            if self.exit().is_none() {
                return Some(0);
            } else if !is_ready(stdout, PollFlags::IN, Duration::ZERO) {
                return None;
            }
        }
        output.reserve(1 << 16);
        match rustix::io::read(stdout, spare_capacity(output)) {
            Err(Errno::INTR) => Some(0),
            read => read.ok().filter(|&length| length > 0),
        }
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }

    pub fn close_output(&mut self) {
        self.child.stdout = None;
    }

    /// Leaves the process unreaped, so that its number stays ours until its group is ended.
    pub fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok()??;
        let signal = status.terminating_signal().map(Exit::Signal);
        status.exit_status().map(Exit::Status).or(signal)
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.child);
        let _ = kill_process_group(group, Signal::KILL);
        // The engine may have moved itself to another group.
        let _ = self.child.kill();
        let _ = self.child.wait();
        if let Some(guard) = &mut self.guard {
            let _ = guard.wait();
        }
        own_children()
            .retain(|&pid| pid != group && Some(pid) != self.guard.as_ref().map(Pid::from_child));
        // Where we adopt orphans, the rest of the group is ours to reap.
        while let Ok(Some(_)) = waitpgid(group, WaitOptions::empty()) {}
    }
}

fn is_ready(pipe: &impl AsFd, event: PollFlags, wait: Duration) -> bool {
    let wait = Timespec::try_from(wait).expect("waits are short");
    poll(&mut [PollFd::new(pipe, event)], Some(&wait)) == Ok(1)
}

//! An engine's process: lines in and out under deadlines, and an end that leaves nothing behind.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(unix))]
mod portable;
mod stderr;
#[cfg(unix)]
mod unix;
mod watch;

use std::{
    io,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

#[cfg(not(unix))]
use portable::Pipes;
use stderr::Stderr;
#[cfg(unix)]
use unix::Pipes;
pub use watch::{Watch, interrupt, is_interrupted};

/// The longest wait between looks at Ctrl-C, and at whether the process still lives.
const WAIT_SLICE: Duration = Duration::from_millis(50);
/// A longer gap between two looks at the clock means that the referee itself was stopped, as by Ctrl-Z.
const STALL: Duration = Duration::from_millis(150);
const LONGEST_LINE: usize = 1 << 20;
/// The most output that one request may draw.
const MOST_OUTPUT: u64 = 64 << 20;
/// With this much output and no answer in time, the output is named as the cause.
const NOISY: u64 = 1 << 20;

/// Why no line came, or none could be sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Silence {
    Deadline,
    /// The process ended, or closed its end of a pipe.
    Closed,
    Flood(&'static str),
    Interrupted,
}

/// A running engine. Dropping it ends the engine and all that it started.
pub struct Process {
    pipes: Pipes,
    stderr: Stderr,
    /// Output that has been read; `unread` is where its first unreturned line starts.
    output: Vec<u8>,
    unread: usize,
    /// Bytes of stdout since the last request, and the count of stderr's bytes at that request.
    drawn: u64,
    stderr_before: u64,
    /// The deadline that has passed and had its one last look.
    expired: Option<Instant>,
    /// The deadline in force, the last look at the clock, and how long the referee has stalled under it.
    deadline: Instant,
    last_look: Instant,
    stalled: Duration,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut pipes = Pipes::spawn(command)?;
        let stderr = Stderr::drain(pipes.child.stderr.take().expect("stderr is piped"))?;
        Ok(Self {
            pipes,
            stderr,
            output: Vec::new(),
            unread: 0,
            drawn: 0,
            stderr_before: 0,
            expired: None,
            deadline: Instant::now(),
            last_look: Instant::now(),
            stalled: Duration::ZERO,
        })
    }

    /// The time, on a clock that has stood still whenever the referee did while it waited for `deadline`.
    pub fn now(&mut self, deadline: Instant) -> Instant {
        let now = Instant::now();
        let gap = now - std::mem::replace(&mut self.last_look, now);
        if std::mem::replace(&mut self.deadline, deadline) != deadline {
            self.stalled = Duration::ZERO;
        } else if gap > STALL {
            self.stalled += gap;
        }
        now - self.stalled
    }

    /// Starts a wait of this length, and returns its start and its deadline.
    pub fn allow(&mut self, limit: Duration) -> (Instant, Instant) {
        let start = Instant::now();
        (self.deadline, self.last_look, self.stalled) = (start + limit, start, Duration::ZERO);
        (start, self.deadline)
    }

    /// Sends a request, which is whole lines, in one write if the pipe has room.
    pub fn send(&mut self, mut request: &[u8], deadline: Instant) -> Result<(), Silence> {
        self.drawn = 0;
        self.stderr_before = self.stderr.bytes();
        loop {
            let written = self.pipes.write(request, WAIT_SLICE);
            request = &request[written.ok_or(Silence::Closed)?..];
            if request.is_empty() {
                return Ok(());
            } else if is_interrupted() {
                return Err(Silence::Interrupted);
            } else if self.now(deadline) > deadline {
                return Err(Silence::Deadline);
            }
        }
    }

    /// The next line, with its line break. The deadline holds however much the engine prints.
    pub fn line(&mut self, deadline: Instant) -> Result<&[u8], Silence> {
        while !self.has_line() {
            self.read(deadline)?;
        }
        Ok(self.line_in_hand().expect("a whole line has been read"))
    }

    /// The next line if it has been read already. This makes no system call.
    pub fn line_in_hand(&mut self) -> Option<&[u8]> {
        let start = self.unread;
        self.unread += memchr::memchr(b'\n', &self.output[start..])? + 1;
        Some(&self.output[start..self.unread])
    }

    fn has_line(&self) -> bool {
        memchr::memchr(b'\n', &self.output[self.unread..]).is_some()
    }

    fn read(&mut self, deadline: Instant) -> Result<(), Silence> {
        self.output.drain(..self.unread);
        self.unread = 0;
        if is_interrupted() {
            return Err(Silence::Interrupted);
        } else if self.output.len() > LONGEST_LINE {
            return Err(Silence::Flood("printed a line of over 1 MiB"));
        } else if self.drawn > MOST_OUTPUT {
            return Err(Silence::Flood("printed over 64 MiB without answering"));
        } else if self.expired == Some(deadline) {
            return Err(if self.drawn > NOISY {
                Silence::Flood("flooded stdout until its time ran out")
            } else if self.stderr.bytes() - self.stderr_before > NOISY {
                Silence::Flood("flooded stderr until its time ran out")
            } else {
                Silence::Deadline
            });
        }
        // One look comes after the deadline, so that no engine pays for a stalled referee.
        let left = deadline.saturating_duration_since(self.now(deadline));
        if left.is_zero() {
            self.expired = Some(deadline);
        }
        let read = self.pipes.read(&mut self.output, left.min(WAIT_SLICE));
        self.drawn += read.ok_or(Silence::Closed)? as u64;
        Ok(())
    }

    /// Ends the engine's input.
    pub fn close_input(&mut self) {
        self.pipes.close_input();
    }

    /// Closes our end of the engine's stdout.
    pub fn close_output(&mut self) {
        self.pipes.close_output();
    }

    /// How the process ended, if it has by the deadline.
    pub fn exit(&mut self, deadline: Instant) -> Option<Exit> {
        loop {
            let exit = self.pipes.exit();
            if exit.is_some() || Instant::now() >= deadline || is_interrupted() {
                return exit;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// The CPU time so far of the engine and of what it has started.
    pub fn cpu_time(&self) -> Option<Duration> {
        #[cfg(target_os = "linux")]
        return linux::cpu_time(self.pipes.child.id());
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// Ends the engine, and returns the last of its stderr.
    pub fn end(self) -> String {
        drop(self.pipes);
        self.stderr.tail()
    }
}

/// How a process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    #[cfg(unix)]
    Signal(i32),
}

impl std::fmt::Display for Exit {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            #[cfg(unix)]
            Self::Signal(signal) => write!(f, "was ended by signal {signal}"),
        }
    }
}

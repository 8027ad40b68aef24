//! An engine on a system without `poll`: a thread on each pipe makes the waits.

use std::{
    io::{self, Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError},
    thread,
    time::Duration,
};

use super::Exit;

/// How many writes or reads may wait in each direction.
const BACKLOG: usize = 16;

pub struct Pipes {
    pub child: Child,
    input: Option<SyncSender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
}

impl Pipes {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let mut child = command.spawn()?;
        let mut stdin = child.stdin.take().expect("stdin is piped");
        let mut stdout = child.stdout.take().expect("stdout is piped");
        let (input, requests) = mpsc::sync_channel::<Vec<u8>>(BACKLOG);
        let (chunks, output) = mpsc::sync_channel(BACKLOG);
        let pipes = Self {
            child,
            input: Some(input),
            output,
        };
        thread::Builder::new().spawn(move || {
            requests
                .iter()
                .try_for_each(|bytes| stdin.write_all(&bytes))
        })?;
        thread::Builder::new().spawn(move || {
            let mut chunk = vec![0; 1 << 16];
            while let Ok(length @ 1..) = stdout.read(&mut chunk) {
                if chunks.send(chunk[..length].to_vec()).is_err() {
                    return;
                }
            }
        })?;
        Ok(pipes)
    }

    /// Writes what fits, or else waits for room. `None` once the pipe is closed.
    pub fn write(&mut self, bytes: &[u8], wait: Duration) -> Option<usize> {
        match self.input.as_ref()?.try_send(bytes.to_vec()) {
            Ok(()) => Some(bytes.len()),
            Err(TrySendError::Full(_)) => {
                thread::sleep(wait);
                Some(0)
            }
            Err(TrySendError::Disconnected(_)) => None,
        }
    }

    /// Appends what arrives within `wait`. `None` once no more can.
    pub fn read(&mut self, output: &mut Vec<u8>, wait: Duration) -> Option<usize> {
        let chunk = match self.output.recv_timeout(wait) {
            Ok(chunk) => chunk,
            Err(RecvTimeoutError::Timeout) if self.exit().is_none() => return Some(0),
            // A dead engine's children may hold its stdout open.
            Err(_) => self.output.recv_timeout(wait).ok()?,
        };
        output.extend(&chunk);
        Some(chunk.len())
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The pipe closes once the engine next writes to it.
    pub fn close_output(&mut self) {
        self.output = mpsc::sync_channel(0).1;
    }

    pub fn exit(&mut self) -> Option<Exit> {
        let status = self.child.try_wait().ok()??;
        Some(Exit::Status(status.code().unwrap_or(-1)))
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        if cfg!(windows) && self.exit().is_none() {
            let _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &self.child.id().to_string()])
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

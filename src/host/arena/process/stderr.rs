//! Drains an engine's stderr at all times, so that it never blocks, and keeps the tail.

use std::{
    io::{self, Read},
    process::ChildStderr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering},
        mpsc,
    },
    thread,
    time::Duration,
};

const TAIL_BYTES: usize = 2000;
const TAIL_LINES: usize = 15;
/// How long to wait for the end of stderr, which a runaway child may hold open.
const LAST_WORDS: Duration = Duration::from_millis(200);

pub struct Stderr {
    shared: Arc<Tail>,
    /// Disconnects at the end of the stream.
    finished: mpsc::Receiver<()>,
}

#[derive(Default)]
struct Tail {
    bytes: AtomicU64,
    tail: Mutex<Vec<u8>>,
}

impl Stderr {
    pub fn drain(mut stream: ChildStderr) -> io::Result<Self> {
        let shared = Arc::<Tail>::default();
        let (running, finished) = mpsc::channel();
        let owner = Arc::downgrade(&shared);
        thread::Builder::new().spawn(move || {
            let _running = running;
            let mut chunk = vec![0; 1 << 16];
            loop {
                let length = match stream.read(&mut chunk) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    Ok(0) | Err(_) => return,
                    Ok(length) => length,
                };
                let Some(shared) = owner.upgrade() else {
                    return;
                };
                shared.bytes.fetch_add(length as u64, Ordering::Relaxed);
                let mut tail = shared.tail.lock().expect("no holder panics");
                tail.extend(&chunk[length.saturating_sub(TAIL_BYTES)..length]);
                let excess = tail.len().saturating_sub(TAIL_BYTES);
                tail.drain(..excess);
            }
        })?;
        Ok(Self { shared, finished })
    }

    /// How much has been written in all.
    pub fn bytes(&self) -> u64 {
        self.shared.bytes.load(Ordering::Relaxed)
    }

    /// The last lines of a process that has ended.
    pub fn tail(self) -> String {
        let _ = self.finished.recv_timeout(LAST_WORDS);
        let tail = self.shared.tail.lock().expect("no holder panics");
        let text = String::from_utf8_lossy(&tail);
        let lines: Vec<_> = text.trim_end().lines().collect();
        lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")
    }
}

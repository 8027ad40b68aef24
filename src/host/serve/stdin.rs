//! Reads stdin on the caller's thread, and can look at it without waiting.
//!
//! `read` gives `None` if nothing came within its patience, and no bytes at the end of the input.
//! A failed read counts as the end.

#[cfg(target_os = "linux")]
pub use polled::Stdin;
#[cfg(not(target_os = "linux"))]
pub type Stdin = relayed::Relay<std::io::Stdin>;

const CHUNK: usize = 16 << 10;

#[cfg(target_os = "linux")]
mod polled {
    use std::{io, time::Duration};

    use rustix::{
        event::{PollFd, PollFlags, poll},
        io::Errno,
    };

    pub struct Stdin {
        source: io::Stdin,
        chunk: Vec<u8>,
    }

    impl Stdin {
        pub fn new(source: io::Stdin) -> Self {
            let chunk = vec![0; super::CHUNK];
            Self { source, chunk }
        }

        pub fn read(&mut self, patience: Option<Duration>) -> Option<&[u8]> {
            if patience.is_some() && !self.becomes_readable(patience) {
                return None;
            }
            match rustix::io::read(&self.source, &mut self.chunk[..]) {
                Ok(length) => Some(&self.chunk[..length]),
                Err(Errno::AGAIN | Errno::INTR) => {
                    self.becomes_readable(patience);
                    None
                }
                Err(error) => {
                    log::error!("cannot read stdin: {error}");
                    Some(&[])
                }
            }
        }

        fn becomes_readable(&self, patience: Option<Duration>) -> bool {
            let timeout = patience.and_then(|patience| patience.try_into().ok());
            let mut watched = [PollFd::new(&self.source, PollFlags::IN)];
            poll(&mut watched, timeout.as_ref()).is_ok_and(|ready| ready > 0)
        }
    }
}

/// Where pipes or terminals cannot be polled, a helper thread makes the reads that may not wait.
#[cfg(any(not(target_os = "linux"), test))]
mod relayed {
    use std::{
        io::{ErrorKind, Read},
        sync::{Arc, Mutex, PoisonError, mpsc},
        thread,
        time::Duration,
    };

    pub struct Relay<R> {
        source: Arc<Mutex<R>>,
        requests: mpsc::Sender<Vec<u8>>,
        chunks: mpsc::Receiver<Vec<u8>>,
        /// `None` while the helper reads into it.
        chunk: Option<Vec<u8>>,
    }

    fn fill(source: &Mutex<impl Read>, chunk: &mut Vec<u8>) {
        let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
        chunk.resize(super::CHUNK, 0);
        let length = loop {
            match source.read(chunk) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) =>
                {
                    thread::sleep(Duration::from_micros(200));
                }
                outcome => break outcome.unwrap_or(0),
            }
        };
        chunk.truncate(length);
    }

    impl<R: Read + Send + 'static> Relay<R> {
        pub fn new(source: R) -> Self {
            let source = Arc::new(Mutex::new(source));
            let (requests, requested) = mpsc::channel();
            let (filled, chunks) = mpsc::channel();
            let shared = Arc::clone(&source);
            thread::spawn(move || {
                requested.into_iter().try_for_each(|mut chunk| {
                    fill(&shared, &mut chunk);
                    filled.send(chunk)
                })
            });
            Self {
                source,
                requests,
                chunks,
                chunk: Some(Vec::new()),
            }
        }

        pub fn read(&mut self, patience: Option<Duration>) -> Option<&[u8]> {
            match (&mut self.chunk, patience) {
                (Some(chunk), None) => fill(&self.source, chunk),
                (None, None) => self.chunk = self.chunks.recv().ok(),
                (_, Some(patience)) => {
                    if let Some(chunk) = self.chunk.take() {
                        self.requests.send(chunk).ok()?;
                    }
                    self.chunk = self.chunks.recv_timeout(patience).ok();
                }
            }
            self.chunk.as_deref()
        }
    }

    #[test]
    fn no_byte_is_lost_between_the_helper_and_the_caller() {
        use std::io::Write;

        let (reader, mut writer) = std::io::pipe().unwrap();
        let mut relay = Relay::new(reader);
        writer.write_all(b"go\n").unwrap();
        assert_eq!(relay.read(None), Some(&b"go\n"[..]));
        assert_eq!(relay.read(Some(Duration::ZERO)), None);
        writer.write_all(b"stop\n").unwrap();
        assert_eq!(relay.read(None), Some(&b"stop\n"[..]));
        drop(writer);
        assert_eq!(relay.read(Some(Duration::from_secs(60))), Some(&[][..]));
    }
}

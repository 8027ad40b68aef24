//! Stdin and stdout as the wire of an engine that speaks the protocol.

mod hangup;
mod stdin;

use std::{
    io::{self, Write},
    thread,
    time::Duration,
};

pub use hangup::exit_when_stdout_closes;

use crate::engine::Engine;
use crate::notation::file::{LineBuffer, TextLine};
use crate::protocol::{Session, Wire};
use stdin::Stdin;

/// Speaks the protocol until the input ends or stdout is closed.
pub fn run(engine: &mut Engine) -> io::Result<()> {
    exit_when_stdout_closes();
    let pipes = Pipes {
        stdin: Stdin::new(io::stdin()),
        lines: LineBuffer::new(encoding_rs::UTF_8),
    };
    match Session::new(pipes).run(engine) {
        Err(error) if hangup::is_hangup(&error) => Ok(()),
        outcome => outcome,
    }
}

struct Pipes {
    stdin: Stdin,
    lines: LineBuffer,
}

impl Pipes {
    fn read(&mut self, patience: Option<Duration>) -> bool {
        let chunk = self.stdin.read(patience);
        chunk.map(|chunk| self.lines.feed(chunk)).is_some()
    }
}

impl Wire for Pipes {
    fn line(&mut self) -> Option<TextLine<'_>> {
        self.lines
            .pop()
            .inspect(|(number, text, _)| log::debug!("line {number}: {text}"))
    }

    fn look(&mut self, patience: Duration) -> bool {
        self.read(Some(patience))
    }

    fn wait(&mut self) -> bool {
        self.read(None);
        true
    }

    fn has_ended(&self) -> bool {
        self.lines.is_done()
    }

    fn send(&mut self, text: &str) -> io::Result<()> {
        let mut unsent = text.as_bytes();
        while !unsent.is_empty() {
            // Whole lines pass straight through the standard library's line buffer.
            let written = patiently(|| io::stdout().write(unsent))?;
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            unsent = &unsent[written..];
            patiently(|| io::stdout().flush())?;
        }
        Ok(())
    }
}

/// Tries again after a signal, and waits out a full pipe that the parent made non-blocking.
fn patiently<T>(mut write: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    use io::ErrorKind::{Interrupted, WouldBlock};
    loop {
        match write() {
            Err(error) if matches!(error.kind(), Interrupted | WouldBlock) => {
                thread::sleep(Duration::from_micros(200));
            }
            outcome => return outcome,
        }
    }
}

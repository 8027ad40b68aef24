//! Gathers replies, so that a whole answer takes one write.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write as _},
    thread,
    time::Duration,
};

#[derive(Default)]
pub struct Outbox {
    text: String,
}

impl Outbox {
    pub fn send(&mut self, line: impl Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{line}");
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let mut unsent = self.text.as_bytes();
        while !unsent.is_empty() {
            // Whole lines pass straight through the standard library's line buffer.
            let written = patiently(|| io::stdout().write(unsent))?;
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            unsent = &unsent[written..];
            patiently(|| io::stdout().flush())?;
        }
        self.text.clear();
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

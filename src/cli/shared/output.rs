//! How every subcommand prints, and how it ends when printing or its arguments fail.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering},
};

use anstream::AutoStream;

/// Set once stdout's reader has gone. A flag outlives any wrapping of the error, and tells
/// this broken pipe from one to a child process.
static CLOSED: AtomicBool = AtomicBool::new(false);

/// Stdout, flushed at each line's end. Colour is dropped off a terminal and under `NO_COLOR`.
///
/// Pass its errors up with `?`: if stdout was closed, the process ends quietly with status 0.
pub fn stdout() -> impl Write {
    Stdout(anstream::stdout())
}

struct Stdout(AutoStream<io::Stdout>);

fn explain(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::BrokenPipe {
        CLOSED.store(true, Ordering::Relaxed);
    }
    io::Error::new(error.kind(), format!("cannot write to stdout: {error}"))
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(bytes).map_err(explain)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(explain)
    }
}

/// Writes a line to stderr. Unlike `eprintln!`, it survives a closed one.
pub fn note(message: impl Display) {
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct WrongUsage(String);

/// An error in the arguments, which ends the process with status 2.
pub fn usage(message: impl Display) -> anyhow::Error {
    WrongUsage(message.to_string()).into()
}

/// Reports the error that ended a subcommand, and gives the exit status for it.
pub fn report_failure(error: &anyhow::Error) -> ExitCode {
    if CLOSED.load(Ordering::Relaxed) {
        return ExitCode::SUCCESS;
    }
    note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<WrongUsage>() { 2 } else { 1 })
}

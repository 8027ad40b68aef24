//! The command line.

mod allocator;
mod commands;
mod shared;

use std::{
    env,
    io::{self, IsTerminal},
    process::ExitCode,
};

use anyhow::Context;
use clap::Parser;

pub use allocator::Explaining;
use commands::Command;
use shared::{NO_MEMORY, output};

use crate::engine::Engine;

/// A 2048 engine. With no subcommand, it speaks the U2I protocol on stdin and stdout.
#[derive(Parser)]
#[command(
    name = "tilefish",
    version,
    after_help = "Examples:
  echo '2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2' | tilefish best
  printf 'setboard 2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2\\ngo movetime 10\\n' | tilefish
  tilefish board"
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

/// Runs the `tilefish` binary.
pub fn run() -> ExitCode {
    env_logger::init();
    // The bare engine need not wait for the parser of every subcommand to be built.
    let command = env::args_os()
        .nth(1)
        .and_then(|_| Arguments::parse().command);
    let outcome = command.map_or_else(serve, Command::run);
    outcome.unwrap_or_else(|error| output::report_failure(&error))
}

fn serve() -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        output::note("Waiting for U2I commands: try help, or quit and run tilefish --help.");
    }
    let mut engine = Engine::try_new().context(NO_MEMORY)?;
    crate::host::serve::run(&mut engine).context("cannot write to stdout")?;
    Ok(ExitCode::SUCCESS)
}

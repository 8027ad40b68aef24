//! The command line: one file a subcommand, arguments in and printing out.

mod answering;
mod arena;
mod bench;
mod best;
mod board;
mod check;
mod completions;
mod destination;
mod judging;
mod making;
mod odds;
mod output;
mod paced;
mod play;
mod quiz;
mod reading;
mod report;
mod review;
mod screen;
mod searching;
mod train;
mod tune;

use std::{
    env,
    io::{self, IsTerminal},
    process::ExitCode,
};

use anyhow::Context;
use clap::{Parser, Subcommand};

use crate::engine::Engine;

const NO_MEMORY: &str = "there is too little memory to start";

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

#[derive(Subcommand)]
enum Command {
    Best(best::Arguments),
    Odds(odds::Arguments),
    Board(board::Arguments),
    Play(play::Arguments),
    Bench(bench::Arguments),
    Arena(Box<arena::Arguments>),
    Report(report::Arguments),
    Check(check::Arguments),
    Review(review::Arguments),
    Quiz(quiz::Arguments),
    Train(train::Arguments),
    Tune(tune::Arguments),
    Completions(completions::Arguments),
}

/// Runs the `tilefish` binary. Not part of the library's interface.
pub fn run() -> ExitCode {
    env_logger::init();
    // The bare engine need not wait for the parser of every subcommand to be built.
    let command = env::args_os()
        .nth(1)
        .and_then(|_| Arguments::parse().command);
    let outcome = match command {
        None => serve(),
        Some(Command::Best(arguments)) => best::run(arguments),
        Some(Command::Odds(arguments)) => odds::run(arguments),
        Some(Command::Board(arguments)) => board::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Arena(arguments)) => arena::run(*arguments),
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Review(arguments)) => review::run(arguments),
        Some(Command::Quiz(arguments)) => quiz::run(arguments),
        Some(Command::Train(arguments)) => train::run(arguments),
        Some(Command::Tune(arguments)) => tune::run(arguments),
        Some(Command::Completions(arguments)) => completions::run(arguments),
    };
    outcome.unwrap_or_else(|error| output::report_failure(&error))
}

fn serve() -> anyhow::Result<ExitCode> {
    if io::stdin().is_terminal() && io::stderr().is_terminal() {
        output::note("Waiting for U2I commands: try help, or quit and run tilefish --help.");
    }
    let mut engine = Engine::try_new().context(NO_MEMORY)?;
    crate::serve::run(&mut engine).context("cannot write to stdout")?;
    Ok(ExitCode::SUCCESS)
}

//! The command line: one file a subcommand, arguments in and printing out.

mod arena;
mod bench;
mod best;
mod check;
mod output;
mod play;
mod report;
mod review;
mod train;
mod tune;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A 2048 engine. With no subcommand, it speaks the U2I protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "tilefish", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Best(best::Arguments),
    Play(play::Arguments),
    Bench(bench::Arguments),
    Arena(arena::Arguments),
    Report(report::Arguments),
    Check(check::Arguments),
    Review(review::Arguments),
    Train(train::Arguments),
    Tune(tune::Arguments),
}

/// Runs the `tilefish` binary. Not part of the library's interface.
pub fn run() -> ExitCode {
    env_logger::init();
    let outcome = match Arguments::parse().command {
        None => Ok(ExitCode::SUCCESS),
        Some(Command::Best(arguments)) => best::run(arguments),
        Some(Command::Play(arguments)) => play::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Arena(arguments)) => arena::run(arguments),
        Some(Command::Report(arguments)) => report::run(arguments),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Review(arguments)) => review::run(arguments),
        Some(Command::Train(arguments)) => train::run(arguments),
        Some(Command::Tune(arguments)) => tune::run(arguments),
    };
    outcome.unwrap_or_else(|error| output::report_failure(&error))
}

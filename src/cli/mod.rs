//! The command line: one file a subcommand, arguments in and printing out.

use std::process::ExitCode;

use clap::Parser;

/// A 2048 engine. With no subcommand, it speaks the U2I protocol on stdin and stdout.
#[derive(Parser)]
#[command(name = "tilefish", version)]
struct Arguments {}

/// Runs the `tilefish` binary. Not part of the library's interface.
pub fn run() -> ExitCode {
    env_logger::init();
    Arguments::parse();
    ExitCode::SUCCESS
}

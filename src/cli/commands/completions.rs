//! `tilefish completions`: a script that completes subcommands and flags in a shell.

use std::{io::Write, process::ExitCode};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::shared::output;

/// Prints a script that completes subcommands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(tilefish completions bash)
  tilefish completions fish > ~/.config/fish/completions/tilefish.fish")]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    // The generator panics if a write fails, so it is kept away from stdout.
    let mut script = Vec::new();
    let mut command = crate::cli::Arguments::command();
    clap_complete::generate(arguments.shell, &mut command, "tilefish", &mut script);
    output::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

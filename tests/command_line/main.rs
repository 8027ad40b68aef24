//! `best`, `play` and what all subcommands share, as people meet them.

#[path = "../common/mod.rs"]
pub mod common;

mod arena;
mod best;
mod board;
#[cfg(unix)]
mod crises;
#[cfg(unix)]
mod forms;
mod home;
#[cfg(target_os = "linux")]
mod memory;
mod notations;
mod odds;
mod outputs;
mod play;
#[cfg(unix)]
mod sizes;
mod tables;

use std::{path::Path, process::Command};

use common::*;

/// Runs a command line in a folder. `SELF` stands for the program, and `+` for a space inside a word.
fn run_in(folder: &Path, line: &str) -> Output {
    let own = format!("'{BINARY}'");
    let words = line
        .split(' ')
        .map(|word| word.replace('+', " ").replace("SELF", &own));
    Process::spawn(Command::new(BINARY).args(words).current_dir(folder)).finish(b"")
}

#[test]
fn every_subcommand_shows_an_example() {
    let help = run(&["--help"], "").stdout;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|&name| name != "help").collect();
    assert!(names.contains(&"best"));
    for name in names {
        let help = run(&[name, "--help"], "").stdout;
        let example = help.split_once("Example").map(|(_, example)| example);
        assert!(
            example.is_some_and(|text| text.contains(&format!("tilefish {name}"))),
            "{name}"
        );
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    for arguments in [
        "dance",
        "best --depth two",
        "best --movetime nan",
        "best --movetime=-5",
        "play --movetime=-5",
        "best --movetime 1e11",
        "best --set Hash",
        "best --set Hush=1",
        "best --risk --set Evaluator=snake",
        "play --set Spawner=kind",
        "odds --tile 100",
        "odds --seconds 0",
        "board --set Evaluator=snake",
        "completions dos",
    ] {
        let output = run(&arguments.split(' ').collect::<Vec<_>>(), "");
        assert_eq!(
            (output.status, output.stdout.as_str()),
            (Some(2), ""),
            "{arguments}"
        );
        assert!(output.stderr.starts_with("error: "));
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            run(&["completions", shell], "").stdout.contains("movetime"),
            "{shell}"
        );
    }
}

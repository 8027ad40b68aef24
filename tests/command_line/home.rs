//! Commands in a home folder of their own, so that they have a cache folder of their own.

use std::{path::Path, process::Command};

use serde_json::Value;

use crate::common::*;

/// Starts a command line in a folder that is its home too. `+` stands for a space inside a word.
pub fn start(home: &Path, line: &str) -> Process {
    let words = line.split_whitespace().map(|word| {
        word.replace('+', " ")
            .replace("SELF", &format!("'{BINARY}'"))
    });
    Process::spawn(
        Command::new(BINARY)
            .args(words)
            .current_dir(home)
            .env("HOME", home)
            .env_remove("XDG_CACHE_HOME"),
    )
}

#[track_caller]
pub fn succeed(home: &Path, line: &str, input: &str) -> Output {
    let output = start(home, line).finish(input.as_bytes());
    assert_eq!(output.status, Some(0), "{line}: {}", output.stderr);
    output
}

#[track_caller]
pub fn json(home: &Path, line: &str, input: &str) -> Value {
    objects(&succeed(home, line, input).stdout).remove(0)
}

#[track_caller]
pub fn refusal(home: &Path, line: &str) -> String {
    let output = start(home, line).finish(b"");
    assert!(matches!(output.status, Some(1 | 2)), "{line}");
    output.stderr + &output.stdout
}

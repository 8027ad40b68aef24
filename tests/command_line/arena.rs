//! The arena on every system, with Tilefish alone. `tests/arena` needs a Unix shell and Python.

use std::{fs, path::Path};

use crate::{common::*, run_in};

const WEAK: &str = "--engine SELF name=weak depth=1 option.Evaluator=blend";
const STRONG: &str = "--engine SELF name=strong depth=1";

/// The output, and the games in the file `out`, without their times.
fn arena(folder: &Path, flags: &str) -> (Output, Vec<String>) {
    let output = run_in(folder, &format!("arena --out out --target 512 {flags}"));
    let entries = objects(&fs::read_to_string(folder.join("out")).unwrap_or_default());
    let games = entries.iter().filter(|entry| entry["type"] == "game");
    let mut games = Vec::from_iter(games.map(|game| {
        format!(
            "{} {} {} {}",
            game["engine"], game["seed"], game["end"], game["moves"]
        )
    }));
    games.sort();
    (output, games)
}

#[test]
fn a_run_resumes_after_a_cut_and_plays_an_engine_again() {
    let folder = tempfile::tempdir().unwrap();
    let (flags, path) = (
        format!("{WEAK} {STRONG} --games 5"),
        folder.path().join("out"),
    );
    let (output, games) = arena(folder.path(), &flags);
    assert_eq!((output.status, games.len()), (Some(0), 10), "{output:?}");

    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 100]).unwrap();
    for more in ["--jobs 1", "--replay weak"] {
        let (output, again) = arena(folder.path(), &format!("{flags} {more}"));
        assert!(
            output.status == Some(0) && again == games,
            "{more}: {output:?}"
        );
    }
}

#[test]
fn engines_place_tiles_in_a_duel() {
    let folder = tempfile::tempdir().unwrap();
    let (output, games) = arena(folder.path(), &format!("{WEAK} {STRONG} --games 1 --duel"));
    assert!(
        games.len() == 2 && output.stdout.contains("weak against strong"),
        "{output:?}"
    );
}

#[test]
fn an_engine_that_hangs_or_exits_is_named_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let hanging = "--engine SELF name=slow depth=40 option.Pruning=off --timeout 100";
    let (output, games) = arena(
        folder.path(),
        &format!("{hanging} --engine SELF+dance --keep-going --games 2"),
    );
    assert!(
        games.len() == 2 && games.iter().all(|game| game.contains("timeout")),
        "{output:?}"
    );
    assert!(output.stderr.contains("exited with status 2"), "{output:?}");
}

#[test]
fn tilefish_passes_the_required_rules() {
    let output = run(&["check", "--required", "tilefish"], "");
    assert_eq!(output.status, Some(0), "{output:?}");
}

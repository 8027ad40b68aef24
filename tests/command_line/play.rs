//! `tilefish play`.

use std::fs;

use crate::common::*;

fn play(more: &[&str]) -> Output {
    run(
        &[&["play", "--depth=1", "--set=Evaluator=blend"], more].concat(),
        "",
    )
}

#[test]
fn a_seed_repeats_a_game_and_a_pipe_gets_no_colour() {
    let game = play(&["--seed=7"]);
    assert!(
        game.stdout.contains("game over") && !game.stdout.contains('\x1b'),
        "{game:?}"
    );
    assert_eq!(game, play(&["--seed=7"]));
    assert_ne!(game.lines()[..4], play(&["--seed=8"]).lines()[..4]);
}

#[test]
fn a_game_can_start_from_a_board() {
    assert!(
        play(&["--board", GAME_OVER])
            .stdout
            .contains("after 0 moves")
    );
    let refused = play(&["--board", "-2 0 0 0/0 0 0 0/0 0 0 0/0 0 0 0"]);
    assert!(
        refused.status == Some(1) && refused.stderr.contains("a1"),
        "{refused:?}"
    );
}

#[test]
fn risks_are_listed_move_by_move() {
    let board = "0 8 16 32/64 128 256 512/8 16 32 64/128 256 512 1024";
    let output = run(&["play", "--risk", "--depth=2", "--board", board], "");
    assert_eq!(
        output.after("move 1:")[0].matches('%').count(),
        2,
        "{output:?}"
    );
}

#[test]
fn a_record_holds_the_game_and_is_never_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.jsonl");
    let flags = ["--seed=7", "--record", path.to_str().unwrap()];
    let shown = play(&flags).stdout;
    let saved = fs::read_to_string(&path).unwrap();
    let game = objects(&saved).pop().unwrap();
    assert!(
        shown.contains(&format!("score {},", game["score"])),
        "{shown}"
    );

    let again = play(&flags);
    assert!(
        again.status == Some(1) && again.stderr.contains("already exists"),
        "{again:?}"
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), saved);
}

#[test]
fn a_closed_stdout_costs_no_record() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.jsonl");
    let record = format!("--record={}", path.display());
    let mut process = Process::start(&[
        "play",
        "--depth=1",
        "--set=Evaluator=blend",
        "--delay=0",
        &record,
    ]);
    process.0.stdout = None;
    assert_eq!(process.wait(), Some(0));
    assert_eq!(
        objects(&fs::read_to_string(&path).unwrap())[2]["end"],
        "game_over"
    );
}

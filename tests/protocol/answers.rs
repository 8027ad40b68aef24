//! What searches answer.

use std::process::Command;

use crate::common::*;

#[test]
fn positions_that_other_programs_got_wrong_are_right() {
    for case in objects(include_str!("../cases/positions.jsonl")) {
        for limit in ["depth 2", "depth 4", "nodes 20000"] {
            let options = case["options"].as_object().into_iter().flatten();
            let options: String = options
                .map(|(name, value)| format!("setoption name {name} value {value}\n"))
                .collect();
            let board = case["board"].as_str().unwrap();
            let output = pipe(format!("{options}setboard {board}\ngo {limit}\n"));
            let right = case["any_of"].as_array().unwrap();
            assert!(
                right.contains(&output.best_moves()[0].into()),
                "{case}: {output:?}"
            );
        }
    }
}

#[test]
fn a_script_with_its_own_rules_plays_whole_games() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/whole_games.py");
    let python = if cfg!(windows) { "python" } else { "python3" };
    for flags in [
        "--games 2 --go movetime=1 --set Evaluator=blend --set Spawner=adversarial",
        "--games 1 --go movetime=0.01",
    ] {
        let mut command = Command::new(python);
        let output =
            Process::spawn(command.args([script, BINARY]).args(flags.split(' '))).finish(b"");
        assert_eq!(output.status, Some(0), "{output:?}");
        assert!(output.stdout.contains("game 1:"), "{output:?}");
    }
}

/// The move, score and node count of the last search.
fn last_result(commands: &str) -> String {
    let output = pipe(commands);
    let [.., info, best] = output.lines()[..] else {
        panic!("{output:?}");
    };
    format!("{} {best}", info.split(" nps ").next().unwrap())
}

#[test]
fn after_newgame_a_search_repeats_itself() {
    for evaluator in ["default", "snake", "blend"] {
        for limit in ["depth 3", "nodes 5000"] {
            let option = format!("setoption name Evaluator value {evaluator}\n");
            let search = format!("setboard {BOARD}\ngo {limit}\n");
            let earlier = format!("{search}move down 2@a1\ngo movetime 2\nnewgame\n");
            assert_eq!(
                last_result(&format!("{option}{search}")),
                last_result(&format!("{option}{earlier}{search}")),
            );
        }
    }
}

#[test]
fn a_limit_of_zero_or_less_gets_a_legal_move() {
    for limit in [
        "movetime 0",
        "movetime -5",
        "depth 0",
        "depth -1",
        "nodes 0",
        "time -1 inc -1",
    ] {
        let output = pipe(format!("setboard {ONLY_DOWN}\ngo {limit}\n"));
        assert_eq!(
            (output.best_moves(), output.errors()),
            (vec!["down"], vec![]),
            "{limit}"
        );
    }
}

#[test]
fn the_first_limit_reached_ends_the_search_however_large_the_rest() {
    let huge = "movetime 1e300 time 1e300 inc 1e300 nodes 99999999999999999999999 depth 1e30";
    let output = pipe(format!("setboard {BOARD}\ngo {huge} infinite depth 2\n"));
    assert_eq!(output.errors(), [""; 0]);
    assert!(
        output
            .after("info depth ")
            .last()
            .unwrap()
            .starts_with("2 "),
        "{output:?}"
    );
}

#[test]
fn empty_and_full_boards_are_answered_for_both_sides() {
    let empty = "0 0 0 0/0 0 0 0/0 0 0 0/0 0 0 0";
    let largest = ["131072"; 16].join(" ");
    for board in [empty, GAME_OVER, &largest, &format!("{GAME_OVER} placer")] {
        let output = pipe(format!("setboard {board}\ngo\nshow\neval\ngo infinite\n"));
        assert_eq!(output.best_moves(), ["none", "none"], "{board}");
    }
    let output = pipe(format!("setboard {empty} placer\ngo depth 1\n"));
    assert!(output.best_moves()[0].contains('@'));
}

#[test]
fn newgame_forgets_the_board() {
    for command in ["newgame", "ucinewgame"] {
        assert_eq!(
            pipe(format!("setboard {BOARD}\n{command}\ngo\n")).best_moves(),
            ["none"]
        );
    }
}

#[test]
fn eval_gives_every_legal_slide_a_value_and_a_risk() {
    let output = pipe(format!("setboard {BOARD}\neval\n"));
    assert_eq!(output.lines().len(), 4);
    for line in output.lines() {
        let value: f64 = field(line, "value").parse().unwrap();
        let risk: f64 = field(line, "risk").trim_end_matches('%').parse().unwrap();
        assert!((risk + 100.0 * value).abs() < 0.1, "{line}");
    }
}

#[test]
fn people_are_answered_in_protocol_lines() {
    let output = pipe(format!("help\nsetboard {BOARD}\nshow\neval\n"));
    assert!(output.lines().len() > 15);
    assert_eq!(output.after("info string ").len(), output.lines().len());
}

#[test]
fn every_option_of_the_handshake_accepts_its_default() {
    let handshake = pipe("uci\n");
    assert_eq!(handshake.lines().last(), Some(&"uciok"));
    let options = handshake.after("option name ");
    assert!(options.len() >= 10);
    let commands = options.iter().map(|option| {
        let name = option.split(' ').next().unwrap().to_uppercase();
        format!("SETOPTION NAME {name} VALUE {}\n", field(option, "default"))
    });
    assert_eq!(pipe(commands.collect::<String>()).stdout, "");
}

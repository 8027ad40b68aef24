//! Lines read and written again are the same lines.

use super::*;

#[test]
fn commands_are_written_as_they_are_read() {
    for line in [
        "u2i",
        "uci",
        "isready",
        "newgame",
        "stop",
        "show",
        "eval",
        "help",
        "quit",
        "go",
        "setoption name EvalFile value C:\\My  Weights\\value #2.bin",
        "setboard 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 131072 placer moves 4@b3 left",
        "move left 2@b3",
        "go movetime 0.1 time 60000 inc 2.5 depth 3 nodes 9 infinite searchmoves up 2@a1",
    ] {
        assert_eq!(Command::parse(line).unwrap().unwrap().to_string(), line);
    }
}

#[test]
fn replies_are_written_as_they_are_read() {
    for line in [
        "id name Some Bot 2",
        "option name Move Overhead type spin default 1 min 0 max 9",
        "u2iok",
        "uciok",
        "readyok",
        "bestmove none",
        "bestmove 4@d4",
        "info score loss 3",
        "info string error: no such file",
        "info string hello",
        "info depth 5 multipv 1 score value -0.0123 nodes 8 nps 4 time 2 hashfull 3 pv left",
    ] {
        assert_eq!(Reply::parse(line).unwrap().to_string(), line);
    }
}

#[test]
fn malformed_replies_are_refused() {
    for line in [
        "",
        "ready",
        "bestmove",
        "bestmove 2",
        "id name",
        "option Hash",
        "info depth x",
        "info score value nan",
    ] {
        assert!(Reply::parse(line).is_err(), "{line}");
    }
}

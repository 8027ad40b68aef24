//! Arbitrary bytes and arbitrary orders of commands.

use proptest::{collection::vec, prelude::*, sample::select};

use crate::common::*;

const COMMANDS: [&str; 32] = [
    "u2i",
    "uci",
    "isready",
    "newgame",
    "stop",
    "stop",
    "show",
    "eval",
    "help",
    "",
    "# note",
    "go depth 2",
    "go movetime 0.7",
    "go nodes 300",
    "go infinite",
    "go time 20 inc 1",
    "go depth",
    "go depth 1 searchmoves left 2@b1",
    "setboard 2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2",
    "setboard hex 100002000430a851 placer",
    "setboard hex hhgg0000000000f1",
    "setboard 2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2",
    "setboard 3",
    "move left",
    "move 2@d1",
    "setoption name MultiPV value 4",
    "setoption name Threads value 2",
    "setoption name Hash value 1",
    "setoption name Evaluator value snake",
    "setoption name Evaluator value default",
    "setoption name Spawner value path",
    "setoption name Pruning value off",
];

/// Holds the engine to one `bestmove` a `go`, one `readyok` an `isready`, and protocol lines.
fn assert_answered(lines: &[Vec<u8>]) {
    let output = pipe([b"#\n", &lines.join(&b'\n')[..]].concat());
    let sent = |is_it: fn(&[u8]) -> bool| lines.iter().filter(|line| is_it(line)).count();
    assert_eq!(
        output.best_moves().len(),
        sent(|line| line.starts_with(b"go "))
    );
    assert_eq!(
        output.after("readyok").len(),
        sent(|line| line == b"isready")
    );
    let replies = [
        "id", "option", "u2iok", "uciok", "readyok", "info", "bestmove",
    ];
    for line in output.lines() {
        assert!(
            replies.contains(&line.split(' ').next().unwrap()),
            "{line:?}"
        );
        assert!(!line.contains(char::is_control), "{line:?}");
    }
}

fn command() -> impl Strategy<Value = Vec<u8>> {
    select(&COMMANDS[..]).prop_map(Vec::from)
}

fn garbage() -> impl Strategy<Value = Vec<u8>> {
    let verbs = [
        "",
        "go x",
        "setboard ",
        "move ",
        "setoption name ",
        "setoption name Hash value x",
    ];
    let byte = any::<u8>().prop_filter("ends the line", |byte| !b"\r\n".contains(byte));
    (select(verbs.to_vec()), vec(byte, 0..80)).prop_map(|(verb, rest)| [verb.into(), rest].concat())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn commands_in_any_order_are_all_answered(lines in vec(command(), 0..60)) {
        assert_answered(&lines);
    }

    #[test]
    fn arbitrary_bytes_spoil_no_other_command(lines in vec(prop_oneof![command(), garbage()], 0..60)) {
        assert_answered(&lines);
    }

    #[test]
    fn raw_bytes_end_well(bytes in vec(any::<u8>(), 0..4000)) {
        pipe(&bytes);
        let best = run(&["best", "--depth=1"], &bytes);
        prop_assert!(matches!(best.status, Some(0 | 1)), "{best:?}");
    }
}

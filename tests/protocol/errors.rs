//! Bad commands, and untidy ones that are fine.

use crate::common::*;

#[test]
fn a_bad_command_gets_one_error_and_keeps_the_position() {
    for (command, cause) in [
        ("dance", "unknown command"),
        ("stop now", "nothing after"),
        ("left", "move left"),
        ("setoption Hash 1", "setoption name"),
        ("setoption name Hush value 1", "Hush"),
        ("setoption name Hash value 1048576", "memory"),
        (
            "setoption name EvalFile value no such # file",
            "no such # file",
        ),
        (BOARD, "tilefish best"),
        ("[[2, 0, 0, 0],", "setboard"),
        ("hex 100002000430a851", "setboard"),
    ] {
        let output = pipe(format!("setboard {ONLY_DOWN}\n{command}\ngo depth 1\n"));
        assert!(
            matches!(output.errors()[..], [error] if error.contains(cause)),
            "{output:?}"
        );
        assert_eq!(output.best_moves(), ["down"], "{command}");
    }
}

#[test]
fn a_refused_position_leaves_none() {
    for command in [
        "setboard".into(),
        "setboard 2 0 0".into(),
        format!("setboard {BOARD} placer please"),
        format!("setboard {BOARD} moves left left"),
        format!("setboard {BOARD}{}", " ".repeat(1 << 20)),
        "move".into(),
        "move up".into(),
        "move down 2@a4".into(),
        "move down 8@a1".into(),
    ] {
        let output = pipe(format!("setboard {ONLY_DOWN}\n{command}\ngo\n"));
        assert_eq!(output.errors().len(), 1, "{command:.80}");
        assert_eq!(output.lines()[1..], ["bestmove none"], "{command:.80}");
    }
}

#[test]
fn bad_limits_get_an_error_and_then_a_move_at_depth_one() {
    let long = " ".repeat(1 << 20) + "depth 9";
    for limits in [
        "depth",
        "depth two",
        "depth 2.5",
        "movetime nan",
        "movetime inf",
        "inc 5",
        "infinite x",
        "searchmoves",
        "infinite searchmoves 2@b1",
        &long,
    ] {
        let output = pipe(format!("setboard {BOARD}\ngo {limits}\n"));
        let [error, info, best] = output.lines()[..] else {
            panic!("{output:?}");
        };
        assert!(error.starts_with("info string error: "));
        assert_eq!(field(info, "depth"), "1");
        assert_eq!(field(info, "pv"), field(best, "bestmove"));
    }
}

#[test]
fn untidy_text_is_fine() {
    let text = format!("\u{feff}# a script\r\n\r\n \tSetBoard\t{ONLY_UP} # here\r\nGO  Depth\t1");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), utf16] {
        let output = pipe(bytes);
        assert_eq!((output.best_moves(), output.errors()), (vec!["up"], vec![]));
    }
}

#[test]
fn a_utf16_mark_after_the_start_spoils_one_line_only() {
    let output = pipe(b"\n\xff\xfe\x00\x01\nisready\n");
    assert_eq!((output.errors().len(), output.lines()[1]), (1, "readyok"));
}

#[test]
fn logs_stay_off_stdout() {
    let mut command = std::process::Command::new(BINARY);
    let output = Process::spawn(command.env("RUST_LOG", "debug")).finish(b"isready\n");
    assert_eq!(output.stdout, "readyok\n");
    assert!(output.stderr.contains("isready"));
}

//! One game, logged in many ways, must always read as the same turns.

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;
use crate::game::{Board, Direction, Game, Placement};

/// One turn of the sample game.
struct Step {
    number: usize,
    board: Board,
    slide: Direction,
    slid: Board,
    placement: Placement,
}

/// The steps of a whole game, and its last board.
fn sample(seed: u64) -> (Vec<Step>, Board) {
    let (mut game, mut steps) = (Game::new(seed), Vec::new());
    while !game.board().is_over() {
        let board = game.board();
        let legal: Vec<_> = board.legal_slides().collect();
        let slide = legal[steps.len() % legal.len()];
        let (slid, placement) = (board.slide(slide).unwrap().0, game.slide(slide).unwrap());
        steps.push(Step {
            number: steps.len() + 1,
            board,
            slide,
            slid,
            placement,
        });
    }
    (steps, game.board())
}

fn parse(text: &str) -> Result<PlayedGame> {
    read(
        text.as_bytes(),
        "log",
        &Format::default(),
        &Choice::default(),
        &mut |_, _| Ok(()),
    )
}

/// A board on four lines, each made by `line` from its cells.
fn rows(board: Board, line: impl Fn([u32; 4]) -> String) -> String {
    let tiles = board.tiles();
    tiles
        .as_chunks()
        .0
        .iter()
        .map(|&row| line(row) + "\n")
        .collect()
}

fn plain([a, b, c, d]: [u32; 4]) -> String {
    format!("{a} {b} {c} {d}")
}

#[track_caller]
fn assert_reads(steps: &[Step], last: Board, text: &str) -> PlayedGame {
    let start: String = text.chars().take(400).collect();
    let game = parse(text).unwrap_or_else(|error| panic!("{error}\n{start}"));
    let causes: Vec<_> = game.problems.iter().map(|p| (p.line, &p.cause)).collect();
    assert!(causes.is_empty(), "{:?}\n{start}", causes[0]);
    assert_eq!(
        (game.turns().count(), game.stretches[0].last),
        (steps.len(), last.into()),
        "{start}"
    );
    for (turn, step) in game.turns().zip(steps) {
        assert_eq!(turn.board, step.board.into(), "{start}");
        if turn.certain {
            assert_eq!(
                (turn.slide, turn.placement),
                (step.slide, Some(step.placement)),
                "{start}"
            );
        }
    }
    game
}

/// Logs the sample with `board` for each board and `between` for what follows all but the last.
#[track_caller]
fn assert_logs(board: impl Fn(Board) -> String, between: impl Fn(&Step) -> String) {
    let (steps, last) = sample(1);
    let text: String = steps
        .iter()
        .map(|step| board(step.board) + &between(step))
        .collect();
    assert_reads(&steps, last, &(text + &board(last)));
}

#[test]
fn stamps_of_every_kind_are_passed_over() {
    for stamp in [
        "",
        "12:30:01 ",
        "[12:30:01.250] ",
        "[   12.500000] ",
        "2024-01-05T12:30:01.123+01:00\t",
        "2024-01-05 12:30:01,256 - ",
        "2024-01-05 12:30:01,064 - game.ai - INFO - ",
        "2024-01-05 12:30:01.123 | DEBUG    | __main__:play:12 - ",
        "[2024-01-05T12:30:01Z INFO  bot::search] ",
        "[2024-01-05 12:30:01] [bot] [info] ",
        "1/5/2024 2:30:01 PM: ",
        "Jan  5 12:30:01 host bot: ",
        "1704457801.25 ",
        "INFO:root:",
        "\x1b[2m12:30:01\x1b[0m \x1b[32mINFO\x1b[0m ",
    ] {
        let said = |step: &Step| {
            format!(
                "{stamp}Move {}: {}\n",
                step.number,
                step.slide.name().to_uppercase()
            )
        };
        assert_logs(|board| format!("{stamp}{board}\n"), said);
        assert_logs(|board| format!("{stamp}Board: {:?}\n", board.tiles()), said);
        assert_logs(
            |board| rows(board, |row| format!("{stamp}{}", plain(row))),
            said,
        );
        assert_logs(|board| rows(board, |row| format!("{stamp}{row:?}")), said);
        let cell = |tile: u32, empty: &str| {
            if tile == 0 {
                empty.into()
            } else {
                tile.to_string()
            }
        };
        assert_logs(
            |board| {
                rows(board, |row| {
                    format!("{stamp}{}", row.map(|t| cell(t, "-")).join(" "))
                })
            },
            said,
        );
        assert_logs(
            |board| {
                rows(board, |row| {
                    format!("{stamp}| {} |", row.map(|t| cell(t, " ")).join(" | "))
                })
            },
            said,
        );
    }
}

#[test]
fn colours_counters_and_prose_are_passed_over() {
    let coloured = |row: [u32; 4]| {
        row.map(|tile| format!("\x1b[48;5;{}m{tile:5}\x1b[0m", tile % 200))
            .concat()
    };
    let prose = |step: &Step| {
        format!(
            "\nScore: {}\n3 undos left\n{}\n",
            step.number * 4,
            step.number
        )
    };
    assert_logs(
        |board| format!("\x1b[2J\x1b[H{}", rows(board, coloured)),
        prose,
    );
    assert_logs(
        |board| format!("{board}"),
        |step| format!(" -> {} score=8\n", step.slide),
    );
    assert_logs(|board| format!("after move: {board}\n"), |_| String::new());
    assert_logs(
        |board| format!("{board}\n"),
        |step| format!("Move {}: {} ", step.number, step.slide),
    );
    assert_logs(
        |board| {
            format!(
                "{{\"time\": \"12:30:01\", \"move\": \"up\", \"board\": {:?}}}\n",
                board.tiles()
            )
        },
        |_| String::new(),
    );
}

#[test]
fn repeats_and_boards_before_each_placement_are_the_same_game() {
    assert_logs(|board| format!("{board}\n{board}\n"), |_| String::new());
    assert_logs(
        |board| rows(board, plain),
        |step| rows(step.slid, plain).repeat(2),
    );
    assert_logs(
        |board| format!("{board}\n"),
        |step| format!("{}\n{}\n{}\n", step.slide, step.slid, step.placement),
    );
}

#[test]
fn a_table_may_have_columns_beside_the_cells_and_blank_rows() {
    let (steps, _) = sample(5);
    for part in [",", ";", "\t", " "] {
        let row = |step: &Step| {
            let cells = step.board.tiles().map(|tile| tile.to_string()).join(part);
            let Step { number, slide, .. } = step;
            format!("{number}{part}{slide}{part}{cells}{part}{}\n", 4 * number)
        };
        let names: String = (0..16).map(|cell| format!("c{cell}{part}")).collect();
        let rows: String = steps.iter().map(row).collect();
        let table = format!("n{part}key{part}{names}points\n{rows}{}\n", part.repeat(18));
        let (last, before) = steps.split_last().unwrap();
        assert_reads(before, last.board, &table);
    }
}

#[test]
fn a_board_and_its_moves_are_played_out() {
    let (steps, last) = sample(2);
    let first = steps[0].board;
    let list = |part: &str| {
        let turns = steps
            .iter()
            .map(|step| format!("{} {}", step.slide, step.placement));
        turns.collect::<Vec<_>>().join(part)
    };
    for text in [
        format!("{first} {}", list(" ")),
        format!("setboard {first} moves {}\n", list(" ")),
        format!(
            "# down at last\n{}\n{}\n",
            rows(first, plain),
            list("\r\n").to_uppercase()
        ),
        format!("{first}\n{}\n{last}\n", list(", ")),
    ] {
        assert!(
            assert_reads(&steps, last, &text)
                .turns()
                .all(|turn| turn.certain)
        );
    }
}

#[test]
fn a_log_may_start_before_the_first_tiles() {
    let game = parse("0 0 0 0/0 0 0 0/0 0 0 0/0 0 0 0 2@b1 4@d4 left 2@c3").unwrap();
    assert_eq!(game.stretches[0].start.tile_sum(), 6);
    let (steps, last) = sample(3);
    let boards: String = steps
        .iter()
        .map(|step| format!("{}\n", step.board))
        .collect();
    assert_reads(&steps, last, &format!("{}\n{boards}{last}", Board::EMPTY));
}

#[test]
fn a_named_move_settles_two_slides_that_fit() {
    let read = |between: &str| {
        let game = parse(&format!(
            "0 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0\n{between}\n2 0 0 2/0 0 0 0/0 0 0 0/0 0 0 0"
        ));
        *game.unwrap().turns().next().unwrap()
    };
    assert!(!read("").certain);
    let named = read("Move 1: RIGHT");
    assert!(named.certain && named.slide == Direction::Right);
}

#[test]
fn gaps_are_reported_by_line_and_the_rest_is_kept() {
    let (steps, _) = sample(4);
    let mut lines: Vec<String> = steps.iter().map(|step| step.board.to_string()).collect();
    lines[40] = "2 3 0 0/0 0 0 0/0 0 0 0/0 0 0 0".into();
    lines.drain(20..25);
    let game = parse(&lines.join("\n")).unwrap();
    let [missing, damaged] = &game.problems[..] else {
        panic!("not two problems")
    };
    assert!(missing.line == 21 && missing.cause.ends_with("line 20"));
    assert!(damaged.line == 37 && damaged.cause.contains("line 36 is unreadable: cell b1"));
    assert_eq!(game.turns().count(), steps.len() - 1 - 6 - 2);
}

#[test]
fn an_illegal_move_ends_a_list_with_its_line() {
    let game = parse("2 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2\nleft 2@d1\nup 2@a1\n").unwrap();
    assert_eq!((game.turns().count(), game.problems[0].line), (2, 3));
    assert!(game.problems[0].cause.contains("cell a1 is not empty"));
}

#[test]
fn a_log_of_exponents_is_refused_with_a_hint() {
    let error = parse("1 0 0 0/0 0 0 0/0 0 0 0/0 0 0 1\n").err().unwrap();
    assert!(error.to_string().contains("exp"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_legal_turns_or_an_error(
        text in r"(2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2\n|left|up|2@b3|12:30|,123|Jan|INFO|Move|score|é|\x1b|[-0-9 \t\n\[\]{}|:=,#]|\PC){0,40}",
    ) {
        if let Ok(game) = parse(&text) {
            prop_assert!(game.turns().all(|turn| turn.board.slide(turn.slide).is_some()));
        }
    }
}

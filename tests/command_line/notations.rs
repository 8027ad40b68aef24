//! Every way to write a board, through the binary.

use crate::common::*;

/// Each board that `best` reads, or `error: CAUSE`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    // A file, since a busy machine can make a pipe look like a writer that waits for its answer.
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let output = run(
        &["best", "--json", "--depth=1", file.path().to_str().unwrap()],
        "",
    );
    let describe = |answer: &serde_json::Value| match answer["board"].as_str() {
        Some(board) => board.to_owned(),
        None => format!("error: {}", answer["error"].as_str().unwrap()),
    };
    objects(&output.stdout).iter().map(describe).collect()
}

/// A text as editors and Windows shells save it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let text = text.trim_start_matches('\u{feff}').replace('\r', "");
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

#[test]
fn every_case_gives_its_board_or_its_error_however_it_is_saved() {
    for case in objects(include_str!("../cases/notations.jsonl")) {
        let text = case["text"].as_str().unwrap();
        let found = read(text);
        match case["mentions"].as_str() {
            None => assert_eq!(found, [case["board"].as_str().unwrap()], "{case}"),
            Some(word) => assert!(
                matches!(&found[..], [error] if error.starts_with("error") && error.contains(word)),
                "{case}: {found:?}"
            ),
        }
        for bytes in saved_forms(text) {
            assert_eq!(read(bytes), found, "{case}");
        }
    }
}

#[test]
fn setboard_reads_every_case_that_fits_on_a_line() {
    for case in objects(include_str!("../cases/notations.jsonl")) {
        let text = case["text"].as_str().unwrap();
        if text.contains('\n') {
            continue;
        }
        let output = pipe(format!("setboard {text}\nshow\n"));
        match case["mentions"].as_str() {
            None => assert_eq!(
                output.after("info string board "),
                [&case["board"]],
                "{case}"
            ),
            Some(word) => assert!(output.errors()[0].contains(word), "{case}: {output:?}"),
        }
    }
}

#[test]
fn all_boards_can_share_one_stream() {
    let mut cases = objects(include_str!("../cases/notations.jsonl"));
    cases.retain(|case| case["board"].is_string());
    let column = |key| {
        cases
            .iter()
            .map(move |case| case[key].as_str().unwrap().trim_end_matches('\n'))
    };
    let stream = column("text").collect::<Vec<_>>().join("\n");
    assert_eq!(read(stream), column("board").collect::<Vec<_>>());
}

#[test]
fn every_form_in_the_manual_is_the_same_board() {
    let manual = include_str!("../../docs/boards.md").replace('\r', "");
    let blocks = manual.split("```boards\n").skip(1);
    let blocks = blocks.map(|block| block.split("```").next().unwrap());
    let forms: Vec<&str> = blocks.flat_map(|block| block.split("\n\n")).collect();
    assert!(forms.len() >= 10);
    for form in forms {
        assert_eq!(read(form), [BOARD], "{form}");
    }
}

#[test]
fn other_programs_files_are_read_or_clearly_refused() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/files");
    for case in objects(include_str!("../cases/files/index.jsonl")) {
        let (name, expected) = (case["file"].as_str().unwrap(), &case["expect"]);
        let command = case["command"].as_str().unwrap().replace("{}", "-");
        let text = std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
        for bytes in saved_forms(&text).into_iter().chain([text.clone().into()]) {
            let output = run(&Vec::from_iter(command.split(' ')), bytes);
            let answers = objects(&output.stdout);
            if let Some(word) = case["refused"].as_str() {
                assert!(
                    output.status == Some(1) && output.stderr.contains(word),
                    "{name}: {output:?}"
                );
            } else if output.status != Some(0) {
                let is_refusal = |answer: &serde_json::Value| {
                    answer["error"].is_string() || answer["problems"][0]["line"].is_u64()
                };
                assert!(
                    case["may_refuse"] == true && answers.iter().all(is_refusal),
                    "{name}: {output:?}"
                );
                assert!(
                    !answers.is_empty() || output.stderr.contains("left 2@b3"),
                    "{name}: {output:?}"
                );
            } else if let Some(boards) = expected.as_array() {
                assert!(
                    answers.iter().map(|answer| &answer["board"]).eq(boards),
                    "{name}: {output:?}"
                );
            } else {
                assert!(
                    ["moves", "last_board"]
                        .iter()
                        .all(|field| answers[0][field] == expected[field]),
                    "{name}: {output:?}"
                );
            }
        }
    }
}

const ROWS: [&str; 4] = ["2,0,0,0", "0,4,0,0", "0,16,8,0", "1024,256,32,2"];

#[test]
fn a_blank_row_anywhere_in_a_grid_is_passed_over() {
    let blanks = ["2,,,", ",4,,", ",16,8,", "1024,256,32,2"];
    for (rows, spacer, at) in [ROWS, blanks]
        .into_iter()
        .flat_map(|rows| ["", ",,,"].map(|spacer| (rows, spacer)))
        .flat_map(|(rows, spacer)| (0..=4).map(move |at| (rows, spacer, at)))
    {
        let mut lines = rows.to_vec();
        lines.insert(at, spacer);
        let found = read(lines.join("\n"));
        if rows == blanks && !spacer.is_empty() {
            assert!(found[0].contains("5x4 or 4x4"), "{lines:?}: {found:?}");
            assert_eq!(read(format!("{}\n\n{BOARD}", lines.join("\n"))), [BOARD; 2]);
        } else {
            assert_eq!(found, [BOARD], "{lines:?}");
        }
    }
    let sparse = "2,4,8,16\n,,,\n,,,\n,,,\n";
    for count in 3..8 {
        assert_eq!(read(sparse.repeat(count)), vec![ONLY_DOWN; count]);
        let spaced = vec![blanks.join("\n"); count].join("\n,,,\n");
        assert_eq!(read(spaced), vec![BOARD; count]);
    }
}

#[test]
fn a_markdown_rule_of_single_dashes_is_no_row() {
    let rule = "| - | - | - | - |\n";
    for (board, empty) in [BOARD, ONLY_DOWN]
        .into_iter()
        .flat_map(|board| ["0", "", "."].map(|empty| (board, empty)))
    {
        let row = |row: &str| {
            let cells = row
                .split(' ')
                .map(|cell| if cell == "0" { empty } else { cell });
            format!("| {} |\n", Vec::from_iter(cells).join(" | "))
        };
        let rows = Vec::from_iter(board.split('/').map(row));
        for table in [
            rows.concat(),
            format!("{}{rule}{}", rows[0], rows[1..].concat()),
            format!("|   |   |   |   |\n{rule}{}", rows.concat()),
            format!("| a | b | c | d |\n{rule}{}", rows.concat()),
        ] {
            assert_eq!(read(format!("{table}\n{table}")), [board; 2], "{table}");
        }
    }
}

#[test]
fn a_labelled_list_of_four_is_a_remark_unless_a_board_needs_it() {
    let rows = ROWS.join("\n");
    for text in [
        format!("visits: [64, 32, 0, 16]\n{rows}\nvisits: [1, 2, 3, 4]"),
        format!("q = 0.5 0.25 0.1 0.9\n\n{rows}"),
        format!("Move 3: {rows}"),
    ] {
        assert_eq!(read(&text), [BOARD], "{text}");
    }
    assert!(read(format!("Board: 2 0 0 0\nnext\n{rows}"))[0].contains("1 row"));
}

#[test]
fn a_framed_board_with_three_columns_is_not_given_a_fourth() {
    for indent in ["", "  "] {
        assert_eq!(
            read(format!("{indent}|   2|   4|   8|\n").repeat(4)),
            ["2 4 8/2 4 8/2 4 8/2 4 8"]
        );
    }
}

#[test]
fn a_list_that_is_too_long_is_one_error() {
    for between in [", ", ",\n"] {
        let list = format!("[{}]", vec!["2, 0, 4, 0"; 700_000].join(between));
        let found = read(format!("{BOARD}\n{list}\n{}\n", ROWS.join("\n")));
        assert_eq!(found, [BOARD, "error: the board is over 1 MiB long", BOARD]);
    }
}

#[test]
fn a_board_that_more_rows_could_follow_is_answered_when_none_do() {
    let mut best = Talk::start(&["best", "--depth=1"]);
    for _ in 0..2 {
        best.send("2,4,8,16\n,,,\n,,,\n,,,");
        assert_eq!(best.line(), "down");
    }
}

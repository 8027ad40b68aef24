//! Every way to write a board, through the binary.

use crate::common::*;

/// Each board that `best` reads, or `error: CAUSE`.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let output = run(&["best", "--json", "--depth=1"], bytes);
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
                assert!(
                    case["may_refuse"] == true
                        && answers.iter().all(|answer| answer["error"].is_string()),
                    "{name}: {output:?}"
                );
                assert!(
                    expected.is_array() || output.stderr.contains("left 2@b3"),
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

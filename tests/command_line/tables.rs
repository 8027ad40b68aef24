//! Tables, long lists and encodings, through `best`.

use crate::common::*;

const CELLS: &str = "2,0,0,0,0,4,0,0,0,16,8,0,1024,256,32,2";
const OTHER: &str = "2,4,8,16,0,0,0,0,0,0,0,0,0,0,0,0";

/// Each board that `best` reads, or the cause of its error.
fn read(flags: &[&str], bytes: impl AsRef<[u8]>) -> Vec<String> {
    let output = run(&[&["best", "--json", "--depth=1"], flags].concat(), bytes);
    let answers = objects(&output.stdout);
    let text = |answer: &serde_json::Value| {
        answer["board"]
            .as_str()
            .or(answer["error"].as_str())
            .unwrap()
            .to_owned()
    };
    answers.iter().map(text).collect()
}

fn heading(stem: &str) -> String {
    Vec::from_iter((0..16).map(|cell| format!("{stem}{cell}"))).join(",")
}

#[test]
fn other_columns_and_their_odd_values_are_passed_over() {
    let table = format!(
        "id,note,{},score\n7,\"a, \"\"b\"\"\nc\",{CELLS},NaN\n8,,{OTHER},-1\n",
        heading("c")
    );
    assert_eq!(read(&[], &table), [BOARD, ONLY_DOWN]);
    assert_eq!(read(&[], table.replace(',', ";")), [BOARD, ONLY_DOWN]);
    let whole = format!("step,board,score\n1,\"[{CELLS}]\",4\n2,{ONLY_DOWN},8\n");
    assert_eq!(read(&[], whole), [BOARD, ONLY_DOWN]);
}

#[test]
fn two_boards_in_a_row_are_an_error_until_columns_settles_it() {
    let table = format!("{},{}\n{CELLS},{OTHER}\n", heading("x"), heading("y"));
    assert!(read(&[], &table)[0].contains("--columns"));
    assert_eq!(read(&["--columns=x0"], &table), [BOARD]);
    assert_eq!(read(&["--columns=17"], &table), [ONLY_DOWN]);
    assert!(read(&["--columns=z0"], &table)[0].contains("names no board"));

    let bare = format!("2,{CELLS}\n");
    assert!(read(&[], &bare)[0].contains("--columns"));
    assert_eq!(read(&["--columns=2"], &bare), [BOARD]);
}

#[test]
fn a_row_that_lacks_a_field_is_refused_and_not_shifted() {
    let found = read(
        &[],
        format!("id,{},score\n{CELLS},2\n2,{CELLS},2\n", heading("c")),
    );
    assert!(
        found[0].contains("17 fields") && found[1] == BOARD,
        "{found:?}"
    );
}

#[test]
fn cells_of_five_digits_may_run_together() {
    let drawn =
        "    2 819232768    4\n1638465536    0    0\n    0    0    0    0\n    0    0    0    2\n";
    assert_eq!(
        read(&[], drawn),
        ["2 8192 32768 4/16384 65536 0 0/0 0 0 0/0 0 0 2"]
    );
}

#[test]
fn bytes_that_spoil_a_board_name_the_encoding_flag() {
    let unmarked = Vec::from_iter(
        format!("{BOARD}\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    assert!(read(&[], &unmarked)[0].contains("--encoding"));
    assert_eq!(read(&["--encoding=utf-16le"], &unmarked), [BOARD]);
    assert_eq!(
        read(&[], [b"Partie g\xe9n\xe9rale\n", BOARD.as_bytes()].concat()),
        [BOARD]
    );
    assert_eq!(run(&["best", "--encoding=klingon"], "").status, Some(2));
}

#[test]
fn a_list_longer_than_the_limit_for_a_board_gives_every_board() {
    let rows = [
        [2, 0, 0, 0],
        [0, 4, 0, 0],
        [0, 16, 8, 0],
        [1024, 256, 32, 2],
    ];
    let list = serde_json::json!(vec![rows; 30_000]);
    let wrapped = serde_json::json!({ "boards": list });
    for text in [
        format!("{list}"),
        format!("{list:#}"),
        format!("{wrapped:#}"),
    ] {
        assert!(text.len() > 1 << 20);
        assert!(read(&[], text) == vec![BOARD; 30_000]);
    }
}

#[test]
fn a_hex_cell_in_a_table_is_one_digit() {
    let table = format!("{}\n20{}\n", heading("c"), ",0".repeat(15));
    assert!(read(&["--notation=hex"], table)[0].contains("cell a1 holds \"20\""));
}

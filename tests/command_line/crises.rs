//! The table of the 4x4 crises, through the commands.

use std::{fs, thread, time::Duration};

use tempfile::tempdir;

use crate::home::*;

/// The board that the crisis before 16384 is solved from. Small plans of the others fail.
const START: &str = "8192 4096 512 4/2048 1024 4 0/4 2 0 0/2 4 0 2";
const BEST: &str = "best --json --depth 2";

#[test]
fn a_killed_solve_resumes_and_its_table_takes_the_place_of_the_built_in_one() {
    let home = tempdir().unwrap();
    let (home, solve) = (
        home.path(),
        "solve --size 4x4 --boards 0.05 --games 2 --out own --json",
    );
    let (table, work) = (
        home.join("own/4x4-10.table"),
        home.join("own/4x4-10.table.work"),
    );
    let mut killed = start(home, solve);
    while !work.exists() && killed.0.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(1));
    }
    drop(killed);
    assert!(refusal(home, &solve.replace("0.05", "0.06")).contains("--boards 0.05"));
    let solved = json(home, solve, "");
    assert_eq!(
        (solved["boards"].as_u64(), work.exists()),
        (Some(50_000), false)
    );
    assert_eq!(json(home, solve, ""), solved);
    for crisis in solved["crises"].as_array().unwrap() {
        assert!(crisis["held"].as_f64() > crisis["solved"].as_f64().map(|all| 0.95 * all));
        for check in ["without", "with"] {
            let figures = ["low", "value", "high"].map(|end| crisis[check][end].as_f64().unwrap());
            assert!([&[0.0], &figures[..], &[1.0]].concat().is_sorted());
        }
    }
    assert!(refusal(home, &solve.replace("0.05", "0.06")).contains("remove it"));

    let own = format!("{BEST} --set TablePath=own");
    let answer = json(home, &own, START);
    assert!(answer["tbhits"].as_u64() > Some(0) && answer["exact"] == false);
    let chance = solved["crises"][0]["planned"].as_f64().unwrap();
    let risk = answer["risks"][answer["bestmove"].as_str().unwrap()]
        .as_f64()
        .unwrap();
    assert!((1.0 - risk - chance).abs() < 1e-4, "{risk} {chance}");
    let odds = json(home, "odds --json --games 2 --set TablePath=own", START);
    assert!(
        odds["from_table"]
            .as_array()
            .unwrap()
            .contains(&odds["bestmove"])
    );
    assert!((odds["odds"]["value"].as_f64().unwrap() - chance).abs() < 1e-4);

    let whole = fs::read(&table).unwrap();
    fs::write(&table, &whole[..whole.len() - 9]).unwrap();
    let said = succeed(home, &own, START);
    assert!(said.stderr.contains("4x4-10.table") && said.stderr.contains("damaged"));
    assert_eq!(said.stdout, succeed(home, BEST, START).stdout);
    assert!(refusal(home, solve).contains("damaged"));
}

#[test]
fn what_cannot_be_solved_is_refused_at_once() {
    let home = tempdir().unwrap();
    for (flags, cause) in [
        ("4x4 --boards 1", "--out"),
        ("4x4 --four-chance 50", "usual odds"),
        ("4x4 --keep 0", "millions"),
        ("2x2 --boards 1", "for 4x4"),
    ] {
        assert!(refusal(home.path(), &format!("solve --size {flags}")).contains(cause));
    }
}

#[test]
fn a_table_of_the_first_version_is_played_by_except_where_it_failed() {
    let home = tempdir().unwrap();
    let stored = include_bytes!("../stored/crises-1.table");
    fs::write(home.path().join("4x4-10.table"), stored).unwrap();
    let answer = json(home.path(), &format!("{BEST} --set TablePath=."), START);
    let solved = json(home.path(), "solve --size 4x4 --out . --json", "");
    assert!(answer["tbhits"].as_u64() > Some(0) && solved["boards"] == 1000);

    let said = succeed(home.path(), "solve --size 4x4 --out .", "").stderr;
    assert!(said.contains("32768 failed") && !said.contains("16384"));
    let failed = "16384 8192 1024 4/4096 2048 4 0/4 2 0 0/2 4 0 2";
    let [own, none] = ["TablePath=.", "Crises=false"]
        .map(|option| json(home.path(), &format!("{BEST} --set {option}"), failed));
    assert_eq!(own, none);
}

//! A class of students: from a folder of submissions to a grade sheet.

use std::{collections::BTreeSet, ffi::OsStr, fs, os::unix::ffi::OsStrExt};

use crate::workspace::{Workspace, assert_has, faulty};

const RUN: &str =
    "--roster class --run '../../python -S bot.py' --depth 1 --target 32 --games 3 --out r";

/// Ann's bot imports a helper, reads a table and keeps a log. Bob's does not start.
fn class() -> Workspace {
    let workspace = Workspace::new();
    let bot = workspace.read("starter.py");
    for (path, text) in [
        (
            "class/ann/bot.py",
            format!("import helper\nprint(1, file=open('moves.txt', 'a'))\n{bot}"),
        ),
        ("class/ann/helper.py", String::new()),
        ("class/ann/moves.txt", String::new()),
        ("class/ann/data/table.bin", "1".into()),
        (
            "class/=bob's/bot.py",
            "raise SystemExit('=no numpy')".into(),
        ),
        ("class/cat/bot.py", bot.clone()),
        ("class/.git/config", String::new()),
    ] {
        fs::create_dir_all(workspace.path(path).parent().unwrap()).unwrap();
        workspace.write(path, text);
    }
    workspace
}

#[test]
fn a_submission_that_fails_to_start_keeps_its_row_until_it_is_mended() {
    let workspace = class();
    for _ in 0..2 {
        assert_has(
            &workspace.arena(RUN).stdout,
            "=bob's  exited with status 1: =no numpy",
        );
    }
    let report = workspace.json("report r");
    assert_eq!(report["not_started"].as_array().unwrap().len(), 1);
    assert_has(
        report["not_started"][0]["cause"].as_str().unwrap(),
        "=no numpy",
    );
    for (flag, rows) in [("--csv", 3), ("--games-csv", 7)] {
        let sheet = workspace.run(&format!("report r {flag}")).stdout;
        let sheet = Vec::from_iter(
            csv::Reader::from_reader(sheet.as_bytes())
                .records()
                .map(Result::unwrap),
        );
        let last = Vec::from_iter(&sheet[rows - 1]);
        assert!(
            sheet.len() == rows && last.contains(&"'=bob's") && last.contains(&"not_started"),
            "{sheet:?}"
        );
    }

    workspace.write("class/=bob's/bot.py", workspace.read("starter.py"));
    workspace.arena(RUN);
    assert_eq!(workspace.games("r").len(), 9);
    assert_eq!(
        workspace.json("report r")["not_started"],
        serde_json::json!([])
    );
}

#[test]
fn a_changed_submission_is_noticed_and_can_be_played_again_alone() {
    for file in ["helper.py", "data/table.bin", "new.py"] {
        let workspace = class();
        workspace.arena(RUN);
        let before = workspace.read("r");
        workspace.write("old", &before);
        workspace.write(&format!("class/ann/{file}"), "# changed");
        let refused = workspace.run(&format!("arena {RUN}"));
        assert_eq!(
            (refused.status, workspace.read("r")),
            (Some(1), before.clone())
        );
        assert_has(&refused.stderr, &format!("class/ann/{file} was "));

        workspace.arena(&format!("{RUN} --replay ann"));
        let (now, replaced) = (workspace.read("r"), workspace.read("r.replaced"));
        for line in before.lines() {
            assert!(
                if line.contains("\"ann\"") {
                    replaced.contains(line) && !now.contains(line)
                } else {
                    now.contains(line)
                },
                "{line}"
            );
        }
        assert_eq!(
            (
                workspace.games("r").len(),
                workspace.games("r.replaced").len()
            ),
            (6, 3)
        );
        assert_has(
            &workspace.run("report old r").stderr,
            "\"ann\" changed, and is listed apart",
        );
    }
    assert_eq!(
        class().run(&format!("arena {RUN} --replay anne")).status,
        Some(2)
    );
}

#[test]
fn every_submission_gets_a_row_and_none_stops_the_class() {
    let workspace = class();
    let bot = workspace.read("starter.py");
    let latin = workspace.path("class").join(OsStr::from_bytes(b"jos\xe9"));
    fs::create_dir(&latin).unwrap();
    fs::write(latin.join("bot.py"), &bot).unwrap();
    for file in ["dan.tar.gz", "erin.ipynb", "cat.zip", "README.md"] {
        workspace.write(&format!("class/{file}"), "");
    }
    let crash =
        "def choose(board):\n    print(file=open(__file__, 'a'), flush=True)\n    sys.exit(1)\n";
    workspace.write(
        "class/cat/bot.py",
        bot.replace("if __name__", &format!("{crash}if __name__")),
    );
    for _ in 0..2 {
        workspace.arena(RUN);
    }
    let report = workspace.json("report r");
    let names = |list: &str| {
        let engines = report[list].as_array().unwrap().iter();
        BTreeSet::from_iter(engines.map(|engine| engine["name"].as_str().unwrap()))
    };
    assert!(
        names("engines")
            .into_iter()
            .eq(["ann", "cat", "jos\u{fffd}"])
    );
    assert!(
        names("not_started")
            .into_iter()
            .eq(["=bob's", "dan", "erin"])
    );
    assert_eq!(report["engines"][2]["endings"]["crash"], 3);
}

#[test]
fn a_refused_replay_moves_no_game() {
    let workspace = class();
    workspace.arena(RUN);
    let before = workspace.read("r");
    workspace.write("class/cat/bot.py", workspace.read("starter.py") + "\n");
    for (flags, cause) in [
        ("", "cat: files.bot.py was"),
        ("--four-chance 5", "other rules"),
    ] {
        assert_has(
            &workspace
                .run(&format!("arena {RUN} --replay ann {flags}"))
                .stderr,
            cause,
        );
        assert!(workspace.read("r") == before && !workspace.path("r.replaced").exists());
    }
}

#[test]
fn the_summary_says_who_was_late_and_why() {
    let workspace = Workspace::new();
    let summary = workspace
        .arena(&format!(
            "{} --movetime 20 --margin 60000 --target 16 --games 1",
            faulty("dawdle")
        ))
        .stdout;
    assert_has(
        &summary,
        "dawdle overran its 20 ms a move on 100% of its moves",
    );
    let summary = workspace
        .arena(&format!("{} --games 1", faulty("late")))
        .stdout;
    assert_has(&summary, "late ran out of time in 1 game, at 1 ms a move");
    assert_has(&summary, "late was given no limit");
}

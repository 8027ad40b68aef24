//! A class of students: from a folder of submissions to a grade sheet.

use std::fs;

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
fn a_script_changes_with_what_it_imports_and_not_with_its_neighbours() {
    let workspace = Workspace::new();
    fs::create_dir_all(workspace.path("lib/parts")).unwrap();
    workspace.write(
        "bot.py",
        format!(
            "import sys; sys.path.append('lib')\nimport near\n{}",
            workspace.read("starter.py")
        ),
    );
    workspace.write("near.py", "from parts import far");
    workspace.write("lib/parts/far.py", "");
    let run = "arena --engine './python -S -B bot.py' --depth 1 --target 16 --games 1 --out r";
    for (file, status) in [
        ("unrelated.py", 0),
        ("unrelated.py", 0),
        ("lib/parts/far.py", 1),
    ] {
        workspace.write(file, workspace.read(file) + "\n");
        assert_eq!(workspace.run(run).status, Some(status), "{file}");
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

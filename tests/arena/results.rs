//! Results files: nothing finished is lost, counted twice or overwritten.

use std::{fs, process::Command};

use crate::workspace::{Workspace, assert_has, faulty, finish, replay, starter, wait_until};

const VERSION_1: &str = include_str!("version-1.jsonl");

fn seeds(workspace: &Workspace) -> Vec<u64> {
    let games = workspace.games("r").into_iter();
    games.map(|game| game["seed"].as_u64().unwrap()).collect()
}

fn whole_lines(text: &str) -> &str {
    &text[..text.rfind('\n').map_or(0, |end| end + 1)]
}

#[test]
fn a_killed_run_resumes_and_a_second_writer_is_refused() {
    let workspace = Workspace::new();
    let flags = format!("{} --depth 1 --target 16 --out r", faulty("slow"));
    let mut arena = workspace.start("", &format!("arena {flags} --games 100000"));
    wait_until(|| workspace.read("r").lines().count() > 4);
    let rival = workspace.run(&format!("arena {flags}"));
    arena.kill().unwrap();
    arena.wait().unwrap();
    assert_has(&rival.stderr, "another run is writing to r");

    let before = workspace.read("r");
    let games = before.lines().count() as u64 + 5;
    workspace.arena(&format!("{flags} --games {games}"));
    assert!(workspace.read("r").starts_with(whole_lines(&before)));
    assert_eq!(seeds(&workspace), Vec::from_iter(1..=games));
}

#[test]
fn a_file_cut_anywhere_resumes_to_the_same_games() {
    let workspace = Workspace::new();
    let flags = format!("{} --depth 1 --games 2 --target 16 --out r", starter("é"));
    workspace.arena(&flags);
    let (whole, expected) = (workspace.read("r"), workspace.plays("r"));
    let (end, in_name) = (whole.len(), whole.rfind('é').unwrap() + 1);
    let in_number = whole.find("10.0").unwrap() + 3;
    for cut in [0, 4, in_number, 100, in_name, end - 30, end - 2, end - 1] {
        workspace.write("r", &whole.as_bytes()[..cut]);
        workspace.arena(&format!("{flags} --jobs 1"));
        assert_eq!(workspace.plays("r"), expected, "cut at {cut}");
    }
    workspace.arena(&flags.replace("--games 2", "--games 3"));
    assert_eq!(seeds(&workspace), [1, 2, 3]);
}

#[test]
fn a_full_disk_stops_the_run_and_leaves_whole_lines() {
    let workspace = Workspace::new();
    let flags = format!("{} --depth 1 --games 20 --out r", starter("s"));
    let full = "trap '' XFSZ; ulimit -f 12";
    let ran = finish(workspace.start(full, &format!("arena {flags}")));
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.stderr, "cannot write r");
    let before = workspace.read("r");
    assert!((1..20).contains(&seeds(&workspace).len()));

    workspace.arena(&flags);
    assert!(workspace.read("r").starts_with(&before));
    assert_eq!(seeds(&workspace), Vec::from_iter(1..=20));
}

#[test]
fn changed_conditions_are_named_and_nothing_is_overwritten() {
    let workspace = Workspace::new();
    let bot = workspace.read("starter.py");
    workspace.write("bot.py", &bot);
    let engine = "--out r --depth 1 --engine './python -S bot.py' name=bot";
    workspace.arena(&format!("{engine} --games 1"));
    let before = workspace.read("r") + "{\"type\":\"ga";
    workspace.write("r", &before);
    let refuses = |change: &str, difference: &str| {
        let ran = workspace.run(&format!("arena {engine} {change} {}", starter("new")));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.stderr, difference);
        assert_eq!(workspace.read("r"), before);
    };
    refuses("depth=2", "bot: limits.depth was 1 and is now 2");
    refuses("option.A=b", "options.a was not set and is now \"b\"");
    refuses("--target 64", "target was not set and is now 64");
    refuses("--four-chance 20", "four_chance was 10.0 and is now 20.0");
    workspace.write("bot.py", bot + "\n");
    refuses("", "bot: files.bot.py was ");
}

#[test]
fn an_engine_edited_during_a_run_is_not_restarted() {
    let workspace = Workspace::new();
    let script = "[ -e tried ] && echo >> bot.sh; : > tried; exec ./python faulty.py crash\n";
    workspace.write("bot.sh", script);
    let ran = workspace.run("arena --engine 'sh bot.sh' depth=1 --jobs 1 --out r");
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.stderr, "bot.sh changed during the run");
    assert_eq!(seeds(&workspace), [1]);
}

#[test]
fn foreign_damaged_and_newer_files_are_refused_untouched() {
    let workspace = Workspace::new();
    let newer = "{\"type\":\"tilefish-results\",\"version\":3}\n".to_owned();
    for (text, cause) in [
        ("my notes".to_owned(), "not a Tilefish results file"),
        ("{\"my\": \"notes\"".to_owned(), "not a Tilefish results"),
        (
            VERSION_1.replacen("10.0", "NaN", 1),
            "line 1: the line is damaged",
        ),
        (newer, "format version 3"),
        (
            VERSION_1.replacen("\"moves\":\"", "\"moves\":\"x", 1),
            "line 4",
        ),
    ] {
        workspace.write("r", &text);
        let ran = workspace.run(&format!("arena {} --target 32 --out r", starter("s")));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.stderr, cause);
        assert_eq!(fs::read_to_string(workspace.path("r")).unwrap(), text);
    }
}

#[test]
fn format_version_1_opens_for_ever() {
    let workspace = Workspace::new();
    workspace.write("r", VERSION_1);
    let stored = workspace.games("r");
    stored.iter().for_each(|game| _ = replay(game));
    let report = workspace.run("report r");
    assert_eq!(report.status, Some(0), "{}", report.stderr);
    assert_has(&report.stdout, "starter");

    // Its seeds must give the same games today.
    let flags = "--depth 1 --games 2 --target 32 --out r";
    workspace.arena(&format!("{} {flags}", starter("today")));
    let games = workspace.games("r");
    let moves = |name: &str| -> Vec<_> {
        let own = games.iter().filter(|game| game["engine"] == name);
        own.map(|game| &game["moves"]).collect()
    };
    assert_eq!(moves("today").len(), 2);
    assert_eq!(moves("today"), moves("starter"));
}

#[test]
fn without_a_results_file_an_interrupt_keeps_the_finished_games() {
    let workspace = Workspace::new();
    let flags = format!("{} --depth 1 --target 16 --jobs 1", faulty("slow"));
    let arena = workspace.start("", &format!("arena {flags} --games 100000"));
    let kept = || {
        let names = fs::read_dir(workspace.path("")).unwrap();
        let mut names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names
            .find(|name| name.starts_with("tilefish-"))
            .unwrap_or_default()
    };
    wait_until(|| workspace.read(&kept()).lines().count() > 3);
    let interrupt = Command::new("kill")
        .args(["-INT", &arena.id().to_string()])
        .status();
    assert!(interrupt.unwrap().success());
    let ran = finish(arena);
    assert_eq!(ran.status, Some(130));
    assert_has(
        &ran.stderr,
        &format!("kept in {}", workspace.path(&kept()).display()),
    );
    let resumed = workspace.arena(&format!("{flags} --games 2 --out {}", kept()));
    assert_has(&resumed.stderr, "holds 2 of the 2 games");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_that_the_board_opens_outlives_it() {
    let workspace = Workspace::new();
    workspace.write(
        "xdg-open",
        "#!/bin/sh\nsleep 60 & echo $! >> pids; echo $$ >> pids; exec sleep 60",
    );
    let setup = "chmod +x xdg-open; PATH=$PWD:$PATH";
    let board = workspace.start(setup, &format!("board --port 0 {}", starter("s")));
    wait_until(|| workspace.read("pids").lines().count() == 2);
    Command::new("kill")
        .args(["-INT", &board.id().to_string()])
        .status()
        .unwrap();
    assert_eq!(finish(board).status, Some(130));
    let survivors = workspace.survivors().len();
    Command::new("kill")
        .args(workspace.read("pids").lines())
        .status()
        .unwrap();
    assert_eq!(survivors, 2);
}

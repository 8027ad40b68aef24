//! `tilefish check` passes sound engines, and shows faulty ones where they depart.

use crate::workspace::{Workspace, assert_has};

/// A loaded machine must not fail a sound engine.
const PATIENT: &str = "--margin 5000";

#[test]
fn tilefish_keeps_every_rule() {
    let ran = Workspace::new().run(&format!("check ./tilefish --strict {PATIENT}"));
    assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn the_starter_bot_keeps_the_required_rules_only() {
    let workspace = Workspace::new();
    let check = "check './python -S starter.py'";
    let ran = workspace.run(&format!("{check} --required {PATIENT}"));
    assert_eq!(ran.status, Some(0), "{}", ran.stdout);
    let brief = workspace.run(check).stdout;
    assert!(
        brief.lines().count() <= 3 && brief.contains("it can enter the arena"),
        "{brief}"
    );

    let ran = workspace.run(&format!("{check} --strict --verbose"));
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.stdout, "no   searchmoves restricts the choice");
    assert_has(&ran.stdout, "> go depth 1 searchmoves up");
    assert_has(&ran.stdout, "ok   quit ends it");
}

#[test]
fn a_broken_required_rule_fails_with_the_lines_exchanged() {
    let workspace = Workspace::new();
    for (fault, rule, evidence) in [
        ("stillborn", "it starts", "stderr: no module named numpy"),
        ("illegal", "it finds the only", "< bestmove down"),
        ("crash-with-children", "go takes", "exited with status 3"),
        ("none", "after each newgame", "< bestmove none"),
    ] {
        let ran = workspace.run(&format!(
            "check './python -S faulty.py {fault}' --required -v"
        ));
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.stdout, &format!("FAIL {rule}"));
        assert_has(&ran.stdout, evidence);
    }
    assert_eq!(workspace.survivors(), [""; 0]);
}

#[test]
fn answering_twice_or_late_fails() {
    let workspace = Workspace::new();
    let bot = workspace.read("starter.py");
    let answer = "print(\"bestmove\", choose(board), flush=True)";
    let slow = "__import__('time').sleep(9 if '200' in rest else 0)";
    for (first, rule) in [(answer, "each go gets"), (slow, "a time limit")] {
        workspace.write("bot.py", bot.replace(answer, &format!("{first}; {answer}")));
        let ran = workspace.run("check './python -S bot.py' --required");
        assert_has(&ran.stdout, &format!("FAIL {rule}"));
    }
}

#[test]
fn an_engine_with_only_setboard_and_go_passes_and_plays() {
    let workspace = Workspace::new();
    let bot = workspace.read("starter.py");
    workspace.write(
        "bare.py",
        bot.replace("\"isready\"", "0").replace("\"u2i\"", "0"),
    );
    let ran = workspace.run(&format!("check './python -S bare.py' --required {PATIENT}"));
    assert_eq!(ran.status, Some(0), "{}", ran.stdout);

    let careless = bot.replace("default=\"none\"", "default=\"up\"");
    workspace.write(
        "slow.py",
        format!("import time; time.sleep(1.2)\n{careless}"),
    );
    workspace.arena(
        "--engine './python bare.py' --engine './python slow.py' --depth 1 --games 2 --out r",
    );
    let games = workspace.games("r");
    assert!(games.iter().all(|game| game["end"] == "game_over"));
    assert_eq!(games[1]["moves"], games[3]["moves"]);
}

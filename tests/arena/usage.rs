//! Flags, rosters and files of positions, good and bad.

use crate::workspace::{Workspace, assert_has, starter};

#[test]
fn wrong_usage_is_named_with_status_2() {
    let workspace = Workspace::new();
    for (flags, cause) in [
        ("--engine a dept=2", "an engine takes name="),
        ("--engine 'a b' c", "inside its quotes"),
        ("--engine \"a 'b\"", "a quote is not closed"),
        ("--engine ''", "the command is empty"),
        ("--engine a movetime=NaN", "milliseconds"),
        ("--engine a depth=0", "at least 1"),
        ("--engine a inc=1", "needs time"),
        ("--engine a 'option.A=1\nquit'", "line break"),
        (
            "--engine a name=x --engine b name=x",
            "two engines are named",
        ),
        ("--engine a --duel", "at least two"),
        ("--engine a --sprt -1,5", "needs two engines"),
        ("--shard 0/4", "from 1 to N"),
        ("--target 1000", "a tile"),
        ("--seed 18446744073709551615", "too large"),
        (
            "--out r --save-at 9 --save-positions ./r",
            "a file of its own",
        ),
    ] {
        let ran = workspace.run(&format!("arena {flags}"));
        assert_eq!(ran.status, Some(2), "{flags}: {}", ran.stderr);
        assert_has(&ran.stderr, cause);
    }
}

#[test]
fn a_roster_is_read_as_people_write_it() {
    let workspace = Workspace::new();
    std::fs::create_dir(workspace.path("a b")).unwrap();
    workspace.write("a b/own.py", workspace.read("starter.py"));
    let roster = "\u{feff}# The class\r\n\r\n\
                  './python starter.py' name='=1+1; $(x)' # quoted\r\n\
                  “../python own.py” NAME=curly dir=“a b”\r\n\
                  ./python starter.py\r\n\
                  --engine ./python starter.py";
    workspace.write("roster", roster);
    workspace.arena("--roster roster --depth 1 --games 1 --target 8 --out r");
    let games = workspace.games("r");
    let mut names: Vec<_> = games
        .iter()
        .map(|g| g["engine"].as_str().unwrap())
        .collect();
    names.sort_unstable();
    let plain = "./python starter.py";
    assert_eq!(
        names,
        [plain, &format!("{plain} #2"), "=1+1; $(x)", "curly"]
    );

    workspace.write("roster", "./tilefish\n./tilefish depth=deep\n");
    let ran = workspace.run("arena --roster roster");
    assert_eq!(ran.status, Some(1));
    assert_has(&ran.stderr, "roster, line 2: \"depth=deep\"");
}

#[test]
fn one_bad_position_refuses_the_file() {
    let workspace = Workspace::new();
    let good = "2 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2\n";
    for (bad, cause) in [
        ("3 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2", "a1"),
        ("2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2", "no slide is legal"),
        ("64 0 0 0/0 0 0 0/0 0 0 0/0 0 0 2", "the target"),
    ] {
        workspace.write("boards", format!("{good}{bad}"));
        let ran = workspace.run("arena --positions boards --target 64");
        assert_eq!(ran.status, Some(1));
        assert_has(&ran.stderr, "boards, line 2: ");
        assert_has(&ran.stderr, cause);
    }
}

#[test]
fn a_shard_without_seeds_is_no_error() {
    let workspace = Workspace::new();
    workspace.arena(&format!("{} --games 2 --shard 3/3 --out r", starter("s")));
    assert_eq!(workspace.games("r").len(), 0);
}

//! Players that make illegal slides: in the arena, and in logs.

use serde_json::Value;

use crate::workspace::*;

/// The starter, with a share of its answers drawn from its other arguments. It notes each of those that is illegal.
const CARELESS: &str = r#"
import random, sys
from starter import choose, slide
random.seed(1)
for line in sys.stdin:
    command, _, rest = line.strip().partition(" ")
    if command == "isready":
        print("readyok", flush=True)
    elif command == "setboard":
        board = [list(map(int, row.split())) for row in rest.split("/")]
    elif command == "go":
        move = random.choice(sys.argv[2:]) if random.random() < float(sys.argv[1]) else choose(board)
        is_illegal = move == "pass" or slide(board, move) == board
        print(is_illegal, move, rest, file=open("answers", "a"))
        print("bestmove", move, flush=True)
"#;

fn play(bot: &str, policy: &str) -> (Workspace, Value) {
    let workspace = Workspace::new();
    workspace.write("careless.py", CARELESS);
    workspace.succeed(&format!("arena --engine './python -B careless.py {bot}' --depth 1 --games 6 --jobs 1 --illegal {policy} --out r"));
    let report: Value = serde_json::from_str(&workspace.succeed("report r --json").stdout).unwrap();
    (workspace, report["engines"][0].clone())
}

#[test]
fn a_careless_player_finishes_its_games_and_has_its_slips_counted() {
    for policy in ["retry", "ignore"] {
        let (workspace, engine) = play("0.2 up down left right pass", policy);
        let answers = workspace.read("answers");
        let answers = Vec::from_iter(answers.lines().map(|line| Vec::from_iter(line.split(' '))));
        let illegal = answers.iter().filter(|words| words[0] == "True").count();
        assert!(
            engine["endings"]["game_over"] == 6 && illegal > 10,
            "{engine}"
        );
        assert_eq!(engine["illegal"]["count"], illegal);
        assert_eq!(
            engine["illegal"]["rate"],
            illegal as f64 / answers.len() as f64
        );
        for pair in answers.windows(2) {
            let is_narrowed = policy == "retry" && pair[0][0] == "True";
            assert_eq!(pair[1].contains(&"searchmoves"), is_narrowed);
            assert!(!is_narrowed || !pair[1][2..].contains(&pair[0][1]));
        }
        assert_has(&workspace.succeed("report r").stdout, "Illegal");
    }
}

#[test]
fn a_stubborn_player_is_ended_and_a_forfeit_names_the_flag() {
    for (policy, each, cause) in [
        ("ignore", 20, "20 illegal answers"),
        ("retry", 20, "20 illegal answers"),
        ("forfeit", 1, "--illegal retry"),
    ] {
        let (workspace, engine) = play("1 up", policy);
        assert!(
            engine["endings"]["illegal_move"] == 6 && engine["illegal"]["count"] == 6 * each,
            "{engine}"
        );
        assert_has(&workspace.read("r"), cause);
    }
}

//! The few rules that an engine must keep to play in the arena.

use std::{thread, time::Duration};

use super::Rule;
use super::boards::{FORCED, OPEN, board};
use super::session::{Session, Verdict, require};
use crate::game::{Game, Rules};

pub const RULES: &[Rule] = &[
    Rule::new("it starts, and gives a legal slide", gets_ready),
    Rule::new(
        "it finds the only legal slide, in each direction",
        finds_slides,
    ),
    Rule::new(
        "go takes movetime, time, inc, depth and nodes",
        takes_limits,
    ),
    Rule::new("a time limit is kept, within the margin", keeps_margin),
    Rule::new("a finished game gets bestmove none", |session| {
        session.settle()?.must_be("none")
    }),
    Rule::new(
        "it carries on after a command that it does not know",
        |session| {
            session.send("frobnicate the board")?;
            gets_ready(session)
        },
    ),
    Rule::new("each go gets exactly one bestmove", answers_once),
    Rule::new("after each newgame, a game's slides are legal", plays_games),
];

/// Long enough for tiles to merge and the board to fill, and short enough for a slow engine.
const GAME_MOVES: usize = 40;

fn gets_ready(session: &mut Session) -> Verdict {
    session.send(&format!("u2i\nisready\nsetboard {OPEN}\ngo movetime 1"))?;
    let heard = session.answer_within(session.patience.startup)?;
    heard.must_be_legal(board(OPEN))
}

fn finds_slides(session: &mut Session) -> Verdict {
    gets_ready(session)?;
    FORCED
        .iter()
        .try_for_each(|(tiles, _)| session.slide(tiles, "go movetime 10").map(drop))
}

fn takes_limits(session: &mut Session) -> Verdict {
    gets_ready(session)?;
    [
        "go movetime 0.5",
        "go time 1000",
        "go time 999.25 inc 0.5",
        "go time 0",
        "go depth 2",
        "go nodes 100",
        "go movetime 10 depth 1",
    ]
    .iter()
    .try_for_each(|go| session.slide(OPEN, go).map(drop))
}

fn keeps_margin(session: &mut Session) -> Verdict {
    gets_ready(session)?;
    for go in ["go movetime 200", "go time 200"] {
        session.send(&format!("setboard {OPEN}\n{go}"))?;
        let limit = Duration::from_millis(200) + session.patience.margin;
        session.answer_within(limit)?.must_be_legal(board(OPEN))?;
    }
    Ok(())
}

fn answers_once(session: &mut Session) -> Verdict {
    gets_ready(session)?;
    thread::sleep(Duration::from_millis(100));
    let is_quiet = session.settle()?.answer() == "none";
    require!(is_quiet, "a slide came where none was due");
    Ok(())
}

fn plays_games(session: &mut Session) -> Verdict {
    gets_ready(session)?;
    // The second game starts crowded, where most slides are merges or illegal.
    let crowded = board("2 4 8 16/256 128 64 32/512 1024 2048 2/4 2 4 2");
    session.play(Game::with_rules(1, Rules::USUAL), GAME_MOVES)?;
    session.play(Game::from_board(2, crowded), GAME_MOVES)
}

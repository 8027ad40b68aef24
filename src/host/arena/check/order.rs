//! Optional rules on time, on the order of commands and on ending.

use std::{
    thread,
    time::{Duration, Instant},
};

use super::Rule;
use super::boards::{FORCED, OPEN, board};
use super::session::{Session, Verdict, require};
use crate::analysis::record::milliseconds;
use crate::host::arena::player::is_answer;
use crate::protocol::Reply;

pub const RULES: &[Rule] = &[
    Rule::new("movetime is kept without the margin", keeps_time),
    Rule::new("a limit of zero or less gets a move at once", is_instant),
    Rule::new("piped commands are answered in order", keeps_order),
    Rule::new("go infinite waits for stop, and answers isready", waits),
    Rule::new("stop ends every go so far, and no later one", stops_all),
    Rule::new("quit ends it with status 0", quits),
    Rule::new("at the end of input, a search finishes", |session| {
        ends_with_input(session, "go movetime 50")
    }),
    Rule::new("at the end of input, go infinite stops", |session| {
        ends_with_input(session, "go infinite")
    }),
    Rule::new("a closed stdout ends it with status 0", survives_closing),
];

/// Long enough for a search that wrongly ends to have ended.
const PAUSE: Duration = Duration::from_millis(200);

/// Passes if any of a few tries is in time, since a busy machine delays any engine.
fn answers_in(session: &mut Session, go: &str, limit: Duration) -> Verdict {
    session.sync()?;
    let mut fastest = Duration::MAX;
    for _ in 0..8 {
        let start = Instant::now();
        session.slide(OPEN, go)?;
        fastest = fastest.min(start.elapsed());
        if fastest <= limit {
            return Ok(());
        }
    }
    let fastest = milliseconds(fastest);
    Err(format!("its quickest answer took {fastest:.1} ms"))
}

fn keeps_time(session: &mut Session) -> Verdict {
    answers_in(session, "go movetime 100", Duration::from_millis(105))
}

fn is_instant(session: &mut Session) -> Verdict {
    ["go movetime 0", "go time -5", "go depth 0", "go nodes 0"]
        .iter()
        .try_for_each(|go| answers_in(session, go, Duration::from_millis(50)))
}

fn keeps_order(session: &mut Session) -> Verdict {
    let pairs = FORCED.map(|(tiles, _)| format!("setboard {tiles}\ngo movetime 5"));
    session.send(&pairs.join("\n"))?;
    FORCED.iter().try_for_each(|(_, slide)| {
        let heard = session.answer_within(session.patience.timeout)?;
        heard.must_be(slide)
    })
}

/// Starts an infinite search, and sees that it is still going after a pause.
fn search_on(session: &mut Session) -> Verdict {
    session.send(&format!("setboard {OPEN}\ngo infinite"))?;
    thread::sleep(PAUSE);
    session.send("isready")?;
    let heard = session.until("readyok", session.prompt(), |line| {
        is_answer(line) || Reply::parse(line) == Ok(Reply::ReadyOk)
    })?;
    let is_searching = !heard.0.iter().any(|line| is_answer(line));
    require!(is_searching, "bestmove came before stop");
    Ok(())
}

fn stopped_answer(session: &mut Session) -> Verdict {
    let heard = session.answer_within(session.prompt())?;
    heard.must_be_legal(board(OPEN))
}

fn waits(session: &mut Session) -> Verdict {
    session.sync()?;
    search_on(session)?;
    session.send("stop")?;
    stopped_answer(session)
}

fn stops_all(session: &mut Session) -> Verdict {
    session.sync()?;
    session.send(&format!("setboard {OPEN}\ngo infinite\ngo infinite\nstop"))?;
    stopped_answer(session)?;
    stopped_answer(session)?;
    session.send("stop")?;
    search_on(session)
}

fn quits(session: &mut Session) -> Verdict {
    session.sync()?;
    session.send("quit")?;
    session.must_exit_well()
}

fn ends_with_input(session: &mut Session, go: &str) -> Verdict {
    session.sync()?;
    session.send(&format!("setboard {OPEN}\n{go}"))?;
    session.close_input();
    stopped_answer(session)?;
    session.must_exit_well()
}

fn survives_closing(session: &mut Session) -> Verdict {
    session.sync()?;
    session.log('<', "(stdout is closed)");
    session.process.close_output();
    // The engine may notice and be gone before it reads these.
    for _ in 0..2 {
        let _ = session.send("isready");
        thread::sleep(PAUSE / 4);
    }
    session.must_exit_well()
}

//! Asks an engine for the moves of its stored games again, to see whether it still plays that way.
//!
//! No list of files holds all that a script may load. An engine that does not repeat its moves is
//! asked twice, and must differ from its games far more than from itself. The machine may be faster
//! or slower now than it was for those games, so on a clock the second time comes with more of it.
//! An engine that waits for its moves may be paying for them, and is asked for few.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Entrant, Referee, codingame, seat::Bench, unfinished::SLOW_MOVE};
use crate::analysis::record::{Dialect, Ending, GameRecord, milliseconds};
use crate::game::{Grid, Move, Position, Side};
use crate::host::say_once;

/// The most games that are asked about.
pub const MOST_GAMES: usize = 10;
/// The most boards of one game. No 4x4 game is as long.
const MOST_BOARDS: usize = 131_072;
/// How long an engine is asked, unless there is reason to suspect it.
const TIME: Duration = Duration::from_secs(2);
/// This many other answers are enough to weigh against the engine's own spread.
const ENOUGH_CHANGES: usize = 60;
/// This many other answers, each given twice, show a change in an engine that seems to repeat itself.
const FEWEST_CHANGES: usize = 5;
/// On fewer boards, an engine whose moves depend on the clock may seem repeatable.
const SURE_OF_REPEATING: usize = 300;
/// The most boards that a hosted engine is asked about, if there is reason to suspect it.
const MOST_PAID: usize = 30;
/// What an engine's time is multiplied by when it is asked again.
const MORE_TIME: u32 = 2;

/// A move, or `None` for a fault.
type Answer = Option<Move>;

struct Question {
    position: Position<Grid>,
    stored: Answer,
    /// Whether another answer is proof of a change. A timeout may have been the machine's fault.
    is_firm: bool,
}

/// Whether an engine's moves were slow, and it spent a good part of that time waiting.
fn is_hosted(games: &[GameRecord], name: &str) -> bool {
    let (mut moves, mut time, mut cpu) = (0.0, 0.0, 0.0);
    for game in games {
        let placer = game.placer.as_ref().filter(|_| game.engine != name);
        let usage = placer.map_or(&game.usage, |placer| &placer.usage);
        let own = milliseconds(usage.times.total());
        (moves, time) = (moves + usage.times.count() as f64, time + own);
        cpu += usage.cpu_ms.unwrap_or_default();
    }
    time > moves * milliseconds(SLOW_MOVE) && cpu < 0.75 * time
}

/// What one engine was asked in a stored game, in order.
fn questions(game: &GameRecord, name: &str) -> Result<Vec<Question>> {
    let mut boards = Vec::new();
    game.replay(|board, _| boards.extend((boards.len() < MOST_BOARDS).then_some(board)))?;
    let placer = game.placer.as_ref().filter(|_| game.engine != name);
    let (usage, fault) = match placer {
        Some(placer) => (&placer.usage, placer.fault),
        None => (&game.usage, Some(game.end).filter(|end| end.is_forfeit())),
    };
    let mut turns = game.turns();
    let question = |(number, &board): (u64, &Grid)| {
        let (turn, is_answered) = (turns.next(), number < usage.times.count());
        let (position, stored) = match placer {
            None => (board.into(), turn.map(|turn| Move::Slide(turn.0))),
            Some(_) => {
                let (board, side) = (board.slide(turn?.0)?.0, Side::Placer);
                (Position { board, side }, Some(Move::Place(turn?.1)))
            }
        };
        let is_fault = fault.is_some() && number == usage.times.count() && !board.is_over();
        (is_answered || is_fault).then_some(Question {
            position,
            stored: stored.filter(|_| is_answered),
            is_firm: is_answered || fault != Some(Ending::Timeout),
        })
    };
    Ok((0..).zip(&boards).map_while(question).collect())
}

/// One game's answers, up to the first fault, for as long as `go_on` allows after each.
fn ask(
    bench: &Bench,
    referee: &Referee,
    questions: &[Question],
    time_factor: u32,
    mut go_on: impl FnMut(bool) -> bool,
) -> Result<Vec<Answer>> {
    let side = questions.first().map(|first| first.position.side);
    let mut seat = referee.seat(bench, side.unwrap_or(Side::Slider))?;
    let mut answers = Vec::new();
    seat.multiply_time(time_factor);
    for question in questions {
        let answer = seat.choose(question.position)?;
        answers.push(answer);
        if !go_on(answer == question.stored) || answer.is_none() {
            break;
        }
    }
    // Some faults show only once the game is over.
    if let (Some(last), (_, Some(_))) = (answers.last_mut(), seat.leave()) {
        *last = None;
    }
    Ok(answers)
}

/// Says why the engine cannot be taken for the one that played `games`, which are its first in order.
/// A `suspect` says which file near it has changed. It is then asked for its whole first game, and
/// must repeat every move.
pub fn doubt(
    entrant: &Entrant,
    referee: &Referee,
    games: &[GameRecord],
    suspect: Option<&str>,
) -> Result<Option<String>> {
    let refusal = |change: String| {
        Some(match suspect {
            Some(file) => {
                format!("{file}, and {change}; if it does not use that file, add --trust NAME")
            }
            None => change,
        })
    };
    if referee.dialect == Dialect::Codingame {
        // Such a bot cannot be asked about one move.
        let Some(was) = games.first().filter(|_| suspect.is_some()) else {
            return Ok(None);
        };
        let now = codingame::play(referee, was.seed, entrant)?.filter(|now| now.moves != was.moves);
        return Ok(now.and_then(|_| refusal(format!("it plays seed {} in another way", was.seed))));
    }
    let (bench, started, mut changes) = (Bench::new(entrant), Instant::now(), 0);
    let (mut asked, name) = (Vec::new(), &entrant.spec.name);
    let is_hosted = is_hosted(games, name);
    let (games, most) = match (is_hosted, suspect) {
        (false, _) => (games, MOST_BOARDS),
        (true, Some(_)) => (&games[..1], MOST_PAID),
        // Fewer answers could show nothing.
        (true, None) if games.len() < FEWEST_CHANGES => return Ok(None),
        (true, None) => (games, 1),
    };
    if is_hosted {
        let count = games.len() * most;
        let twice = suspect.map_or(", and once more for any that differ", |_| "");
        say_once(
            "note",
            &format!(
                "asking {name} for up to {count} stored moves again{twice}, to see whether it has changed; --trust NAME leaves that out"
            ),
        );
    }
    for (number, game) in games.iter().enumerate() {
        let mut questions = questions(game, name)?;
        questions.truncate(most);
        let is_open = |changes| {
            changes < suspect.map_or(ENOUGH_CHANGES, |_| 1)
                && (started.elapsed() < TIME || number == 0 && suspect.is_some() || is_hosted)
        };
        if number > 0 && !is_open(changes) {
            break;
        }
        let answers = ask(&bench, referee, &questions, 1, |is_same| {
            changes += usize::from(!is_same);
            is_open(changes)
        })?;
        asked.push((game.seed, questions, answers));
    }
    Bench::retire([bench]);
    let moved = |(seed, number, question, now): (u64, usize, &Question, Answer)| {
        let [was, now] = [question.stored, now]
            .map(|answer| answer.map_or("a fault".into(), |played| played.to_string()));
        refusal(format!(
            "its move {number} on seed {seed} was {was} and is now {now}"
        ))
    };
    if changes == 0 || is_hosted && suspect.is_none() && changes < FEWEST_CHANGES {
        return Ok(None);
    } else if let Some((seed, questions, answers)) = asked.last().filter(|_| suspect.is_some()) {
        let last = answers.len() - 1;
        return Ok(moved((*seed, last + 1, &questions[last], answers[last])));
    }

    // Each game gets a new process now, so that an engine with a memory shows it.
    let (mut boards, mut noise, mut changed) = (0, 0, Vec::new());
    for (seed, questions, first) in &asked {
        if is_hosted && first.first() == questions.first().map(|own| &own.stored) {
            continue;
        }
        let bench = Bench::new(entrant);
        // More time would hide that an engine has become too slow.
        let factor = if first.contains(&None) { 1 } else { MORE_TIME };
        let second = ask(&bench, referee, &questions[..first.len()], factor, |_| true)?;
        Bench::retire([bench]);
        for (number, (question, (&first, second))) in
            (1_usize..).zip(questions.iter().zip(first.iter().zip(second)))
        {
            boards += 1;
            noise += usize::from(first != second);
            if first == second && first != question.stored {
                changed.push((*seed, number, question, first));
            }
        }
    }
    let may_vary = is_hosted || entrant.conditions.limits.is_timed();
    let is_repeatable = noise == 0 && (!may_vary || boards >= SURE_OF_REPEATING);
    let is_shown = changed.len() >= 3 * noise + boards.min(FEWEST_CHANGES)
        || is_repeatable && changed.iter().any(|change| change.2.is_firm);
    Ok(changed
        .into_iter()
        .next()
        .filter(|_| is_shown)
        .and_then(moved))
}

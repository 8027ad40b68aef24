//! CodinGame's lines, and Tilefish as a bot on them. `docs/codingame.md` has the rules.

use std::{
    io::{self, Write},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use crate::engine::foresight::Planner;
use crate::game::codingame::{ANSWERS, Foreseen, LARGEST_SEED, Seed};
use crate::game::{Board, Direction};
use crate::notation::file::Lines;

/// What a bot gets for its first answer, and for each later one.
pub const FIRST_TIME: Duration = Duration::from_secs(1);
pub const LATER_TIME: Duration = Duration::from_millis(50);
/// The share of that which Tilefish thinks for. The rest is for a machine that stalls.
const THINKING: f64 = 0.3;
/// The site reads an answer a byte at a time, on the bot's clock.
const LONGEST_ANSWER: usize = 2000;
/// The last answers, which are enough for the longest plan.
const PLAYING_ANSWERS: u32 = 70;
const LETTERS: [char; 4] = ['U', 'D', 'L', 'R'];

pub fn slide_of(letter: char) -> Option<Direction> {
    LETTERS
        .iter()
        .position(|&known| known == letter)
        .map(|place| Direction::ALL[place])
}

/// What a bot is told before each answer.
pub fn input_lines(game: Foreseen) -> String {
    format!(
        "{}\n{}\n{}\n",
        game.seed.0,
        game.score,
        game.board.to_string().replace('/', "\n")
    )
}

/// The next game of the input, or `None` at its end.
fn read_game(lines: &mut Lines<io::Stdin>) -> Result<Option<Foreseen>> {
    let mut numbers = Vec::new();
    while numbers.len() < 18 {
        let Some((number, line, _)) = lines.next_line()? else {
            ensure!(numbers.is_empty(), "the input ends in the middle of a turn");
            return Ok(None);
        };
        for word in line.split_whitespace() {
            let wrong = || {
                format!(
                    "line {number}: {word:.40} is no whole number; a turn is the seed, the score and four rows of tiles"
                )
            };
            numbers.push(word.parse::<u32>().ok().with_context(wrong)?);
        }
    }
    let board = numbers[2..]
        .try_into()
        .ok()
        .and_then(Board::from_tiles)
        .context("the rows are not 16 tiles")?;
    ensure!(
        u64::from(numbers[0]) <= LARGEST_SEED,
        "the seed is above {LARGEST_SEED}"
    );
    Ok(Some(Foreseen {
        seed: Seed(numbers[0]),
        score: numbers[1].into(),
        board,
    }))
}

/// Plays on stdin and stdout until the input ends. While it plans it answers `-`, which is no slide.
pub fn play(out: &mut impl Write) -> Result<()> {
    let mut lines = Lines::new(io::stdin(), encoding_rs::UTF_8);
    // The planner, the slides of its plan that have been given, and the game that they lead to.
    let mut plan: Option<(Planner, usize, Foreseen)> = None;
    let mut answers = 0;
    while let Some(game) = read_game(&mut lines)? {
        let started = Instant::now();
        let time = if answers == 0 { FIRST_TIME } else { LATER_TIME }.mul_f64(THINKING);
        plan.take_if(|(planner, given, expected)| {
            *expected != game || *given > 0 && *given == planner.slides().len()
        });
        let (planner, given, expected) = plan.get_or_insert_with(|| (Planner::new(game), 0, game));
        while *given == 0 && !planner.is_complete() && started.elapsed() < time {
            planner.think();
        }
        let is_due = *given > 0 || planner.is_complete() || answers + PLAYING_ANSWERS >= ANSWERS;
        let mut answer = String::from("-");
        for &slide in
            planner.slides()[*given..]
                .iter()
                .take(if is_due { LONGEST_ANSWER } else { 0 })
        {
            expected.slide(slide);
            answer.push(LETTERS[slide as usize]);
            *given += 1;
        }
        answer.push('\n');
        out.write_all(answer.as_bytes())?;
        answers += 1;
    }
    Ok(())
}

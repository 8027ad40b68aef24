//! Whether a search corrects the network on people's boards: those near a weak player's loss.
//!
//! Each answer at 50 ms is set against an exact search to depth 6. Run it on an idle machine:
//! `cargo bench --bench misjudged`, and after `--` any options to compare, such as `SecondLook=4096`.

use std::time::Duration;

use rayon::prelude::*;
use tilefish::{Board, Engine, Game, Limits, Line, Move};

const BOARDS: u64 = 300;
const LAST_MOVES: usize = 40;

fn engine(options: &str) -> Engine {
    let mut engine = Engine::new();
    for (name, value) in options
        .split([' ', ','])
        .filter_map(|word| word.split_once('='))
    {
        engine.set_option(name, value).unwrap();
    }
    engine
}

/// One of the last boards of a weak player's game that leave a choice, and each slide's exact risk.
fn judged(seed: u64) -> (Board, Vec<Line>) {
    let mut player = engine(["Evaluator=snake", "Evaluator=blend"][seed as usize % 2]);
    let (mut game, mut boards) = (Game::new(seed), Vec::new());
    let limits = Limits::depth(1 + seed as u32 / 2 % 3);
    while let Some(Move::Slide(slide)) = player.search(game.board(), &limits).best_move() {
        boards.push(game.board());
        game.slide(slide).unwrap();
    }
    let mut last = boards
        .into_iter()
        .rev()
        .skip(seed as usize / 6 % LAST_MOVES);
    let board = last.find(|board| board.legal_slides().count() > 1).unwrap();
    let exact = engine("MultiPV=4 Pruning=exact Hash=64").search(board, &Limits::depth(6));
    (board, exact.lines().into())
}

fn main() {
    let boards: Vec<_> = (1..=BOARDS).into_par_iter().map(judged).collect();
    let given = std::env::args().filter(|word| word.contains('='));
    for options in ["MultiPV=1".into(), "MultiPV=4".into()]
        .into_iter()
        .chain(given)
    {
        let (mut engine, mut others, mut misses, mut regret) = (engine(&options), 0, 0, 0.0);
        for (board, lines) in &boards {
            engine.new_game();
            let played = engine
                .search(*board, &Limits::movetime(Duration::from_millis(50)))
                .best_move();
            let line = lines.iter().find(|line| Some(line.first_move) == played);
            let (risk, least) = (-line.unwrap().value, -lines[0].value);
            others += u32::from(risk > least);
            regret += risk - least;
            if risk > 1.5 * least + 0.001 {
                misses += 1;
                println!(
                    "  {board}: {:.3}% against {:.3}%",
                    100.0 * risk,
                    100.0 * least
                );
            }
        }
        let regret = 100.0 * regret / BOARDS as f64;
        println!(
            "{options}: {others} other moves, {regret:.4} points given away on average, and {misses} over 1.5 times the least risk plus 0.1 points"
        );
    }
}

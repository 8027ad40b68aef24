//! The time and memory that `tilefish report` takes for 10,000 games of about 25,000 moves.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use serde_json::json;
use tilefish::{Board, Engine, Game, Limits, Move};

const ENGINES: usize = 40;
const SEEDS: usize = 250;
/// Each game is the start of one long game, cut to a length in this range.
const MOVES: std::ops::Range<usize> = 24_000..26_000;

/// A board of the long game, with the turn that led to it as a results file stores it.
#[derive(Clone, Copy)]
struct Step {
    board: Board,
    score: u64,
    turn: [u8; 2],
}

/// Plays at depth 1, and takes moves back after each loss until the game is long enough.
fn long_game(start: Board) -> Vec<Step> {
    let mut engine = Engine::new();
    let mut steps: Vec<Step> = Vec::new();
    for attempt in 1..100_000_u64 {
        let (board, score) = steps.last().map_or((start, 0), |s| (s.board, s.score));
        let mut game = Game::from_board(attempt, board);
        while let Some(Move::Slide(slide)) =
            engine.search(game.board(), &Limits::depth(1)).best_move()
        {
            let placement = game.slide(slide).expect("the engine's slides are legal");
            let letter = slide.to_string().as_bytes()[0];
            let letter = if placement.is_four {
                letter.to_ascii_uppercase()
            } else {
                letter
            };
            steps.push(Step {
                board: game.board(),
                score: score + game.score(),
                turn: [letter, b"0123456789abcdef"[placement.cell.index()]],
            });
            if steps.len() == MOVES.end {
                return steps;
            }
        }
        // Mostly a few moves, and now and then enough to undo an old mistake.
        steps.truncate(steps.len().saturating_sub(64 << attempt.trailing_zeros()));
    }
    panic!("the engine cannot play a game of {} moves", MOVES.end);
}

fn write_results(
    path: &Path,
    start: Board,
    steps: &[Step],
    games: &[(usize, usize)],
) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    let setup = json!({"type": "tilefish-results", "version": 1, "four_chance": 10});
    writeln!(file, "{setup}")?;
    for engine in 0..ENGINES {
        let conditions = json!({"type": "engine", "name": engine.to_string(), "command": ["bot"],
            "options": {}, "limits": {}, "files": {}});
        writeln!(file, "{conditions}")?;
    }
    let moves = String::from_utf8(steps.iter().flat_map(|step| step.turn).collect())?;
    // As wide a spread of times as a real engine's: from 8 microseconds to 2 ms.
    let buckets: Vec<_> = (0..128)
        .map(|b| ((16 + b % 16) << (9 + b / 16), 195))
        .collect();
    let times = json!({"total_ns": 9e9 as u64, "worst_ns": 2_090_000, "buckets": buckets});
    for &(engine, seed) in games {
        let length = MOVES.start + (engine * 613 + seed * 7919) % MOVES.len();
        let Step { board, score, .. } = steps[length - 1];
        let game = json!({"type": "game", "engine": engine.to_string(), "seed": seed,
            "score": score, "largest_tile": board.largest_tile(), "tile_sum": board.tile_sum(),
            "end": "timeout", "times": times, "start": start.to_string(),
            "moves": moves[..2 * length]});
        writeln!(file, "{game}")?;
    }
    Ok(file.flush()?)
}

/// The most memory that any finished child has held, in MB.
#[cfg(unix)]
#[allow(unsafe_code)]
fn peak_megabytes() -> Option<f64> {
    // SAFETY: `rusage` holds only integers, so zeros are valid, and `getrusage` only fills it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) == 0).then_some(usage)
    };
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    usage.map(|usage| usage.ru_maxrss as f64 * unit / 1e6)
}

#[cfg(not(unix))]
fn peak_megabytes() -> Option<f64> {
    None
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [all, extra, page] =
        ["all.jsonl", "extra.jsonl", "page.html"].map(|f| folder.path().join(f));
    let start = Game::new(0).board();
    let steps = long_game(start);
    let games: Vec<_> = (0..ENGINES * SEEDS)
        .map(|game| (game % ENGINES, game / ENGINES))
        .collect();
    write_results(&all, start, &steps, &games)?;
    write_results(&extra, start, &steps, &[(0, SEEDS)])?;
    let megabytes = all.metadata()?.len() / 1_000_000;
    println!(
        "{} games by {ENGINES} engines, {megabytes} MB, with --html",
        games.len()
    );
    for (case, files) in [
        ("the same seeds", &[&all][..]),
        ("uneven seeds", &[&all, &extra]),
    ] {
        let started = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_tilefish"))
            .args(["report", "--html"])
            .arg(&page)
            .args(files)
            .stdout(Stdio::null())
            .output()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        println!("{case}: {seconds:.2} s (target: under 10 s)");
    }
    match peak_megabytes() {
        Some(peak) => println!("peak memory: {peak:.0} MB (target: under 200 MB)"),
        None => println!("peak memory is not measured on this system"),
    }
    Ok(())
}

//! The time and memory that `tilefish report` takes for 10,000 games of about 25,000 moves.

use std::{
    cmp::Reverse,
    fs::File,
    io::{BufWriter, Write},
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use serde_json::json;
use tilefish::{Board, Direction, Game, Placement};

const ENGINES: usize = 40;
const SEEDS: usize = 250;
/// Each game is the start of one long game, cut to a length in this range.
const MOVES: std::ops::Range<usize> = 24_000..26_000;

/// A board of the long game, with the turn that led to it.
#[derive(Clone, Copy)]
struct Step {
    board: Board,
    score: u32,
    turn: [u8; 2],
    /// Its place among the boards one turn earlier.
    parent: usize,
}

/// Plays both sides together, keeping the best few boards of each turn. That makes a long legal
/// game in a second, where an engine against random tiles would need minutes and some luck.
fn long_game(start: Board) -> Vec<Step> {
    const SNAKE: [usize; 16] = [0, 1, 2, 3, 7, 6, 5, 4, 8, 9, 10, 11, 15, 14, 13, 12];
    const KEPT: usize = 12;
    let first = Step {
        board: start,
        score: 0,
        turn: [0; 2],
        parent: 0,
    };
    let mut layers = vec![vec![first]];
    while layers.len() <= MOVES.end {
        let mut next = Vec::new();
        for (parent, step) in layers[layers.len() - 1].iter().enumerate() {
            for (direction, letter) in Direction::ALL.into_iter().zip(*b"udlr") {
                let Some((slid, points)) = step.board.slide(direction) else {
                    continue;
                };
                next.extend(slid.empty_cells().filter_map(|cell| {
                    Some(Step {
                        board: slid.place(Placement {
                            cell,
                            is_four: false,
                        })?,
                        score: step.score + points,
                        turn: [letter, b"0123456789abcdef"[cell.index()]],
                        parent,
                    })
                }));
            }
        }
        next.sort_by_cached_key(|step| Reverse(SNAKE.map(|cell| step.board.exponents()[cell])));
        next.dedup_by_key(|step| step.board);
        assert!(!next.is_empty(), "the game ended at move {}", layers.len());
        layers.push(next[..KEPT.min(next.len())].to_vec());
    }
    let mut place = 0;
    let mut steps = Vec::new();
    for layer in layers[1..].iter().rev() {
        steps.push(layer[place]);
        place = layer[place].parent;
    }
    steps.reverse();
    steps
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

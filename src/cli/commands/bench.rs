//! `tilefish bench`: a fixed search workload, whose node count fingerprints the search.

use std::{io::Write, process::ExitCode, time::Duration};

use crate::cli::shared::{output, searching::Searching};
use crate::engine::Limits;
use crate::game::{Board, CpuPath};

/// Boards from the opening to the last stretch, and two in disorder, as exponents.
const BOARDS: [[u8; 16]; 12] = [
    [3, 2, 1, 0, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0],
    [8, 6, 4, 2, 3, 3, 1, 0, 1, 2, 0, 0, 0, 0, 0, 1],
    [10, 9, 7, 5, 2, 3, 4, 4, 1, 2, 1, 0, 0, 0, 1, 0],
    [1, 0, 2, 11, 0, 1, 4, 10, 0, 3, 5, 8, 2, 2, 6, 7],
    [12, 11, 9, 8, 3, 4, 5, 7, 2, 1, 3, 2, 0, 1, 0, 0],
    [0, 0, 1, 0, 1, 2, 0, 0, 4, 5, 3, 1, 13, 10, 6, 2],
    [13, 12, 11, 10, 5, 6, 8, 9, 4, 3, 2, 1, 1, 0, 0, 1],
    [14, 13, 12, 11, 1, 2, 3, 10, 0, 1, 0, 0, 0, 0, 0, 0],
    [14, 13, 12, 11, 7, 8, 9, 10, 5, 4, 2, 1, 1, 2, 0, 0],
    [2, 6, 9, 15, 1, 5, 7, 13, 0, 2, 4, 12, 0, 1, 3, 3],
    [2, 7, 3, 1, 4, 10, 5, 2, 1, 6, 8, 0, 0, 2, 1, 0],
    [1, 9, 2, 0, 11, 3, 6, 1, 4, 8, 0, 2, 2, 1, 5, 0],
];

/// Search twelve fixed boards, to depth 6 unless given a limit, and print the speed
///
/// With one thread, the node count is the same on every CPU.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilefish bench
  TILEFISH_SIMD=scalar tilefish bench --depth 3 --set Evaluator=snake")]
pub struct Arguments {
    #[command(flatten)]
    searching: Searching,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut engine = arguments.searching.engine()?;
    let limits = arguments.searching.limits_or(Limits::depth(6));
    engine.prepare();
    let mut stdout = output::stdout();
    writeln!(stdout, "path {}", CpuPath::chosen().name())?;
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for board in BOARDS.map(Board) {
        engine.new_game();
        let analysis = engine.search(board, &limits);
        nodes += analysis.nodes;
        time += analysis.time;
        if let Some(best) = analysis.best_move() {
            writeln!(stdout, "{board}: {best}, {} nodes", analysis.nodes)?;
        }
    }
    writeln!(
        stdout,
        "{nodes} nodes {:.0} nps",
        nodes as f64 / time.as_secs_f64().max(1e-9)
    )?;
    Ok(ExitCode::SUCCESS)
}

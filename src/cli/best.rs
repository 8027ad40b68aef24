//! `tilefish best`: boards in, one move a line out.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use serde::{Serialize, Serializer};

use super::{
    output::{self, note},
    reading::Reading,
    searching::{Searching, list_risks, require_risks},
};
use crate::{
    engine::{Analysis, Engine},
    game::{Board, Move},
    limits::Limits,
    notation::{file::Reader, parse_board},
    serve::exit_when_stdout_closes,
};

/// Prints the best move for each board
///
/// Boards may be written almost any way: as lists, arrays, JSON, CSV or tables, on one line or
/// several. A finished game gets "none" and a bad board "error". Each board takes 200 ms unless a
/// limit is given.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '2 0 0 0/0 4 0 0/0 16 8 0/1024 256 32 2' | tilefish best
  tilefish best --json --depth 3 boards.csv")]
pub struct Arguments {
    /// Files of boards; none, or -, is stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Prints a JSON object for each board, with every legal move's value
    #[arg(long)]
    json: bool,
    /// Prints every legal move's risk of losing after the best move
    #[arg(long)]
    risk: bool,
    #[command(flatten)]
    searching: Searching,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Serialize)]
struct Answer {
    board: String,
    bestmove: String,
    depth: u32,
    nodes: u64,
    moves: ByMove,
    #[serde(skip_serializing_if = "Option::is_none")]
    risks: Option<ByMove>,
}

/// A JSON object that keeps the best move first.
struct ByMove(Vec<(Move, f64)>);

impl Serialize for ByMove {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(
            self.0
                .iter()
                .map(|(slide, number)| (slide.to_string(), number + 0.0)),
        )
    }
}

struct Adviser<'a> {
    arguments: &'a Arguments,
    engine: Engine,
    limits: Limits,
    has_risks: bool,
    all_read: bool,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut engine = arguments.searching.engine()?;
    let has_risks = match require_risks(&mut engine) {
        Err(error) if arguments.risk => return Err(error),
        outcome => outcome.is_ok(),
    };
    if arguments.json || arguments.risk {
        engine.set_option("MultiPV", "4")?;
    }
    exit_when_stdout_closes();
    let mut adviser = Adviser {
        arguments: &arguments,
        engine,
        limits: arguments.searching.limits_or(Limits::default()),
        has_risks,
        all_read: true,
    };
    if arguments.files.is_empty() {
        adviser.answer_file(Path::new("-"))?;
    }
    for path in &arguments.files {
        adviser.answer_file(path)?;
    }
    Ok(ExitCode::from(u8::from(!adviser.all_read)))
}

impl Adviser<'_> {
    /// Fails only if stdout does.
    fn answer_file(&mut self, path: &Path) -> io::Result<()> {
        if path == Path::new("-") {
            if io::stdin().is_terminal() && io::stderr().is_terminal() {
                note("Type or paste a board, such as 2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2");
            }
            return self.answer_all("stdin", io::stdin());
        }
        let name = path.display().to_string();
        match File::open(path) {
            Ok(file) => return self.answer_all(&name, file),
            Err(_) if parse_board(&name, self.arguments.reading.format().notation).is_ok() => self.complain(
                "the arguments are files; to give a board, pipe it in: echo 'BOARD' | tilefish best",
            ),
            Err(error) => self.complain(&format!("cannot read {name}: {error}")),
        }
        Ok(())
    }

    fn answer_all(&mut self, name: &str, reader: impl Read) -> io::Result<()> {
        let mut stdout = output::stdout();
        for found in Reader::new(reader, &self.arguments.reading.format()).boards() {
            let mut answer = match found {
                Ok((_, Ok(board))) => self.answer(board)?,
                Ok((line, Err(cause))) => {
                    self.complain(&format!("{name}, line {line}: {cause}"));
                    if self.arguments.json {
                        serde_json::json!({ "error": cause.to_string(), "file": name, "line": line }).to_string()
                    } else {
                        "error".to_owned()
                    }
                }
                Err(error) => {
                    self.complain(&format!("cannot read {name}: {error}"));
                    break;
                }
            };
            answer.push('\n');
            stdout.write_all(answer.as_bytes())?;
        }
        Ok(())
    }

    fn complain(&mut self, cause: &str) {
        self.all_read = false;
        note(format_args!("error: {cause}"));
    }

    fn answer(&mut self, board: Board) -> serde_json::Result<String> {
        let analysis: Analysis = self.engine.search(board, &self.limits);
        let lines = analysis.lines();
        let bestmove = analysis
            .best_move()
            .map_or("none".into(), |best| best.to_string());
        if self.arguments.json {
            let values = lines.iter().map(|line| (line.first_move, line.value));
            let risks = lines
                .iter()
                .filter_map(|line| Some((line.first_move, line.risk?)));
            serde_json::to_string(&Answer {
                board: board.to_string(),
                bestmove,
                depth: analysis.depth,
                nodes: analysis.nodes,
                moves: ByMove(values.collect()),
                risks: self.has_risks.then(|| ByMove(risks.collect())),
            })
        } else if self.arguments.risk && !lines.is_empty() {
            Ok(format!("{bestmove:5}  risk: {}", list_risks(lines)))
        } else {
            Ok(bestmove)
        }
    }
}

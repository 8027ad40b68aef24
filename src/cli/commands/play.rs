//! `tilefish play`: the engine plays one game in the terminal.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, bail, ensure};

use crate::analysis::judge::Stakes;
use crate::analysis::record::{Conditions, Ending, Entry, GameRecord, Setup};
use crate::cli::shared::making::drawn_seed;
use crate::cli::shared::output;
use crate::cli::shared::output::usage;
use crate::cli::shared::reading::notation;
use crate::cli::shared::screen::Screen;
use crate::cli::shared::searching::{Searching, list_risks, require_risks};
use crate::cli::shared::stopping::Stopping;
use crate::engine::{Analysis, Limits};
use crate::game::{Direction, Game, Grid, Move, Size};
use crate::host::arena::milliseconds;
use crate::host::{results::Writer, serve::exit_when_stdout_closes};
use crate::notation::{Notation, Style, parse_board};

/// A strong game is some 25,000 moves, so this ends one in under a minute.
const DEFAULT_MOVETIME: Duration = Duration::from_millis(1);
const BETWEEN_FRAMES: Duration = Duration::from_millis(40);
const ENGINE_NAME: &str = "tilefish";

/// Lets the engine play a game, in colour
///
/// Each move takes 1 ms unless a limit is given. Off a terminal, only the last board is drawn.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilefish play
  tilefish play --seed 7 --risk --delay 500
  tilefish play --depth 2 --record game.jsonl")]
pub struct Arguments {
    /// Decides the placed tiles [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Starts from this board, such as '2 0 0 0/0 4 0 0/0 0 0 0/0 0 0 2'
    #[arg(long, allow_hyphen_values = true)]
    board: Option<String>,
    /// How the cells of --board are written
    #[arg(long, default_value = "tiles", ignore_case = true, value_parser = notation())]
    notation: Notation,
    /// The size of the board, such as 3x3 [default: that of --board, or else 4x4]
    #[arg(long, value_name = "ROWSxCOLUMNS")]
    size: Option<Size>,
    /// Saves the game in a new file, for review and report
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Shows every legal move's risk of losing
    #[arg(long)]
    risk: bool,
    /// Shows every move, for this many milliseconds
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    delay: Option<Duration>,
    #[command(flatten)]
    stopping: Stopping,
    #[command(flatten)]
    searching: Searching,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let mut engine = arguments.searching.engine()?;
    if arguments.risk {
        require_risks(&engine, "--risk")?;
        engine.set_option("MultiPV", "4")?;
    }
    let limits = arguments
        .searching
        .limits_or(Limits::movetime(DEFAULT_MOVETIME));
    let start = arguments.board.as_ref().map(|text| {
        parse_board(
            text,
            Style {
                notation: arguments.notation,
                size: arguments.size,
            },
        )
    });
    let start = start.transpose().context("--board")?;
    let size = start.map(Grid::size).or(arguments.size).unwrap_or_default();
    let (rules, ends, screen) = (engine.rules(size), arguments.stopping.ends(), Screen::new());
    ends.ensure_possible(size).map_err(usage)?;
    // A game that is only watched ends when its viewer has seen enough.
    if !screen.is_live || arguments.record.is_some() {
        ends.ensure_finite(size).map_err(usage)?;
    }
    if ends.target.is_some() {
        engine.set_goal(ends.target)?;
    }
    let writer = arguments.record.as_deref().map(claim).transpose()?;
    if writer.is_none() {
        exit_when_stdout_closes();
    }
    // Short enough to type again.
    let seed = arguments.seed.unwrap_or_else(|| drawn_seed(1_000_000_000));
    let mut game = Game::under(seed, start, rules);
    let mut record = GameRecord::new(ENGINE_NAME, seed, game.board());
    let mut viewer = Viewer {
        arguments: &arguments,
        stakes: Stakes::of(&engine, size),
        screen,
        next_frame: Instant::now(),
    };
    let mut shown = Ok(());
    let mut moves = 0;
    let end = loop {
        if let Some(end) = ends.reached(game.board(), record.moves.count()) {
            break end;
        }
        let analysis = engine.search(game.board(), &limits);
        let Some(Move::Slide(direction)) = analysis.best_move() else {
            break Ending::GameOver;
        };
        moves += 1;
        // A game that is being recorded outlives its viewer.
        match shown.and_then(|()| viewer.show(&game, moves, direction, &analysis)) {
            Err(error) if writer.is_none() => return Err(error.into()),
            outcome => shown = outcome,
        }
        record.push(direction, game.slide(direction)?);
        record.usage.times.add(analysis.time);
    };
    record.finish(game.board(), game.score(), end);
    let why = match end {
        Ending::Target => "target reached",
        Ending::MoveLimit => "stopped",
        _ => "game over",
    };
    let caption = format!(
        "{why} after {moves} moves\nscore {}, largest tile {}, seed {seed}",
        record.score, record.largest_tile
    );
    shown = shown.and_then(|()| viewer.screen.draw(game.board(), &caption));
    if let Some(mut writer) = writer {
        let saved = [
            Entry::Setup(Setup::under(rules, ends)),
            Entry::Engine(conditions(&arguments, &limits, engine.table_file(size)).into()),
            Entry::Game(Box::new(record)),
        ]
        .iter()
        .try_for_each(|entry| writer.write(entry));
        // Not passed up, where a closed stdout would silence it.
        if let Err(error) = saved {
            output::note(format_args!("error: {error:#}"));
            return Ok(ExitCode::FAILURE);
        }
    }
    shown?;
    Ok(ExitCode::SUCCESS)
}

/// Opens and locks the record before the game, so that a bad name costs no game.
fn claim(path: &Path) -> anyhow::Result<Writer> {
    let taken = format!(
        "{} already exists; name a new file, or remove it first",
        path.display()
    );
    let has_content = path
        .metadata()
        .is_ok_and(|found| found.is_file() && found.len() > 0);
    ensure!(!has_content, taken);
    Writer::resume(path, |_| bail!("{taken}"))
}

fn conditions(
    arguments: &Arguments,
    limits: &Limits,
    table: Option<(String, String)>,
) -> Conditions {
    let settings = arguments.searching.settings.iter();
    let multipv = arguments.risk.then(|| ("multipv".into(), "4".into()));
    Conditions {
        name: ENGINE_NAME.into(),
        command: vec!["tilefish".into(), "play".into()],
        id: Some(crate::protocol::NAME.into()),
        options: settings
            .map(|(name, value)| (name.to_lowercase(), value.clone()))
            .chain(multipv)
            .collect(),
        limits: limits.into(),
        tables: table.into_iter().collect(),
        ..Conditions::default()
    }
}

struct Viewer<'a> {
    arguments: &'a Arguments,
    stakes: Stakes,
    screen: Screen,
    next_frame: Instant,
}

impl Viewer<'_> {
    /// Shows the board before a move.
    fn show(
        &mut self,
        game: &Game<Grid>,
        number: u32,
        best: Direction,
        analysis: &Analysis,
    ) -> io::Result<()> {
        let Arguments { risk, delay, .. } = *self.arguments;
        let caption = |between: &str| {
            let risks = risk.then(|| {
                format!(
                    "{between}{}",
                    list_risks(game.board(), self.stakes, analysis)
                )
            });
            format!(
                "move {number}: {best:5}  score {}{}",
                game.score(),
                risks.unwrap_or_default()
            )
        };
        if delay.is_some() || (self.screen.is_live && Instant::now() >= self.next_frame) {
            self.screen.draw(game.board(), &caption("\n"))?;
            thread::sleep(delay.unwrap_or_default());
            self.next_frame = Instant::now() + BETWEEN_FRAMES;
        } else if risk && !self.screen.is_live {
            output::stdout().write_all((caption("  ") + "\n").as_bytes())?;
        }
        Ok(())
    }
}

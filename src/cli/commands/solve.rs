//! `tilefish solve`: makes the table of a small board, and prints what perfect play scores.

use std::{
    collections::BTreeMap,
    fs::{self, File, TryLockError},
    io::{BufWriter, Seek, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use crate::cli::shared::making::{progress_bar, threads_or_cores};
use crate::cli::shared::output::{note, stdout, usage};
use crate::cli::shared::searching::percent;
use crate::engine::solve::{MOST_CELLS, SOLVED_AT_ONCE, Shelf, Step, Summary, cache_folder, solve};
use crate::game::{Rules, Size};
use crate::notation::words::grouped;

/// Solves a board of up to nine cells, so that the engine plays it perfectly
///
/// The table is kept in your cache folder, where every command finds it. That of 3x3 takes about
/// 20 s on two cores, under 100 MB of memory, and 700 MB of disk, of which 325 MB stay. The same command again resumes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tilefish solve --size 3x3
  tilefish solve --size 2x4 --four-chance 50 --json")]
pub struct Arguments {
    /// The board, such as 3x3
    #[arg(long, value_name = "ROWSxCOLUMNS")]
    size: Size,
    /// The share of 4s among placed tiles
    #[arg(long, value_name = "PERCENT", default_value_t = Rules::USUAL.four_chance, value_parser = percent)]
    four_chance: f64,
    /// The folder for the table, which the option TablePath then names [default: the cache folder]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Print one JSON object in place of the text
    #[arg(long)]
    json: bool,
}

/// The field names are those of `--json`.
#[derive(Serialize)]
struct Answer {
    size: String,
    four_chance: f64,
    boards: u64,
    score: f32,
    odds: BTreeMap<u64, f32>,
    /// `None` for a board that needs no file.
    table: Option<String>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments {
        size, four_chance, ..
    } = arguments;
    ensure!(
        size.area() <= MOST_CELLS,
        usage(format!(
            "{size} has {} cells, and only boards of up to {MOST_CELLS} can be solved",
            size.area()
        ))
    );
    let rules = Shelf::table_rules(Rules { size, four_chance });
    let mut path = None;
    if size.area() > SOLVED_AT_ONCE {
        let folder = arguments
            .out
            .clone()
            .or_else(cache_folder)
            .context("there is no cache folder; name one with --out")?;
        let file = path.insert(folder.join(Shelf::file_name(rules)));
        if !file.exists() {
            let made = fs::create_dir_all(&folder)
                .map_err(Into::into)
                .and_then(|()| make(rules, file, threads_or_cores(arguments.jobs)));
            made.with_context(|| format!("cannot make {}", file.display()))?;
        }
    }
    let table = Shelf::with_folder(arguments.out)
        .table(rules)?
        .context("the table is not a plain file")?;
    table.verify()?;
    let Summary { boards, start } = table.summary()?;
    let odds = (2..=size.top_exponent())
        .map(|exponent| (1 << exponent, start.chance(1 << exponent) as f32));
    let answer = Answer {
        size: size.to_string(),
        four_chance,
        boards,
        score: start.points() as f32,
        odds: odds.collect(),
        table: path.map(|path| path.display().to_string()),
    };
    match arguments.json {
        true => writeln!(stdout(), "{}", serde_json::to_string(&answer)?)?,
        false => write!(stdout(), "{}", text(&answer))?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Solves the game in two files beside `path`, of which one becomes the table once it is whole.
fn make(rules: Rules, path: &Path, threads: usize) -> Result<()> {
    let [work_path, part_path] = ["work", "part"].map(|end| path.with_added_extension(end));
    let open = |path: &Path| {
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    };
    let work = open(&work_path)?;
    if let Err(TryLockError::WouldBlock) = work.try_lock() {
        bail!("another run is making it");
    } else if work.metadata()?.len() > 0 {
        note("resuming an earlier run");
    }
    let mut part = open(&part_path)?;
    let bar = progress_bar(1);
    let mut progress = |step| {
        match step {
            Step::Listed(boards) => {
                bar.set_message(format!("listing: {} boards", grouped(boards as f64)))
            }
            Step::Valued(done, all) => {
                bar.update(|state| {
                    state.set_len(all);
                    state.set_pos(done);
                });
                bar.set_message("valuing");
            }
        }
        Ok(())
    };
    let solved = solve(rules, &work, BufWriter::new(&part), threads, &mut progress);
    bar.finish_and_clear();
    solved.with_context(|| format!("the work so far is in {}", work_path.display()))?;
    let end = part.stream_position()?;
    part.set_len(end)?;
    part.sync_all()?;
    drop(part);
    fs::rename(&part_path, path)?;
    drop(work);
    Ok(fs::remove_file(work_path)?)
}

fn text(answer: &Answer) -> String {
    let Answer {
        size,
        four_chance,
        boards,
        score,
        ..
    } = answer;
    let mut text = format!(
        "{size} with {four_chance}% of 4s has {} boards, up to symmetry.\nBest mean score: {score:.3}\nBest odds:\n",
        grouped(*boards as f64)
    );
    text.extend(
        answer
            .odds
            .iter()
            .map(|(tile, chance)| format!("{tile:6} {:9.4}%\n", 100.0 * chance)),
    );
    text.extend(
        answer
            .table
            .iter()
            .map(|path| format!("The table is {path}\n")),
    );
    text
}

//! Makes the table of a small board, and prints what perfect play scores.

use std::{
    collections::BTreeMap,
    fs,
    io::{BufWriter, Seek, Write},
    path::Path,
    process::ExitCode,
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::Arguments;
use crate::cli::shared::making::{progress_bar, threads_or_cores};
use crate::cli::shared::output::{note, stdout};
use crate::engine::solve::{SOLVED_AT_ONCE, Shelf, Step, Summary, solve};
use crate::game::Rules;
use crate::host::files::open_locked;
use crate::notation::words::grouped;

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

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments {
        size, four_chance, ..
    } = *arguments;
    let rules = Shelf::table_rules(Rules { size, four_chance });
    let mut path = None;
    if size.area() > SOLVED_AT_ONCE {
        let folder = arguments.folder()?;
        let file = path.insert(folder.join(Shelf::file_name(rules)));
        if !file.exists() {
            let made = fs::create_dir_all(&folder)
                .map_err(Into::into)
                .and_then(|()| make(rules, file, threads_or_cores(arguments.jobs)));
            made.with_context(|| format!("cannot make {}", file.display()))?;
        }
    }
    let table = Shelf::new(arguments.folder().ok())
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
    let work = open_locked(&work_path, path)?;
    if work.metadata()?.len() > 0 {
        note("resuming an earlier run");
    }
    let mut part = open_locked(&part_path, path)?;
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

//! `tilefish quiz`: scores engines on a file of boards.

use std::{io::Write, path::PathBuf, process::ExitCode};

use anyhow::Result;
use serde_json::json;

use super::{
    arena::{INTERRUPTED, Lineup, Waits, indented, read_positions},
    output::{note, stdout},
    reading::Reading,
};
use crate::{
    arena::{Watch, ask_each, is_interrupted},
    engine::Engine,
    limits::Limits,
    record::Choices,
    report::{
        stats::SlideFigures,
        tables::{SLIDE_COLUMNS, slide_cells},
        text::{self, Table, counted},
    },
    review::searched_look,
};

/// The version of the JSON form.
const VERSION: u32 = 1;
/// An engine with more faults than this is asked no more: each can cost a whole timeout.
const MOST_FAULTS: usize = 10;

/// Scores engines by their slides on the boards in a file
#[derive(clap::Args)]
#[command(after_help = "Example:
  tilefish review results.jsonl --engine mine --save-mistakes hard.txt
  tilefish quiz hard.txt --engine 'python3 bot.py' --movetime 10")]
pub struct Arguments {
    /// Boards, such as those of `review --save-mistakes`
    file: PathBuf,
    /// Print one JSON object in place of the table
    #[arg(long)]
    json: bool,
    /// Nodes for the search that finds each board's right answer
    #[arg(long, value_name = "N", default_value_t = 20_000)]
    judge_nodes: u64,
    #[command(flatten)]
    lineup: Lineup,
    #[command(flatten)]
    waits: Waits,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let specs = arguments.lineup.specs()?;
    let boards = read_positions(&arguments.file, &arguments.reading.format(), None)?;
    let (mut engine, limits) = (Engine::try_new()?, Limits::nodes(arguments.judge_nodes));
    engine.set_option("MultiPV", "4")?;
    let looks = boards
        .iter()
        .map(|&board| searched_look(&mut engine, board, &limits))
        .collect::<Result<Vec<_>>>()?;

    let _watch = Watch::start()?;
    let patience = arguments.waits.patience();
    let (entrants, _) = arguments.lineup.admit(&specs, &patience, 1)?;
    let mut scored = Vec::new();
    for entrant in &entrants {
        let (name, answers) = (
            &entrant.spec.name,
            ask_each(entrant, &boards, patience, MOST_FAULTS)?,
        );
        if let Some(Err(fault)) = answers.iter().find(|answer| answer.is_err()) {
            note(indented(&format!("{name}: {fault}")));
        }
        // A board without an answer counts as its worst slide.
        let choices = looks.iter().enumerate().map(|(index, look)| {
            let slide = answers.get(index).and_then(|answer| answer.as_ref().ok());
            look.with_slide(slide.copied().unwrap_or_else(|| look.worst()))
                .choice()
        });
        let choices: Vec<Choices> = choices.collect();
        scored.push((
            name,
            boards.len() - answers.iter().flatten().count(),
            SlideFigures::new(&choices),
        ));
    }
    if is_interrupted() {
        return Ok(INTERRUPTED.into());
    }
    let lapse = |figures: &Option<SlideFigures>| figures.map_or(0.0, |figures| figures.lapse.value);
    scored.sort_by(|a, b| lapse(&a.2).total_cmp(&lapse(&b.2)));

    if arguments.json {
        let engines = scored.iter().map(|(name, unanswered, slides)| json!({"name": name, "unanswered": unanswered, "slides": slides}));
        writeln!(
            stdout(),
            "{}",
            json!({"version": VERSION, "boards": boards.len(), "engines": Vec::from_iter(engines)})
        )?;
    } else {
        let rows = scored.iter().map(|(name, unanswered, figures)| {
            let cells = figures.as_ref().map(slide_cells).unwrap_or_default();
            Vec::from_iter(
                [name.to_string()]
                    .into_iter()
                    .chain(cells)
                    .chain([unanswered.to_string()]),
            )
        });
        let header = ["Engine"]
            .into_iter()
            .chain(SLIDE_COLUMNS)
            .chain(["Unanswered"]);
        let title = format!(
            "Slides on {}, with 95% intervals",
            counted(boards.len(), "board")
        );
        write!(
            stdout(),
            "{}",
            text::render(&[Table::new(title, header, rows)])
        )?;
    }
    Ok(ExitCode::SUCCESS)
}

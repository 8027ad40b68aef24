//! `tilefish tune`: makes a weights file for a classic evaluator.

use std::{io::Write, process::ExitCode, sync::Mutex};

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{
    making::{Making, on_threads, progress_bar},
    output::{self, usage},
    searching::Searching,
};
use crate::{
    eval::classic::{Classic, Weights},
    limits::Limits,
    train::{STAGES, Tuner},
};

/// Fit the weights of snake or blend by self-play, a set for each stage of the game
///
/// It searches to depth 2 unless given a limit: tune at the depth that you will play at. The file is rewritten after each stage.
#[derive(clap::Args)]
#[command(after_help = "Example:
  tilefish tune snake --out snake.json
  tilefish play --set Evaluator=snake --set EvalFile=snake.json")]
pub struct Arguments {
    #[arg(value_parser = PossibleValuesParser::new(["snake", "blend"]).map(|name| if name == "snake" { Classic::Snake } else { Classic::Blend }))]
    evaluator: Classic,
    #[command(flatten)]
    making: Making,
    /// Generations for each stage
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    generations: u32,
    /// Games for each candidate
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    games: u16,
    #[command(flatten)]
    searching: Searching,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    on_threads(arguments.making.threads(), || tune(&arguments))
}

fn tune(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let &Arguments {
        evaluator,
        ref making,
        generations,
        games,
        ref searching,
    } = arguments;
    let chooses_weights = |name: &str| {
        ["Evaluator", "EvalFile"]
            .iter()
            .any(|option| option.eq_ignore_ascii_case(name))
    };
    ensure!(
        !searching
            .settings
            .iter()
            .any(|(name, _)| chooses_weights(name)),
        usage(
            "tune starts from the classic weights of the evaluator that it is given; leave out Evaluator and EvalFile"
        )
    );
    let engines = (0..making.threads())
        .map(|_| searching.engine().map(Mutex::new))
        .collect::<Result<_, _>>()?;
    let mut out = making.claim()?;
    let mut tuner = Tuner::new(
        evaluator,
        engines,
        searching.limits_or(Limits::depth(2)),
        games.into(),
        making.seed,
    );
    let mut save = |weights: &Weights| {
        let text = serde_json::to_string_pretty(weights)? + "\n";
        out.write(text.as_bytes())
    };
    save(&tuner.weights)?;

    let mut stdout = output::stdout();
    writeln!(stdout, "from tile  first generation  last generation")?;
    let bar = progress_bar(STAGES.len() as u64 * u64::from(generations));
    for from_tile in STAGES {
        let mut scores = Vec::new();
        let fitted = tuner.fit_stage(from_tile, generations, |score| {
            scores.push(score);
            bar.set_message(format!("from tile {from_tile}: mean score {score:.0}"));
            bar.inc(1);
        });
        if !fitted {
            break;
        }
        save(&tuner.weights)?;
        bar.suspend(|| {
            writeln!(
                stdout,
                "{from_tile:9}{:18.0}{:17.0}",
                scores[0],
                scores[scores.len() - 1]
            )
        })?;
    }
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}

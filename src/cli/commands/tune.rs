//! `tilefish tune`: makes a weights file for a classic evaluator.

use std::{
    fs,
    io::{self, Write},
    path::Path,
    process::ExitCode,
    sync::Mutex,
};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::analysis::record::{StoredLimits, difference};
use crate::cli::shared::making::{Making, on_threads, progress_bar};
use crate::cli::shared::output;
use crate::cli::shared::output::usage;
use crate::cli::shared::searching::Searching;
use crate::engine::{
    Limits, eval::classic::Classic, eval::classic::Weights, platform::read_if_it_starts,
};
use crate::host::files;
use crate::train::{STAGES, Tuner};

/// Fit the weights of snake or blend by self-play, a set for each stage of the game
///
/// It searches to depth 2 unless given a limit: tune at the depth that you will play at. An interrupted run resumes after its last whole stage.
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
    let path = out.path().with_added_extension("checkpoint");
    let limits = searching.limits_or(Limits::depth(2));
    let plan = json!({"evaluator": evaluator, "generations": generations, "games": games, "seed": making.seed,
        "limits": StoredLimits::from(&limits), "options": searching.settings});
    let mut tuner = Tuner::new(evaluator, engines, limits, games.into(), making.seed);
    let mut checkpoint = Checkpoint::read(&path, plan, &mut tuner.weights)
        .with_context(|| format!("cannot resume from {}", path.display()))?;

    let mut stdout = output::stdout();
    writeln!(stdout, "from tile  first generation  last generation")?;
    let bar = progress_bar(STAGES.len() as u64 * u64::from(generations));
    for (stage, from_tile) in STAGES.into_iter().enumerate() {
        if stage == checkpoint.scores.len() {
            let mut scores = Vec::new();
            let fitted = tuner.fit_stage(from_tile, generations, |score| {
                scores.push(score);
                bar.set_message(format!("from tile {from_tile}: mean score {score:.0}"));
                bar.set_position(stage as u64 * u64::from(generations) + scores.len() as u64);
            });
            if !fitted {
                break;
            }
            checkpoint
                .scores
                .push([scores[0], scores[scores.len() - 1]]);
            checkpoint.weights = serde_json::to_value(&tuner.weights)?;
            files::replace(&path, |file| Ok(serde_json::to_writer(file, &checkpoint)?))?;
        }
        let [first, last] = checkpoint.scores[stage];
        bar.suspend(|| writeln!(stdout, "{from_tile:9}{first:18.0}{last:17.0}"))?;
    }
    bar.finish_and_clear();
    out.write((serde_json::to_string_pretty(&tuner.weights)? + "\n").as_bytes())?;
    fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
    Ok(ExitCode::SUCCESS)
}

/// The stages that a run has fitted so far.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    format: String,
    version: u32,
    /// The flags that decide the weights.
    plan: Value,
    /// For each stage, the mean score of its first and of its last generation.
    scores: Vec<[f64; 2]>,
    weights: Value,
}

impl Checkpoint {
    const FORMAT: &str = "tilefish-tuning";
    const VERSION: u32 = 1;

    /// That of an earlier run of this plan, whose `weights` it brings back, or else an empty one.
    fn read(path: &Path, plan: Value, weights: &mut Weights) -> anyhow::Result<Self> {
        let start = format!(r#"{{"format":"{}""#, Self::FORMAT);
        let bytes = match read_if_it_starts(path, start.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self {
                    format: Self::FORMAT.into(),
                    version: Self::VERSION,
                    plan,
                    scores: Vec::new(),
                    weights: Value::Null,
                });
            }
            read => read?,
        };
        ensure!(
            bytes.starts_with(start.as_bytes()),
            "it is not a checkpoint of tune"
        );
        let stored: Value = serde_json::from_slice(&bytes).context("it is damaged")?;
        ensure!(
            stored["version"] == Self::VERSION,
            "it is in format version {}; install a newer Tilefish",
            stored["version"]
        );
        let stored = Self::deserialize(stored).context("it is damaged")?;
        if let Some(difference) = difference(&stored.plan, &plan) {
            anyhow::bail!("it belongs to another run: {difference}");
        }
        *weights = Weights::from_json(&stored.weights.to_string()).map_err(anyhow::Error::msg)?;
        Ok(stored)
    }
}

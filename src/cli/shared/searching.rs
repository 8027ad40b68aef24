//! The flags that every searching subcommand shares.

use std::time::Duration;

use super::{output::usage, tables};
use crate::analysis::judge::{Look, Stakes};
use crate::engine::{Analysis, Engine, Limits};
use crate::game::Grid;
use crate::host::arena::milliseconds;
use crate::host::arena::option_from;
use crate::notation::words::Percent;

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Searching {
    /// Milliseconds a move; fractions are allowed
    #[arg(long, value_name = "MS", value_parser = milliseconds)]
    movetime: Option<Duration>,
    /// Slides to look ahead
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Nodes to search a move
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
    /// Sets an engine option, such as Evaluator=snake; may be repeated
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = option_from)]
    pub settings: Vec<(String, String)>,
}

impl Searching {
    /// An engine with the options of `--set`. A refused option is wrong usage.
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let mut engine = tables::engine()?;
        for (name, value) in &self.settings {
            engine
                .set_option(name, value)
                .map_err(|error| usage(format_args!("--set {name}={value}: {error}")))?;
        }
        Ok(engine)
    }

    /// The limits given, or `default` if there are none.
    pub fn limits_or(&self, default: Limits) -> Limits {
        let given = Limits {
            movetime: self.movetime,
            depth: self.depth,
            nodes: self.nodes,
            ..Limits::default()
        };
        if given.is_bounded() { given } else { default }
    }
}

/// Refuses an evaluator whose values are not risks, if `what` needs those.
pub fn require_risks(engine: &Engine, what: &str) -> anyhow::Result<()> {
    if engine.is_default() {
        Ok(())
    } else {
        Err(usage(format_args!(
            "{what} needs the default evaluator; the others know no risk of losing"
        )))
    }
}

/// Each move with its risk of losing: `risk: left 0.120%, up 3.40%`.
pub fn list_risks(board: Grid, stakes: Stakes, analysis: &Analysis) -> String {
    let look = Look::searched(board, stakes, analysis);
    let risk = |slide| format!("{slide} {}", Percent(look.risk(slide)));
    let risks = Vec::from_iter(analysis.slides().map(risk)).join(", ");
    format!("risk{}: {risks}", look.gauge.within())
}

/// Reads a flag's share of 4s.
pub fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| (0.0..=100.0).contains(percent))
        .ok_or("expected a percentage from 0 to 100")
}

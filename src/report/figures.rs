//! Every figure that a report gives for one engine. The field names are those of `--json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{
    entrant::{Entrant, TimeUsed},
    stats::{self, Comparison, Estimate, Sample},
};
use crate::{
    game::Board,
    record::{Ending, GameRecord, milliseconds},
};

#[derive(Serialize)]
pub struct Figures {
    /// From 1. Engines with equal means share a rank.
    pub rank: usize,
    pub name: String,
    pub mean: Estimate,
    pub median: Estimate,
    /// For every tile, the share of games that reached it.
    pub rates: BTreeMap<u32, Estimate>,
    /// `None` for the baseline.
    pub comparison: Option<Comparison>,
    pub time: Timing,
    pub endings: BTreeMap<Ending, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placer: Option<PlacerFigures>,
    #[serde(serialize_with = "seed_and_score")]
    pub best: GameRecord,
    #[serde(serialize_with = "seed_and_score")]
    pub worst: GameRecord,
    /// Sorted.
    #[serde(skip)]
    pub scores: Vec<f64>,
    /// The last board's of each game, sorted.
    #[serde(skip)]
    pub tile_sums: Vec<f64>,
}

/// Time a move. A figure is `None` if no move was measured.
#[derive(Serialize)]
pub struct Timing {
    pub moves: u64,
    pub mean_ms: Option<f64>,
    pub median_ms: Option<f64>,
    pub p99_ms: Option<f64>,
    pub worst_ms: Option<f64>,
    pub cpu_ms: Option<f64>,
    pub overruns: u64,
}

/// The placer's part in a pairing's duels.
#[derive(Serialize)]
pub struct PlacerFigures {
    pub faults: u64,
    pub time: Timing,
}

/// The entrants' figures, highest mean first.
pub fn rank(entrants: &[Entrant], baseline: usize) -> Vec<Figures> {
    let baseline_scores = entrants[baseline].scores();
    let mut ranked: Vec<Figures> = entrants.iter().map(Figures::new).collect();
    for (index, (figures, entrant)) in ranked.iter_mut().zip(entrants).enumerate() {
        figures.comparison = (index != baseline)
            .then(|| Comparison::new(&baseline_scores, &entrant.scores(), entrants.len() - 1));
    }
    ranked.sort_by(|a, b| b.mean.value.total_cmp(&a.mean.value));
    for index in 0..ranked.len() {
        let mean = ranked[index].mean.value;
        ranked[index].rank = 1 + ranked.partition_point(|other| other.mean.value > mean);
    }
    ranked
}

impl Figures {
    fn new(entrant: &Entrant) -> Self {
        let games = || entrant.games.values();
        let scores = sorted(entrant.scores());
        let mut mean = scores.iter().copied().collect::<Sample>().mean();
        mean.low = mean.low.map(|low| low.max(0.0));
        let rate = |tile: u32| {
            let hits = games().filter(|game| game.largest_tile >= tile).count();
            (tile, stats::rate(hits as u64, scores.len() as u64))
        };
        let mut endings = BTreeMap::new();
        games().for_each(|game| *endings.entry(game.end).or_default() += 1);
        Self {
            rank: 1,
            name: entrant.name.clone(),
            mean,
            median: stats::median(&scores),
            rates: (1..=Board::MAX_EXPONENT).map(|e| rate(1 << e)).collect(),
            comparison: None,
            time: Timing::new(&entrant.time),
            endings,
            placer: entrant.placer.as_ref().map(|placer| PlacerFigures {
                faults: placer.faults,
                time: Timing::new(&placer.time),
            }),
            best: entrant.best.clone(),
            worst: entrant.worst.clone(),
            tile_sums: sorted(games().map(|game| game.tile_sum.into()).collect()),
            scores,
        }
    }

    pub fn forfeits(&self) -> u64 {
        let forfeited = self.endings.iter().filter(|(end, _)| end.is_forfeit());
        forfeited.map(|(_, count)| count).sum()
    }
}

impl Timing {
    fn new(time: &TimeUsed) -> Self {
        let moves = time.moves.count();
        let quantile = |share| time.moves.quantile(share).map(milliseconds);
        Self {
            moves,
            mean_ms: (moves > 0).then(|| milliseconds(time.moves.total()) / moves as f64),
            median_ms: quantile(0.5),
            p99_ms: quantile(0.99),
            worst_ms: (moves > 0).then(|| milliseconds(time.moves.worst())),
            cpu_ms: (time.cpu_moves > 0.0).then(|| time.cpu_ms / time.cpu_moves),
            overruns: time.overruns,
        }
    }

    /// Mean, median, 99%, worst and CPU.
    pub fn columns(&self) -> [Option<f64>; 5] {
        [
            self.mean_ms,
            self.median_ms,
            self.p99_ms,
            self.worst_ms,
            self.cpu_ms,
        ]
    }
}

fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}

fn seed_and_score<S: Serializer>(game: &GameRecord, serializer: S) -> Result<S::Ok, S::Error> {
    let mut map = serializer.serialize_map(Some(2))?;
    map.serialize_entry("seed", &game.seed)?;
    map.serialize_entry("score", &game.score)?;
    map.end()
}

//! Every figure that a report gives for one engine. The field names are those of `--json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{contender::Contender, contender::TimeUsed, stages, stages::Survival};
use crate::analysis::record::{Ending, GameRecord, milliseconds};
use crate::analysis::stats;
use crate::analysis::stats::{Compared, Comparison, Estimate, Results};
use crate::notation::words::counted;

/// Rates are given up to this tile at least.
const TOP_TILE: u64 = 131_072;

#[derive(Serialize)]
pub struct Figures {
    /// From 1. Equal engines share a rank.
    pub rank: usize,
    pub name: String,
    #[serde(flatten)]
    pub raw: Means,
    pub median: Estimate,
    /// The games that are no copy of an earlier one. Intervals count only these.
    pub distinct_games: u64,
    /// Whether its placements were kinder than chance can explain.
    pub too_lucky: bool,
    /// Each is the raw figure, unless the judge suits this engine.
    pub adjusted: Means,
    pub stages: BTreeMap<u64, Survival>,
    pub time: Timing,
    pub games: usize,
    pub illegal: IllegalSlides,
    /// How often it was started again for a move.
    pub retries: u64,
    /// On a solved size: the points that a slide gave away, on average.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide_cost: Option<Estimate>,
    /// In CodinGame's game: its scores in all, as a share of their seeds' ceilings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ceiling_share: Option<f64>,
    pub endings: BTreeMap<Ending, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub placer: Option<PlacerFigures>,
    #[serde(flatten, serialize_with = "best_and_worst")]
    pub contender: Contender,
    /// The scores behind `adjusted`, in seed order.
    #[serde(skip)]
    pub sharpest: Results,
}

/// The figures that luck can be taken out of.
#[derive(Serialize)]
pub struct Means {
    pub mean: Estimate,
    /// For every tile, the share of games that reached it.
    pub rates: BTreeMap<u64, Estimate>,
    /// `None` for the baseline.
    pub comparison: Option<Comparison>,
}

impl Means {
    /// What engines are ranked by: the rate of the target if there is one, and else the mean score.
    pub fn merit(&self, target: Option<u64>) -> Estimate {
        target.map_or(self.mean, |tile| self.rates[&tile])
    }
}

#[derive(Serialize)]
pub struct IllegalSlides {
    pub count: u64,
    /// Of all the slides that were tried.
    pub rate: f64,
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
    pub retries: u64,
    pub time: Timing,
}

/// The contenders' figures, best first.
pub fn rank(
    contenders: Vec<Contender>,
    baseline: usize,
    target: Option<u64>,
    is_paired: bool,
) -> Vec<Figures> {
    let comparisons = contenders.len() - 1;
    let base = Compared::new(&contenders[baseline].outcomes(), target, is_paired);
    let games = contenders.iter().flat_map(|own| own.games.values());
    let tiles = games.map(|game| game.outcome.largest_tile);
    let top = tiles.chain(target).fold(TOP_TILE, u64::max);
    let figures = |(index, contender)| {
        let base = (index != baseline).then_some((&base, comparisons));
        Figures::new(contender, target, top, is_paired, base)
    };
    let mut ranked = Vec::from_iter(contenders.into_iter().enumerate().map(figures));

    let merit = |engine: &Figures| engine.raw.merit(target).value;
    // Of engines that reach a target equally often, the one whose other games got further comes first.
    let reach = |engine: &Figures| -> u64 {
        let games = engine.contender.games.values();
        let others = games.filter(|game| target.is_some() && game.end != Ending::Target);
        others.fold(0, |sum, game| sum.saturating_add(game.tile_sum))
    };
    ranked.sort_by(|a, b| (merit(b).total_cmp(&merit(a))).then_with(|| reach(b).cmp(&reach(a))));
    for index in 0..ranked.len() {
        let own = merit(&ranked[index]);
        ranked[index].rank = 1 + ranked.partition_point(|other| merit(other) > own);
    }
    ranked
}

impl Figures {
    fn new(
        contender: Contender,
        target: Option<u64>,
        top: u64,
        is_paired: bool,
        baseline: Option<(&Compared, usize)>,
    ) -> Self {
        let games = Vec::from_iter(contender.games.values());
        let outcomes = contender.outcomes();
        let own = Compared::new(&outcomes, target, is_paired);
        let comparisons = baseline.map(|(baseline, count)| own.against(baseline, count));
        let rates = BTreeMap::from_iter(
            (1..=top.ilog2())
                .map(|exponent| (1 << exponent, stats::tile_rate(&outcomes, 1 << exponent))),
        );
        let [raw, adjusted] = [0, 1].map(|kind| Means {
            mean: own.scores[kind].sample().mean().within(0.0, f64::INFINITY),
            rates: rates
                .iter()
                .map(|(&tile, both)| (tile, both[kind]))
                .collect(),
            comparison: comparisons.map(|both| both[kind]),
        });
        let mut endings = BTreeMap::new();
        games
            .iter()
            .for_each(|game| *endings.entry(game.end).or_default() += 1);
        let copies = stats::copies(outcomes.iter().map(|game| game.identity));
        let count = games
            .iter()
            .fold(0, |sum: u64, game| sum.saturating_add(game.illegal));
        let tried = count as f64 + games.iter().map(|game| game.moves as f64).sum::<f64>();
        let [scores, sharpest] = own.scores;
        let costs = match is_paired {
            true => &Vec::from_iter(games.iter().map(|game| game.cost)),
            false => &contender.logged_costs,
        };
        // The points are those of play for the score, against chance.
        let costs = Option::<Vec<_>>::from_iter(costs.iter().copied())
            .filter(|_| target.is_none() && contender.placer.is_none());
        let slide_cost = costs.and_then(|costs| stats::per_slide(&costs, copies));
        Self {
            rank: 1,
            name: contender.name.clone(),
            raw,
            median: stats::median(&sorted(scores.values), copies),
            distinct_games: games.len() as u64 - copies,
            too_lucky: stats::is_too_lucky(&outcomes),
            adjusted,
            stages: stages::survival(&games, target),
            time: Timing::new(&contender.time),
            games: games.len(),
            illegal: IllegalSlides {
                count,
                rate: count as f64 / tried.max(1.0),
            },
            retries: games.iter().map(|game| u64::from(game.retries)).sum(),
            slide_cost: slide_cost.map(|cost| cost.within(0.0, f64::INFINITY)),
            ceiling_share: None,
            endings,
            placer: contender.placer.as_ref().map(|placer| PlacerFigures {
                faults: placer.faults,
                retries: placer.retries,
                time: Timing::new(&placer.time),
            }),
            sharpest,
            contender,
        }
    }

    /// What makes its results no measure of its play, such as `39 of 40 games forfeited: timeout`.
    pub fn flaws(&self) -> impl Iterator<Item = String> {
        let games = counted(self.contender.games.len(), "game");
        let kinds = self.endings.keys().filter(|end| end.is_forfeit());
        let kinds = Vec::from_iter(kinds.map(|end| end.to_string().replace('_', " "))).join(", ");
        let forfeits = self.forfeits();
        let faults = self.placer.as_ref().map_or(0, |p| p.faults);
        let flaws = [
            (forfeits > 0).then(|| format!("{forfeits} of {games} forfeited: {kinds}")),
            (faults > 0).then(|| format!("the placer failed in {faults} of {games}")),
            self.too_lucky.then(|| "luck too good to be chance".into()),
        ];
        flaws.into_iter().flatten()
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
}

pub fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_by(f64::total_cmp);
    values
}

fn best_and_worst<S: Serializer>(contender: &Contender, serializer: S) -> Result<S::Ok, S::Error> {
    let brief =
        |game: &GameRecord| serde_json::json!({"seed": game.seed, "score": game.counted_score()});
    let mut map = serializer.serialize_map(None)?;
    map.serialize_entry("best", &brief(&contender.best))?;
    map.serialize_entry("worst", &brief(&contender.worst))?;
    contender
        .habits
        .iter()
        .try_for_each(|habits| map.serialize_entry("habits", habits))?;
    map.end()
}

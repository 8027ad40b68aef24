//! The tables that say how far games got.

use std::collections::BTreeSet;

use super::row;
use crate::analysis::stats::text::{UNKNOWN, with_interval};
use crate::notation::words::{grouped, percent};
use crate::report::{Report, figures::Figures, figures::Means, table::Table};

/// As many columns as fit across a terminal.
const COLUMNS: usize = 4;

/// The least largest tile of any game that was played to its end. Tiles up to it tell nothing.
fn usual_tile(report: &Report) -> u64 {
    let games = report
        .engines
        .iter()
        .flat_map(|engine| engine.contender.games.values());
    games
        .filter(|game| !game.end.is_forfeit())
        .map(|game| game.outcome.largest_tile)
        .min()
        .unwrap_or(0)
}

fn span(columns: &[u64]) -> String {
    match columns {
        [first, .., last] => format!("{first} to {last}"),
        _ => columns.iter().map(u64::to_string).collect(),
    }
}

fn header(columns: &[u64]) -> Vec<String> {
    row("Engine", columns.iter().map(u64::to_string))
}

/// The largest tiles that some games reached and others did not.
pub fn rates(report: &Report) -> Vec<Table> {
    let engines = || report.engines.iter();
    let (mut tiles, usual) = (
        Vec::from_iter(report.engines[0].raw.rates.keys().copied()),
        usual_tile(report),
    );
    tiles
        .retain(|tile| *tile > usual && engines().any(|engine| engine.raw.rates[tile].value > 0.0));
    tiles.drain(..tiles.len().saturating_sub(2 * COLUMNS));
    let table = |tiles: &[u64]| {
        let cells = |means: &Means| {
            Vec::from_iter(
                tiles
                    .iter()
                    .map(|tile| with_interval(means.rates[tile], percent)),
            )
        };
        let rows = engines().flat_map(|engine| {
            let (raw, adjusted) = (cells(&engine.raw), cells(&engine.adjusted));
            let adjusted =
                (adjusted != raw).then(|| row(&format!("{}, adjusted", engine.name), adjusted));
            [row(&engine.name, raw)].into_iter().chain(adjusted)
        });
        Table::new(
            format!(
                "Percent of games reaching {}, with 95% intervals",
                span(tiles)
            ),
            header(tiles),
            rows,
        )
    };
    tiles.chunks(COLUMNS).map(table).collect()
}

/// The crises from the first in which a game was lost.
pub fn stages(report: &Report) -> Vec<Table> {
    let usual = usual_tile(report);
    let crises: BTreeSet<u64> = report
        .engines
        .iter()
        .flat_map(|engine| engine.stages.keys().copied())
        .filter(|&crisis| crisis > usual)
        .collect();
    let table = |crises: &[u64]| {
        let cells = |engine: &Figures| {
            let cell = |crisis| {
                engine.stages.get(crisis).map_or(UNKNOWN.into(), |stage| {
                    format!(
                        "{} of {}",
                        with_interval(stage.passed, percent),
                        stage.reached
                    )
                })
            };
            row(&engine.name, crises.iter().map(cell))
        };
        let met = report.engines.iter().filter(|engine| {
            crises
                .iter()
                .any(|crisis| engine.stages.contains_key(crisis))
        });
        Table::new(
            format!(
                "Percent passing each crisis, of the games that reached it: {}",
                span(crises)
            ),
            header(crises),
            met.map(cells),
        )
    };
    let mut tables = Vec::from_iter(Vec::from_iter(crises).chunks(COLUMNS).map(table));
    if let Some(first) = tables.first_mut() {
        first.notes.extend([
            "A crisis is the crowded stretch just before the large tiles merge, where most games are lost.".into(),
            "It is named for their sum: 2048 is passed by making that tile, and 24576 by making 8192 beside 16384.".into(),
        ]);
    }
    tables
}

/// In CodinGame's game, what each seed allows and what each engine made of it.
pub fn ceilings(report: &Report) -> Option<Table> {
    let names = report.engines.iter().map(|engine| engine.name.clone());
    let rows = report.ceilings.iter().map(|(seed, ceiling)| {
        let scores = report
            .engines
            .iter()
            .map(|engine| engine.contender.games[seed].outcome.score);
        row(
            &seed.to_string(),
            [ceiling.tile_sum, ceiling.score]
                .into_iter()
                .chain(scores)
                .map(|number| grouped(number as f64)),
        )
    });
    (!report.ceilings.is_empty()).then(|| {
        Table::new(
            "Each seed's ceiling, and the scores",
            row(
                "Seed",
                ["Tile sum".into(), "Ceiling".into()]
                    .into_iter()
                    .chain(names),
            ),
            rows,
        )
        .with_notes([
            "At that tile sum, the board is full of sixteen different tiles, whatever the slides.",
        ])
    })
}

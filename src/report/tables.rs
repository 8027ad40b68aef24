//! A report's tables, which the terminal and the page both show.

use std::collections::BTreeSet;

use super::{
    Report,
    figures::{Figures, Timing},
    stats::{Estimate, Standing},
    text::{Table, counted, grouped},
};
use crate::game::Game;

/// As many tiles as fit across a terminal.
const TILES_A_TABLE: usize = 4;

/// The ranked table, and the comparisons if there are any.
pub fn ranking(report: &Report) -> Vec<Table> {
    let mut tables = vec![scores(report)];
    if report.engines.len() > 1 {
        tables.push(comparisons(report));
    }
    tables
}

pub fn all(report: &Report) -> Vec<Table> {
    let mut tables = ranking(report);
    tables.extend(rates(report));
    tables.extend([times(report), endings(report)]);
    tables
}

fn scores(report: &Report) -> Table {
    let row = |engine: &Figures| {
        vec![
            engine.rank.to_string(),
            engine.name.clone(),
            grouped(engine.mean.value),
            interval(engine.mean, grouped),
            grouped(engine.median.value),
            interval(engine.median, grouped),
            grouped(engine.forfeits() as f64),
        ]
    };
    let setup = &report.setup;
    let notes = [
        setup
            .duel
            .then(|| "In each duel, the first engine slides and the second places.".into()),
        setup.target.map(|tile| format!("Games stop at {tile}.")),
        (setup.positions.is_some()).then(|| "Games start from a file of positions.".into()),
        (setup.four_chance != Game::FOUR_CHANCE)
            .then(|| format!("{}% of placed tiles are 4s.", setup.four_chance)),
    ];
    Table {
        title: format!("Scores on {}", counted(report.seeds, "seed")),
        header: titles(&[
            "#",
            "Engine",
            "Mean",
            "95% interval",
            "Median",
            "95% interval",
            "Forfeits",
        ]),
        rows: report.engines.iter().map(row).collect(),
        words: vec![1],
        notes: notes.into_iter().flatten().collect(),
    }
}

fn comparisons(report: &Report) -> Table {
    let points = |gain: f64| format!("{}{}", if gain > 0.5 { "+" } else { "" }, grouped(gain));
    let percent = |gain: f64| format!("{gain:+.1}%");
    let row = |engine: &Figures| {
        let comparison = engine.comparison?;
        let relative = comparison.gain_percent;
        let verdict = match comparison.verdict {
            Standing::Better => "better",
            Standing::Worse => "worse",
            Standing::Undecided => "no difference shown",
        };
        Some(vec![
            engine.name.clone(),
            points(comparison.gain.value),
            relative.map_or(UNKNOWN.into(), |gain| percent(gain.value)),
            relative.map_or(UNKNOWN.into(), |gain| interval(gain, percent)),
            verdict.into(),
        ])
    };
    let count = report.engines.len() - 1;
    let allowance = format!("Intervals and verdicts allow for making {count} comparisons.");
    Table {
        title: format!("Mean score compared with {}", report.baseline),
        header: titles(&["Engine", "Points", "Gain", "95% interval", "Verdict"]),
        rows: report.engines.iter().filter_map(row).collect(),
        words: vec![0, 4],
        notes: (count > 1).then_some(allowance).into_iter().collect(),
    }
}

/// The largest tiles reached, down to those that every game reached.
fn rates(report: &Report) -> Vec<Table> {
    let engines = || report.engines.iter();
    let mut tiles: Vec<u32> = report.engines[0].rates.keys().copied().collect();
    tiles.retain(|tile| engines().any(|engine| engine.rates[tile].value > 0.0));
    let always = tiles.partition_point(|tile| engines().all(|e| e.rates[tile].value == 1.0));
    let shown = (tiles.len() - always).clamp(1, 2 * TILES_A_TABLE);
    tiles.drain(..tiles.len().saturating_sub(shown));
    let percent = |share: f64| match 100.0 * share {
        0.0 => "0".into(),
        100.0 => "100".into(),
        // Rounding must not turn "almost" into "never" or "always".
        percent => format!("{:.1}", percent.clamp(0.1, 99.9)),
    };
    let cell = |rate: Estimate| format!("{} ({})", percent(rate.value), interval(rate, percent));
    let table = |tiles: &[u32]| Table {
        title: format!(
            "Percent of games reaching {}, with 95% intervals",
            span(tiles)
        ),
        header: row("Engine", tiles.iter().map(u32::to_string)),
        rows: engines()
            .map(|engine| {
                row(
                    &engine.name,
                    tiles.iter().map(|tile| cell(engine.rates[tile])),
                )
            })
            .collect(),
        words: vec![0],
        notes: Vec::new(),
    };
    tiles.rchunks(TILES_A_TABLE).map(table).collect()
}

fn span(tiles: &[u32]) -> String {
    match tiles {
        [first, .., last] => format!("{first} to {last}"),
        _ => tiles.iter().map(u32::to_string).collect(),
    }
}

fn times(report: &Report) -> Table {
    let three_digits = |ms: f64| {
        let decimals = (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize;
        format!("{ms:.decimals$}")
    };
    let timed = |name: &str, time: &Timing| {
        let times = time
            .columns()
            .map(|ms| ms.map_or(UNKNOWN.into(), three_digits));
        let counts = [time.moves, time.overruns].map(|count| grouped(count as f64));
        row(name, times.into_iter().chain(counts))
    };
    let mut rows = Vec::new();
    for engine in &report.engines {
        rows.push(timed(&engine.name, &engine.time));
        rows.extend(engine.placer.iter().map(|p| timed("  its placer", &p.time)));
    }
    Table {
        title: "Time a move, in milliseconds".into(),
        header: titles(&[
            "Engine", "Mean", "Median", "99%", "Worst", "CPU", "Moves", "Overruns",
        ]),
        rows,
        words: vec![0],
        notes: Vec::new(),
    }
}

fn endings(report: &Report) -> Table {
    let engines = || report.engines.iter();
    let seen: BTreeSet<_> = engines().flat_map(|e| e.endings.keys()).collect();
    let mut header = row(
        "Engine",
        seen.iter().map(|end| end.to_string().replace('_', " ")),
    );
    if report.setup.duel {
        header.push("placer faults".into());
    }
    let counts = |engine: &Figures| {
        let counts = seen
            .iter()
            .map(|end| *engine.endings.get(end).unwrap_or(&0));
        let faults = engine.placer.as_ref().map(|placer| placer.faults);
        row(
            &engine.name,
            counts.chain(faults).map(|count| grouped(count as f64)),
        )
    };
    let forfeits = seen.iter().any(|end| end.is_forfeit());
    let rule = "A forfeited game counts at its score so far.";
    Table {
        title: "How games ended".into(),
        header,
        rows: engines().map(counts).collect(),
        words: vec![0],
        notes: forfeits.then(|| rule.into()).into_iter().collect(),
    }
}

/// Stands for a figure that the games are too few to give.
const UNKNOWN: &str = "-";

fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    estimate.interval().map_or(UNKNOWN.into(), |(low, high)| {
        format!("{} to {}", show(low), show(high))
    })
}

fn titles(titles: &[&str]) -> Vec<String> {
    titles.iter().map(|&title| title.into()).collect()
}

fn row(first: &str, rest: impl Iterator<Item = String>) -> Vec<String> {
    [first.into()].into_iter().chain(rest).collect()
}

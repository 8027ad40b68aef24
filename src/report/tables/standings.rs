//! The tables that say which engine is better.

use super::row;
use crate::{
    game::Game,
    record::Choices,
    report::{
        Report,
        figures::{Figures, Means},
        stats::{Estimate, SlideFigures, Standing},
        text::{Table, UNKNOWN, counted, grouped, interval, percent, with_interval},
    },
};

/// What sets these games apart from whole ones at the usual odds.
pub fn rules(report: &Report) -> impl Iterator<Item = String> {
    let setup = &report.setup;
    let rules = [
        setup
            .duel
            .then(|| "In each duel, the first engine slides and the second places.".into()),
        setup.target.map(|tile| {
            format!("Games stop at {tile}, and engines are ranked by how often they reach it.")
        }),
        (setup.positions.is_some()).then(|| "Games start from a file of positions.".into()),
        (setup.four_chance != Game::FOUR_CHANCE)
            .then(|| format!("{}% of placed tiles are 4s.", setup.four_chance)),
    ];
    rules.into_iter().flatten()
}

pub fn scores(report: &Report) -> Table {
    let target = report.setup.target;
    let merit = |means: &Means| {
        *target
            .and_then(|tile| means.rates.get(&tile))
            .unwrap_or(&means.mean)
    };
    let show = |figure: f64| {
        if target.is_some() {
            percent(figure) + "%"
        } else {
            grouped(figure)
        }
    };
    let pair = |estimate: Estimate| [show(estimate.value), interval(estimate, show)];
    let is_adjusted = report
        .engines
        .iter()
        .any(|engine| merit(&engine.adjusted) != merit(&engine.raw));

    let mut header = vec![
        "#".into(),
        "Engine".into(),
        target.map_or("Mean".into(), |tile| format!("Reach {tile}")),
    ];
    header.push("95% interval".into());
    header.extend(
        if is_adjusted {
            &["Adjusted", "95% interval"][..]
        } else {
            &[]
        }
        .iter()
        .map(ToString::to_string),
    );
    header.extend(
        [
            if target.is_some() {
                "Mean score"
            } else {
                "Median"
            },
            "Forfeits",
        ]
        .map(String::from),
    );
    let rows = report.engines.iter().map(|engine| {
        let mut cells = vec![engine.rank.to_string(), engine.name.clone()];
        cells.extend(pair(merit(&engine.raw)));
        cells.extend(
            is_adjusted
                .then(|| pair(merit(&engine.adjusted)))
                .into_iter()
                .flatten(),
        );
        cells.push(if target.is_some() {
            grouped(engine.raw.mean.value)
        } else {
            with_interval(engine.median, grouped)
        });
        cells.push(grouped(engine.forfeits() as f64));
        cells
    });
    let absent = report.not_started.iter().map(|engine| {
        let mut cells = vec![
            (report.engines.len() + 1).to_string(),
            engine.name.clone(),
            "did not start".into(),
        ];
        cells.resize(header.len(), String::new());
        cells
    });
    let meaning = "Adjusted figures have the luck of the placements taken out, where that makes them much sharper.";
    Table::new(
        format!("Scores on {}", counted(report.seeds, "seed")),
        &header,
        rows.chain(absent),
    )
    .with_words(&[1])
    .with_notes(rules(report))
    .with_notes(is_adjusted.then_some(meaning))
}

fn verdict(standing: Standing) -> String {
    match standing {
        Standing::Better => "better",
        Standing::Worse => "worse",
        Standing::Undecided => "no difference shown",
    }
    .into()
}

pub fn comparisons(report: &Report) -> Option<Table> {
    let points = |gain: f64| format!("{}{}", if gain > 0.5 { "+" } else { "" }, grouped(gain));
    let gain = |means: &Means| -> Option<[String; 2]> {
        let comparison = means.comparison?;
        let (gain, unit, scale) = match comparison.rate_gain {
            Some(gain) => (Some(gain), "", 100.0),
            None => (comparison.gain_percent, "%", 1.0),
        };
        let show = |gain: f64| format!("{:+.1}{unit}", scale * gain);
        Some(gain.map_or([UNKNOWN; 2].map(String::from), |gain| {
            [show(gain.value), interval(gain, show)]
        }))
    };
    let is_adjusted = report
        .engines
        .iter()
        .any(|engine| gain(&engine.adjusted) != gain(&engine.raw));
    let by_score = report.setup.target.is_none();
    let rows = report.engines.iter().filter_map(|engine| {
        let comparison = engine.adjusted.comparison?;
        let mut cells = row(
            &engine.name,
            engine
                .raw
                .comparison
                .filter(|_| by_score)
                .map(|raw| points(raw.gain.value)),
        );
        cells.extend(gain(&engine.raw)?);
        cells.extend(
            gain(&engine.adjusted)
                .filter(|_| is_adjusted)
                .into_iter()
                .flatten(),
        );
        cells.push(verdict(comparison.verdict));
        Some(cells)
    });
    let mut header = vec!["Engine"];
    header.extend(by_score.then_some("Points"));
    header.extend(["Gain", "95% interval"]);
    header.extend(
        is_adjusted
            .then_some(["Adjusted", "95% interval"])
            .into_iter()
            .flatten(),
    );
    header.push("Verdict");
    let title = match report.setup.target {
        Some(tile) => format!(
            "Rate of {tile} compared with {}, in percentage points",
            report.baseline
        ),
        None => format!("Mean score compared with {}", report.baseline),
    };
    let count = report.engines.len() - 1;
    let allowance = format!("Intervals and verdicts allow for making {count} comparisons.");
    (count > 0).then(|| {
        Table::new(title, &header, rows)
            .with_words(&[0, header.len() - 1])
            .with_notes((count > 1).then_some(allowance))
    })
}

pub const SLIDE_COLUMNS: [&str; 4] = [
    "Lapse, %",
    "Risk given away per 1,000, %",
    "Best slides, %",
    "Blunders per 1,000",
];

pub fn slide_cells(figures: &SlideFigures) -> [String; 4] {
    [
        with_interval(figures.lapse, percent),
        with_interval(figures.risk_per_1000, |risk| {
            if risk < 0.1 {
                percent(risk)
            } else {
                grouped(100.0 * risk)
            }
        }),
        with_interval(figures.best_share, percent),
        with_interval(figures.blunder_rate, |rate| format!("{:.1}", 1000.0 * rate)),
    ]
}

/// The engines whose slides a judge that does not search can fairly rank.
pub fn slides(report: &Report) -> Option<Table> {
    let is_weak = |engine: &&Figures| engine.raw.rates[&8192].value < 0.5;
    let mut engines = Vec::from_iter(
        report
            .engines
            .iter()
            .filter(is_weak)
            .filter_map(|engine| Some((&engine.name, engine.slides.as_ref()?))),
    );
    engines.sort_by_key(|(_, slides)| slides.rank);
    let is_compared = report.engines.len() > 1;
    let rows = engines.iter().map(|(name, slides)| {
        let standing = is_compared.then(|| slides.verdict.map_or(String::new(), verdict));
        row(
            name,
            slide_cells(&slides.figures).into_iter().chain(standing),
        )
    });
    let against = is_compared.then(|| format!("Lapse against {}", report.baseline));
    let header = row(
        "Engine",
        SLIDE_COLUMNS.map(String::from).into_iter().chain(against),
    );
    let notes = [
        "Lapse is 0% for the judge's own slides and 100% for random ones. It compares versions of one bot, and can misjudge unlike bots.".into(),
        format!("A blunder adds {}% or more to the risk of losing. `tilefish review` names the habits behind these figures.", 100.0 * Choices::BLUNDER),
    ];
    (!engines.is_empty()).then(|| {
        Table::new(
            "Slides, as the judge sees them, with 95% intervals",
            header,
            rows,
        )
        .with_words(&[0, 5])
        .with_notes(notes)
    })
}

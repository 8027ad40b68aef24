//! A report as CSV: a row for each engine, and the same columns for every report.

use anyhow::Result;

use super::{
    Report,
    figures::Figures,
    stats::{Estimate, Standing},
    text::printable,
};

pub fn render(report: &Report) -> Result<Vec<u8>> {
    // Quoted, a name stays in one cell even where a spreadsheet splits at semicolons.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    for (index, engine) in report.engines.iter().enumerate() {
        let (header, row): (Vec<_>, Vec<_>) = columns(report, engine).into_iter().unzip();
        if index == 0 {
            writer.write_record(header)?;
        }
        writer.write_record(row)?;
    }
    Ok(writer.into_inner()?)
}

fn columns(report: &Report, engine: &Figures) -> Vec<(String, String)> {
    let comparison = engine.comparison;
    let verdict = match comparison.map(|comparison| comparison.verdict) {
        None => "baseline",
        Some(Standing::Better) => "better",
        Some(Standing::Worse) => "worse",
        Some(Standing::Undecided) => "undecided",
    };
    let mut columns = vec![
        ("rank".into(), engine.rank.to_string()),
        ("name".into(), as_text(&printable(&engine.name))),
        ("games".into(), report.seeds.to_string()),
        ("forfeits".into(), engine.forfeits().to_string()),
        ("overruns".into(), engine.time.overruns.to_string()),
        ("verdict".into(), verdict.into()),
    ];
    columns.extend(estimate("mean", Some(engine.mean)));
    columns.extend(estimate("median", Some(engine.median)));
    columns.extend(estimate("gain", comparison.map(|c| c.gain)));
    columns.extend(estimate(
        "gain_percent",
        comparison.and_then(|c| c.gain_percent),
    ));
    let times = ["mean_ms", "median_ms", "p99_ms", "worst_ms", "cpu_ms"].map(String::from);
    columns.extend(times.into_iter().zip(engine.time.columns().map(number)));
    for (tile, &rate) in &engine.rates {
        columns.extend(estimate(&format!("rate_{tile}"), Some(rate)));
    }
    columns
}

fn estimate(name: &str, estimate: Option<Estimate>) -> [(String, String); 3] {
    [
        (name.into(), number(estimate.map(|e| e.value))),
        (format!("{name}_low"), number(estimate.and_then(|e| e.low))),
        (
            format!("{name}_high"),
            number(estimate.and_then(|e| e.high)),
        ),
    ]
}

/// To six decimals, which is a nanosecond, or one game in a million.
fn number(value: Option<f64>) -> String {
    value.map_or(String::new(), |value| {
        ((value * 1e6).round() / 1e6).to_string()
    })
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn as_text(name: &str) -> String {
    let first = name.trim_start().chars().next();
    if first.is_some_and(|first| "=+-@＝＋－＠".contains(first)) {
        format!("'{name}")
    } else {
        name.into()
    }
}

//! Tables and numbers as people read them.

use comfy_table::{CellAlignment, presets};
use serde::Serialize;

use super::stats::{Estimate, Measure, Outcome, Results};

/// Stands for a figure that the games are too few to give.
pub const UNKNOWN: &str = "-";

/// A table of finished text, for a terminal or a page.
#[derive(Serialize)]
pub struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// The columns that are set to the left. The rest hold numbers.
    pub words: Vec<usize>,
    pub notes: Vec<String>,
}

/// Tables for a terminal, with a blank line between them.
pub fn render(tables: &[Table]) -> String {
    let rendered: Vec<String> = tables.iter().map(Table::render).collect();
    rendered.join("\n")
}

impl Table {
    /// A table whose first column is set to the left.
    pub fn new<S: ToString>(
        title: impl ToString,
        header: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            title: title.to_string(),
            header: header.into_iter().map(|title| title.to_string()).collect(),
            rows: rows.into_iter().collect(),
            words: vec![0],
            notes: Vec::new(),
        }
    }

    pub fn with_words(self, words: &[usize]) -> Self {
        Self {
            words: words.into(),
            ..self
        }
    }

    pub fn with_notes<S: ToString>(mut self, notes: impl IntoIterator<Item = S>) -> Self {
        self.notes
            .extend(notes.into_iter().map(|note| note.to_string()));
        self
    }

    fn render(&self) -> String {
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING);
        for row in [&self.header].into_iter().chain(&self.rows) {
            grid.add_row(row.iter().map(|cell| printable(cell)));
        }
        for (index, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if !self.words.contains(&index) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        let mut text = format!("{}\n{}\n", printable(&self.title), grid.trim_fmt());
        for note in &self.notes {
            text += &format!("  {}\n", printable(note));
        }
        text
    }
}

/// Text with its control characters spelled out, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// The nearest whole number, with commas: `-12,345`.
pub fn grouped(number: f64) -> String {
    let digits = format!("{:.0}", number.abs());
    let mut text = String::from(if number < -0.5 { "-" } else { "" });
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// `1 game`, `2,000 games`.
pub fn counted(count: usize, noun: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(count as f64))
}

/// A share as a number of percent. Rounding never turns "almost" into "never" or "always".
pub fn percent(share: f64) -> String {
    match 100.0 * share {
        0.0 => "0".into(),
        100.0 => "100".into(),
        percent @ ..100.0 => format!("{:.1}", percent.clamp(0.1, 99.9)),
        percent => format!("{percent:.1}"),
    }
}

pub fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    estimate.interval().map_or(UNKNOWN.into(), |(low, high)| {
        format!("{} to {}", show(low), show(high))
    })
}

/// `79.2 (78.7 to 79.7)`.
pub fn with_interval(estimate: Estimate, show: impl Fn(f64) -> String) -> String {
    format!("{} ({})", show(estimate.value), interval(estimate, &show))
}

/// Says what difference from an engine with these games a run of `planned` games each can detect.
pub fn detectable(
    games: &[Outcome],
    target: Option<u32>,
    planned: u64,
    name: &str,
) -> Option<String> {
    let results = Results::sharpest(games, target.map_or(Measure::Score, Measure::Tile));
    let difference = match target {
        None => format!("{:.1}%", results.sample().detectable_percent(planned)?),
        Some(tile) => {
            let gain = results
                .sample()
                .allowing_for(1.0)
                .detectable_gain(planned)?;
            format!(
                "{:.1} percentage points in the rate of {tile}",
                (100.0 * gain).min(100.0)
            )
        }
    };
    let adjusted = if results.is_adjusted() {
        ", adjusted for luck"
    } else {
        ""
    };
    Some(format!(
        "{planned} games each can detect a difference of about {difference} from {name}{adjusted}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_grouped() {
        let shown = [0.0, -0.4, 999.6, -123_456.0, 1_234_567.0].map(grouped);
        assert_eq!(shown, ["0", "0", "1,000", "-123,456", "1,234,567"]);
    }
}

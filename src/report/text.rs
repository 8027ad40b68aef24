//! Tables and numbers as people read them.

use comfy_table::{CellAlignment, presets};
use serde::Serialize;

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_and_grouped() {
        let shown = [0.0, -0.4, 999.6, -123_456.0, 1_234_567.0].map(grouped);
        assert_eq!(shown, ["0", "0", "1,000", "-123,456", "1,234,567"]);
    }
}

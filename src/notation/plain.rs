//! Splits a line without brackets into rows of cells.

use super::cells::{Row, is_cell};

/// Separators from the widest to the narrowest: each can part rows that the next parts into
/// cells. Between two of them there may be an empty cell, which spaces cannot hold.
const SEPARATORS: [char; 5] = ['/', ';', '|', '\t', ','];

pub fn rows(line: &str) -> Vec<Row> {
    let line = line.replace("\\r\\n", "/").replace("\\n", "/");
    // The last three mark the new tile.
    let line = line.replace(['"', '\''], "").replace(['>', '<', '*'], " ");
    if let Some(row) = row_with_a_remark(&line) {
        return vec![row];
    }
    let Some(fields) = fields(&line) else {
        return vec![row(&line)];
    };
    if let Some(row) = as_cells(&fields) {
        return vec![row];
    }
    let filled = fields.into_iter().filter(|field| !field.trim().is_empty());
    filled.map(row).collect()
}

/// A spreadsheet's row in which one cell holds text, such as `about 2` or `#N/A`.
fn row_with_a_remark(line: &str) -> Option<Row> {
    [',', ';', '\t'].into_iter().find_map(|separator| {
        let cells: Vec<&str> = line.splitn(5, separator).map(str::trim).collect();
        let remarks: Vec<_> = cells.iter().filter(|cell| !is_cell(cell)).collect();
        matches!(remarks[..], [remark] if cells.len() == 4 && remark.contains(char::is_alphabetic))
            .then(|| cells.into_iter().map(str::to_owned).collect())
    })
}

fn row(text: &str) -> Row {
    let Some(fields) = fields(text) else {
        return text.split_whitespace().flat_map(parted).collect();
    };
    as_cells(&fields).unwrap_or_else(|| fields.into_iter().flat_map(row).collect())
}

/// The cells in a word. Columns five wide leave no space before a tile of five digits.
fn parted(mut word: &str) -> Row {
    let (tiles, mut cells) = (["16384", "32768", "65536", "131072"], Vec::new());
    while let Some(rest) = tiles.iter().find_map(|tile| word.strip_suffix(tile))
        && rest.ends_with(|c: char| c.is_ascii_digit())
        && !rest.contains('.')
    {
        cells.push(word[rest.len()..].into());
        word = rest;
    }
    cells.push(word.into());
    cells.into_iter().rev().collect()
}

pub fn count_cells(text: &str) -> usize {
    let is_filled = |text: &&String| !text.is_empty() && is_cell(text);
    rows(text).iter().flatten().filter(is_filled).count()
}

/// The parts between the widest separator in `text`, if it has one.
fn fields(text: &str) -> Option<Vec<&str>> {
    SEPARATORS.into_iter().find_map(|separator| {
        let mut fields: Vec<&str> = text.split(separator).collect();
        let is_blank = |field: &str| field.trim().is_empty();
        match (separator, &fields[..]) {
            (_, [_]) => return None,
            // Tabs that part no row or board of cells only line things up.
            ('\t', _) if !parts_cells(&fields) || text.contains(",\t") => return None,
            // Bars stand before each cell, after it or both. An indent is not as wide as a cell.
            ('|', &[first, next, _, _, .., last]) => {
                let is_cell = fields.len() == 5 && is_blank(last) && first.len() == next.len();
                let start = usize::from(is_blank(first) && !is_cell);
                fields = fields[start..fields.len() - usize::from(is_blank(last))].to_vec();
            }
            ('|', &["", first, second, ""]) if first.starts_with(' ') => {
                fields = vec![first, second]
            }
            _ => {}
        }
        Some(fields)
    })
}

/// Whether tabs part the cells of a row or a board, and do not only line up those of a 4x4 one.
fn parts_cells(fields: &[&str]) -> bool {
    let words = fields
        .iter()
        .flat_map(|field| field.split_whitespace())
        .count();
    matches!(fields.len(), 4 | 16)
        || (3..=8).contains(&fields.len()) && words != 4 && words <= fields.len()
}

/// The fields as one row, if none of them holds several cells.
fn as_cells(fields: &[&str]) -> Option<Row> {
    let is_single = |field: &&str| {
        let has_comma = field.contains(',');
        !field.contains(|c: char| c.is_whitespace() || (c != ',' && SEPARATORS.contains(&c)))
            && (!has_comma || is_cell(field))
    };
    let mut cells: Vec<&str> = fields.iter().map(|field| field.trim()).collect();
    if !cells.iter().all(is_single) {
        return None;
    }
    // Blanks around a full row are a last separator, or a spreadsheet's unused columns.
    let start = cells.iter().take_while(|cell| cell.is_empty()).count();
    let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
    if !matches!(cells.len(), 4 | 16)
        && matches!(filled, 4 | 16)
        && !cells[start..start + filled].contains(&"")
    {
        cells.retain(|cell| !cell.is_empty());
    }
    Some(cells.into_iter().map(str::to_owned).collect())
}

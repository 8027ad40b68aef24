//! Finds the board in a table whose rows hold more than its 16 cells, as in
//! `step,move,c0,…,c15,score`. One row could be read in several ways; all of them together cannot.

use std::collections::HashMap;

use crate::notation::{Notation, parse_board};

/// A wider table is unlikely to be a log of one board a row.
const MOST_COLUMNS: usize = 48;

/// Cuts each row down to the 16 columns that are a board most often, if there are such.
pub fn keep_cells<'a>(lines: impl Iterator<Item = &'a mut String>, notation: Notation) {
    let mut tables: HashMap<usize, Vec<&mut String>> = HashMap::new();
    for line in lines.filter(|line| !line.contains(['[', '(', '{', '|'])) {
        if let width @ 17..=MOST_COLUMNS = fields(line).len() {
            tables.entry(width).or_default().push(line);
        }
    }
    for (width, rows) in tables {
        let mut votes = vec![0_usize; width - 15];
        // A blank column, such as the one that held the moves, would pass for an empty cell.
        let mut used = vec![false; width];
        for row in &rows {
            let row = fields(row);
            for (votes, cells) in votes.iter_mut().zip(row.windows(16)) {
                *votes += usize::from(parse_board(&cells.join(","), notation).is_ok());
            }
            for (used, field) in used.iter_mut().zip(row) {
                *used |=
                    field.contains(char::is_numeric) && !field.starts_with(char::is_alphabetic);
            }
        }
        let merit = |&first: &usize| (votes[first], used[first] && used[first + 15]);
        let mut firsts: Vec<usize> = (0..votes.len()).collect();
        firsts.sort_by_key(merit);
        if let [.., second, first] = firsts[..]
            && votes[first] > 1
            && merit(&first) > merit(&second)
        {
            for row in rows {
                *row = fields(row)[first..first + 16].join(",");
            }
        }
    }
}

fn fields(line: &str) -> Vec<&str> {
    match [';', '\t', ',']
        .into_iter()
        .find(|&part| line.contains(part))
    {
        Some(part) => line.split(part).collect(),
        None => line.split_whitespace().collect(),
    }
}

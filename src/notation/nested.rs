//! Finds the boards among parsed brackets.

use super::{
    BoardError,
    cells::{Row, is_cell},
    tree::{self, OPENING, Value, group, lookup},
};

/// The keys under which objects keep a board, the likeliest first.
const BOARD_KEYS: [&str; 8] = [
    "board",
    "grid",
    "cells",
    "tiles",
    "matrix",
    "map",
    "state",
    "observation",
];

/// What may be a board, found among brackets.
pub enum Candidate<'a> {
    Rows(Vec<Row>),
    /// A string, to be read in its turn.
    Text(&'a str),
    Refused(BoardError),
}

impl<'a> Value<'a> {
    /// Whether it holds too much to be a row or a remark.
    fn is_large(&self) -> bool {
        match self {
            Self::Object(keyed) => keyed.iter().any(|(key, value)| {
                value.is_large() || BOARD_KEYS.iter().any(|k| k.eq_ignore_ascii_case(key))
            }),
            Self::List(values) => self.cells() >= 9 || values.iter().any(Self::is_large),
            Self::Text(text) => text.split([' ', ',', '/']).filter(|w| is_cell(w)).count() >= 16,
            Self::Placed { .. } => false,
        }
    }

    fn flatten<'b>(&'b self, leaves: &mut Vec<&'b Self>) {
        match self {
            Self::List(values) => values.iter().for_each(|value| value.flatten(leaves)),
            _ => leaves.push(self),
        }
    }

    fn row(&self) -> Row {
        let mut leaves = Vec::new();
        self.flatten(&mut leaves);
        let texts = leaves.into_iter().flat_map(|leaf| match leaf {
            Self::Text(text) if text.contains([' ', ',']) => {
                text.split([' ', ',']).filter(|w| !w.is_empty()).collect()
            }
            Self::Text(text) | Self::Placed { tile: text, .. } => vec![*text],
            _ => vec!["{...}"],
        });
        texts.map(str::to_owned).collect()
    }

    /// Moves tiles that carry their own place to it. The web game lists them column by column.
    fn placed(&self) -> Option<Candidate<'a>> {
        let mut leaves = Vec::new();
        self.flatten(&mut leaves);
        if leaves.len() != 16
            || !leaves
                .iter()
                .any(|leaf| matches!(leaf, Self::Placed { .. }))
        {
            return None;
        }
        let mut rows = vec![vec![String::new(); 4]; 4];
        for leaf in leaves {
            match leaf {
                Self::Placed { x, y, tile } => match (x.parse::<usize>(), y.parse::<usize>()) {
                    (Ok(x @ 0..4), Ok(y @ 0..4)) if rows[y][x].is_empty() => rows[y][x] += tile,
                    _ => return Some(Candidate::Refused(BoardError::Positions)),
                },
                Self::Text(text) if super::cells::number(text) == Some(0.0) => {}
                _ => return Some(Candidate::Refused(BoardError::Positions)),
            }
        }
        Some(Candidate::Rows(rows))
    }

    fn collect(&self, found: &mut Vec<Candidate<'a>>) {
        match self {
            Self::Text(text) => found.push(Candidate::Text(text)),
            Self::Object(keyed) => {
                let named = BOARD_KEYS.iter().filter_map(|key| lookup(keyed, key));
                let large = keyed
                    .iter()
                    .map(|(_, value)| value)
                    .filter(|v| v.is_large());
                let likeliest = named.clone().find(|value| value.is_large());
                match (
                    likeliest,
                    &large.collect::<Vec<_>>()[..],
                    named.clone().next(),
                ) {
                    (Some(value), ..) | (None, &[value], _) | (None, [], Some(value)) => {
                        value.collect(found);
                    }
                    (None, [], None) => {}
                    (None, several, _) => {
                        found.push(Candidate::Refused(BoardError::SeveralBoards(several.len())));
                    }
                }
            }
            // A list of boards, or a board beside its score.
            Self::List(values) if values.iter().any(Self::is_large) && !self.is_square() => {
                let large = values
                    .iter()
                    .filter(|value| value.is_large() || value.cells() > 1);
                large.for_each(|value| value.collect(found));
            }
            Self::List(values) if values.iter().any(|value| value.row().len() > 1) => {
                let rows = || Candidate::Rows(values.iter().map(Self::row).collect());
                found.push(self.placed().unwrap_or_else(rows));
            }
            _ => found.push(
                self.placed()
                    .unwrap_or_else(|| Candidate::Rows(vec![self.row()])),
            ),
        }
    }

    /// Whether it is one large board, such as 10x10, and not a list of flat ones.
    fn is_square(&self) -> bool {
        matches!(self, Self::List(rows)
            if rows.len() != 16 && rows.iter().all(|row| row.cells() == rows.len()))
    }
}

/// The boards or the row in a text whose brackets are all closed. None if it has no cells.
pub fn candidates(text: &str) -> Vec<Candidate<'_>> {
    let mut values = match tree::parse(text) {
        Ok(values) => values,
        Err(error) => return vec![Candidate::Refused(error)],
    };
    let mut found = Vec::new();
    if values.iter().any(Value::is_large) {
        let large = values.iter().filter(|value| value.is_large());
        large.for_each(|value| value.collect(&mut found));
        return found;
    }
    // Rows or cells in brackets of their own, perhaps after a label.
    if text
        .trim_end()
        .ends_with(|c: char| c.is_alphanumeric() || ".-_|".contains(c))
        && values.iter().all(|value| value.cells() < 2)
    {
        // A tag before plain cells: [INFO] 2 0 0 0.
        return found;
    } else if values.iter().any(|value| value.cells() > 1) {
        values.retain(|value| value.cells() > 1);
    } else if !text.trim_start().starts_with(OPENING) {
        return found;
    }
    let whole = group((Vec::new(), values));
    let texts = whole.row();
    let cells = texts.iter().filter(|text| is_cell(text)).count();
    if cells > 1 && 2 * cells > texts.len() {
        whole.collect(&mut found);
    }
    found
}

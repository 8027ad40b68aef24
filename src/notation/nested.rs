//! What brackets hold, and the boards among it.

use super::cells::{Row, is_cell, number};
use super::{BoardError, brackets::OPENING, error::refuse, excerpt};
use crate::game::Board;

/// The keys and headings under which a board is kept, the likeliest first.
const BOARD_KEYS: &str = "board grid cells tiles matrix map state observation";

pub fn is_board_key(key: &str) -> bool {
    (BOARD_KEYS.split(' ')).any(|known| known.eq_ignore_ascii_case(key))
}

/// What may be a board, found among brackets.
pub enum Candidate {
    Rows(Vec<Row>),
    /// A string, to be read in its turn.
    Text(String),
    Refused(Result<Board, BoardError>),
}

pub enum Value {
    Text(String),
    /// A tile that carries its own place, as the web game stores it: x, y and the tile.
    Placed([String; 3]),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
}

fn lookup<'a>(keyed: &'a [(String, Value)], key: &str) -> Option<&'a Value> {
    let entry = keyed.iter().find(|entry| entry.0.eq_ignore_ascii_case(key));
    entry.map(|entry| &entry.1)
}

impl Value {
    /// What a pair of brackets stands for.
    pub fn group(keyed: Vec<(String, Self)>, mut values: Vec<Self>) -> Self {
        let place = match lookup(&keyed, "position") {
            Some(Self::Object(position)) => position,
            _ => &keyed,
        };
        let (x, y) = (lookup(place, "x"), lookup(place, "y"));
        match (lookup(&keyed, "value"), x.zip(y), values.len()) {
            (Some(Self::Text(tile)), Some((Self::Text(x), Self::Text(y))), _) => {
                Self::Placed([x, y, tile].map(String::clone))
            }
            (Some(Self::Text(tile)), ..) if keyed.len() == 1 => Self::Text(tile.clone()),
            // Beside a list, keys are remarks on it: dtype=int32.
            (.., ..4) if !keyed.is_empty() && values.iter().all(|value| value.cells() < 2) => {
                Self::Object(keyed)
            }
            (.., 0) => Self::Text(String::new()),
            (.., 1) => values.remove(0),
            _ => Self::List(values),
        }
    }

    /// How many numbers and empty cells it holds in lists.
    pub fn cells(&self) -> usize {
        match self {
            Self::Text(text) | Self::Placed([.., text]) => is_cell(text).into(),
            Self::List(values) => values.iter().map(Self::cells).sum(),
            Self::Object(_) => 0,
        }
    }

    /// Whether it holds too much to be a row or a remark.
    pub fn is_large(&self) -> bool {
        match self {
            Self::Object(keyed) => keyed.iter().any(|(k, v)| v.is_large() || is_board_key(k)),
            Self::List(values) => self.cells() >= 9 || values.iter().any(Self::is_large),
            Self::Text(text) if text.len() > 30 => {
                text.split([' ', ',', '/']).filter(|w| is_cell(w)).count() >= 16
            }
            _ => false,
        }
    }

    fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::List(values) => values.iter().flat_map(Self::leaves).collect(),
            _ => vec![self],
        }
    }

    fn row(&self) -> Row {
        match self {
            Self::List(values) => values.iter().flat_map(Self::row).collect(),
            Self::Text(text) if text.contains([' ', ',']) => {
                let words = text.split([' ', ',']).filter(|word| !word.is_empty());
                words.map(str::to_owned).collect()
            }
            Self::Text(text) | Self::Placed([.., text]) => vec![text.clone()],
            Self::Object(_) => vec!["{...}".into()],
        }
    }

    /// Moves tiles that carry their own place to it. The web game lists them column by column.
    fn placed(leaves: &[&Self]) -> Option<Candidate> {
        let mut rows = vec![vec![String::new(); 4]; 4];
        for leaf in leaves {
            match leaf {
                Self::Placed([x, y, tile]) => {
                    let row = rows.get_mut(y.parse::<usize>().ok()?)?;
                    let cell = row.get_mut(x.parse::<usize>().ok()?);
                    *cell.filter(|cell| cell.is_empty())? += tile;
                }
                Self::Text(text) if number(text) == Some(0.0) => {}
                _ => return None,
            }
        }
        Some(Candidate::Rows(rows))
    }

    pub fn candidates(&self) -> Vec<Candidate> {
        let (leaves, is_placed) = (self.leaves(), |leaf: &&Self| {
            matches!(leaf, Self::Placed(_))
        });
        let is_row = |value: &Self| matches!(value, Self::List(_)) || value.row().len() > 1;
        vec![match self {
            Self::Text(text) => Candidate::Text(text.clone()),
            Self::Object(keyed) => {
                let mut named = BOARD_KEYS.split(' ').filter_map(|key| lookup(keyed, key));
                let large = Vec::from_iter(keyed.iter().map(|e| &e.1).filter(|v| v.is_large()));
                match (named.clone().find(|value| value.is_large()), &large[..]) {
                    (Some(value), _) | (None, &[value]) => return value.candidates(),
                    (None, []) => return named.next().map_or(Vec::new(), Self::candidates),
                    (None, _) => Candidate::Refused(refuse!("the object holds several boards")),
                }
            }
            // A list of boards, or a board beside its score.
            Self::List(values) if values.iter().any(Self::is_large) => {
                let large = values.iter().filter(|v| v.is_large() || v.cells() > 1);
                return large.flat_map(Self::candidates).collect();
            }
            _ if leaves.len() == 16 && leaves.iter().any(is_placed) => {
                let cause = "the tiles' positions must differ, with x and y from 0 to 3";
                Self::placed(&leaves).unwrap_or(Candidate::Refused(refuse!("{cause}")))
            }
            Self::List(rows) if rows.iter().any(is_row) => {
                Candidate::Rows(rows.iter().map(Self::row).collect())
            }
            _ => Candidate::Rows(vec![self.row()]),
        }]
    }
}

/// The row or the board in a line whose brackets hold no board of their own.
pub fn small(mut values: Vec<Value>, line: &str) -> Option<Candidate> {
    let line = line.trim();
    let ends_plainly = line.ends_with(|c: char| c.is_alphanumeric() || ".-_|".contains(c));
    if values.iter().any(|value| value.cells() > 1) {
        // Rows in brackets, perhaps after a label.
        values.retain(|value| value.cells() > 1);
    } else if !line.starts_with(OPENING) || ends_plainly {
        // A tag before plain cells: [INFO] 2 0 0 0.
        return None;
    }
    let whole = Value::group(Vec::new(), values);
    let texts = whole.row();
    let cells = texts.iter().filter(|text| is_cell(text)).count();
    if cells > 1 && 2 * cells > texts.len() {
        return whole.candidates().pop();
    }
    let is_data = matches!(line.as_bytes(), [b'{', ..] | [b'[', b'[' | b']', ..])
        || line.ends_with(']') && line.contains(',');
    is_data.then(|| Candidate::Refused(Err(BoardError::NoBoard(excerpt(line)))))
}
